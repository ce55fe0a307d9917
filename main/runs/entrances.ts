import { amountAt } from '../../src/actions/per-row.js';
import { Row, type BatchHandle } from '../batch/handles.js';
import type { Core } from '../core.js';
import { skipTransitions } from '../dom/transitions.js';
import { writes } from '../targets/slots.js';
import { fromStepsOf, type FromStep } from './from-steps.js';
import { recipeAt, type Plan } from './plan.js';
import type { Run } from './run.js';
import { footprintOf } from './survey.js';

/** A `from` on one channel, that may not have arrived. */
interface Entrance {
  /** The value that it hid, and is heading for. */
  readonly goal: number;
  /** The run's time after which other steps have the channel. */
  readonly until: number;
  /** Its run, or once that is stopped, the value that it was left on. */
  state: Run | number;
}

/** As a state: at its goal, for the run that is starting to take over. */
const CUT_SHORT = Infinity;
/** A length that is written and read back differs by less than this. */
const LAYOUT_STEP = 0.02;

function eachFrom(
  planned: Plan,
  visit: (target: object, from: FromStep, index: number) => void,
): void {
  let steps: FromStep[] = [];
  for (let index = 0; index < planned.count; index++) {
    if (index < planned.recipes.length) steps = fromStepsOf(recipeAt(planned, index));
    for (const from of steps) {
      if (!amountAt(from.step.duration, index)) continue;
      visit(
        from.guest ?? planned.targets?.[index] ?? new Row(planned.batch as BatchHandle, index),
        from,
        index,
      );
    }
  }
}

/**
 * Shows the start values of leading `from` steps, and remembers where `from` steps are going. One that
 * is started again, as React does to effects, would otherwise take a value on the way for its goal.
 */
export class Entrances {
  private readonly byTarget = new WeakMap<object, Map<number, Entrance>>();

  constructor(private readonly core: Core) {}

  /** Before a run starts: puts at their goals the channels that an earlier `from` has not brought in. */
  cutShort(planned: Plan): void {
    const { core } = this;
    eachFrom(planned, (target, { step, leading }) => {
      for (const channel of step.channels) {
        const entrances = this.byTarget.get(target);
        const entrance = entrances?.get(channel);
        if (!entrance) continue;
        const { state, until, goal } = entrance;
        const newest = this.writersOf(target, channel).at(-1);
        // One that is still playing is left to arrive, unless the new one hides it at once.
        const stands = newest
          ? leading && newest === state && state.time < until
          : typeof state === 'number' && Math.abs(state - core.read(target, channel)) < LAYOUT_STEP;
        if (!stands) continue;
        core.set(target, new Map([[channel, goal]]));
        entrances?.set(channel, { ...entrance, state: CUT_SHORT });
      }
    });
  }

  private writersOf(target: object, channel: number): Run[] {
    const { objects } = this.core;
    return objects
      .claimsOn(objects.find(target))
      .filter(({ footprint }) => writes(footprint, channel))
      .map(({ run }) => run);
  }

  /** Call it once the engine has been given the values that the steps go to. */
  begin(run: Run, planned: Plan): void {
    const { core } = this;
    eachFrom(
      planned,
      (target, { step: { channels, params, duration }, leading, writers }, index) => {
        const slots = core.storeOf('run', target);
        const end = (planned.delays?.[index] ?? 0) + amountAt(duration, index);
        for (const channel of slots.stage ? [] : channels) {
          const alone = writers.get(channel) === 1;
          if (alone || leading) this.note(run, target, channel, alone ? Infinity : end);
        }
        if (!leading) return;
        core.disturb(slots, slots.acquire(target), footprintOf(channels), run);
        core.writeNow(
          slots,
          target,
          new Map(channels.map((channel, at) => [channel, amountAt(params[at], index)])),
        );
        skipTransitions(target, channels);
      },
    );
  }

  private note(run: Run, target: object, channel: number, until: number): void {
    const entrances = this.byTarget.get(target) ?? new Map<number, Entrance>();
    // Where other runs are moving the channel, what it shows now is not the goal.
    if (entrances.get(channel)?.state !== CUT_SHORT && this.writersOf(target, channel).length > 1)
      return void entrances.delete(channel);
    const entrance: Entrance = { goal: this.core.read(target, channel), until, state: run };
    this.byTarget.set(target, entrances.set(channel, entrance));
    run.more.onEnd.push((outcome) => {
      // It stands for no value, and keeps no run alive.
      entrance.state = NaN;
      try {
        if (outcome === 'stopped' && run.time < until)
          entrance.state = this.core.read(target, channel);
      } catch {
        // A target that cannot be read has been reported, if that is why the run stopped.
      }
    });
  }

  /** A `set`, or a run that started later, has given a channel a value of its own. */
  forget(target: object, channel: number, by?: Run): void {
    const entrances = this.byTarget.get(target);
    const state = entrances?.get(channel)?.state;
    if (!by || (typeof state === 'object' && state.order < by.order)) entrances?.delete(channel);
  }
}
