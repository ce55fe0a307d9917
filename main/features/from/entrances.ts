import { amountAt } from '../../../src/actions/per-row.js';
import { channelName } from '../../../src/channels.js';
import { isEntrance } from '../../../src/protocol/ops.js';
import { POSITION } from '../../../src/protocol/position.js';
import {
  channelSetOf,
  infoOf,
  invalidate,
  recipeAt,
  setValues,
  showValues,
  timeOf,
  writes,
  writtenChannels,
  type Kernel,
  type PreparedRun,
  type Run,
  type StartHooks,
} from '../../kernel/seams.js';
import { saveGoal } from '../dom/save.js';
import type { Styled } from '../dom/style.js';
import { skipTransitions } from '../dom/transitions.js';
import { fromStepsOf, type FromStep } from './from-steps.js';
import { removeStartStyle } from './server-style.js';

/** A `from` on one channel of an object, which may not have reached its goal. */
interface Entrance {
  /** The value that the target had before the step hid it. */
  readonly goal: number;
  /** The run's time after which other steps have the channel. */
  readonly until: number;
  /** This makes the goal be written as the text that was there, and gives the other numbers of that text. */
  readonly restoreGoal: ReturnType<typeof saveGoal>;
  /** The step's run, until that ends. */
  run: Run | undefined;
  /** The value that the channel was left on, if the run was stopped on the way. */
  stoppedOn?: number;
  /** Whether the channel has been put at the goal, for the run that is starting to take over. */
  cutShort?: boolean;
}

/** A length that is written and read back differs by less than this. */
const LAYOUT_STEP = 0.02;

const ALL_NODES = -1;

/** Of the channels that stand for one text, only its position is followed. */
function isFollowed(channel: number): boolean {
  return !/#\w+$/.test(channelName(channel)) || channelName(channel).endsWith(POSITION);
}

/** Visits each `from` that takes time, for each target. A node of a whole store is given by its index alone, or ALL_NODES. */
function eachFrom(
  prepared: PreparedRun,
  visit: (from: FromStep, index: number, target: object | undefined) => void,
): void {
  let steps: FromStep[] = [];
  // Nothing is remembered of a whole store's nodes, so one action on them needs no visit for each.
  const { wholeStore, recipes } = prepared;
  const isPlain = wholeStore && recipes.length === 1 && !infoOf(recipes[0]).namedTargets;
  if (isPlain) return fromStepsOf(recipes[0]).forEach((from) => visit(from, ALL_NODES, undefined));
  for (let index = 0; index < prepared.count; index++) {
    if (index < prepared.recipes.length) steps = fromStepsOf(recipeAt(prepared, index));
    for (const from of steps) {
      if (amountAt(from.step.duration, index))
        visit(from, index, from.namedTarget ?? prepared.targets?.[index]);
    }
  }
}

function startValuesOf({ step, hidden }: FromStep, index: number): Map<number, number> {
  const values = new Map(step.channels.map((id, at) => [id, amountAt(step.params[at], index)]));
  for (const channel of hidden) values.delete(channel);
  return values;
}

/**
 * Shows the start values of leading `from` steps, and remembers where `from` steps are going. One that
 * is started again, as React does to effects, would otherwise take a value on the way for its goal.
 */
export class Entrances implements StartHooks {
  /** By target, then by channel. */
  private readonly entrances = new WeakMap<object, Map<number, Entrance>>();

  constructor(private readonly kernel: Kernel) {
    // A `set`, or a run that started later, gives a channel a value of its own, which is then the goal.
    kernel.observe({
      willSet: (target, channels) => {
        for (const channel of writtenChannels(channels))
          this.entrances.get(target)?.delete(channel);
      },
      releasing: (store, slot, { run, channels }) => {
        if (store.whole || store.claimsOn(slot).length < 2) return;
        const entrances = this.entrances.get(store.targetAt(slot));
        for (const channel of writtenChannels(channels))
          if ((entrances?.get(channel)?.run?.order ?? Infinity) < run.order)
            entrances?.delete(channel);
      },
    });
  }

  /** Puts at their goals the channels that an earlier `from` has not brought in. */
  beforeLaunch(prepared: PreparedRun): void {
    this.removeStartStyles(prepared);
    eachFrom(prepared, ({ step, leading }, _index, target) => {
      const entrances = target && this.entrances.get(target);
      if (!entrances) return;
      for (const channel of step.channels) {
        const entrance = entrances.get(channel);
        if (!entrance || !this.isUnfinished(entrance, target, channel, leading)) continue;
        setValues(
          this.kernel,
          target,
          new Map([...entrance.restoreGoal(), [channel, entrance.goal]]),
        );
        entrances.set(channel, { ...entrance, run: undefined, stoppedOn: NaN, cutShort: true });
      }
    });
  }

  private removeStartStyles(prepared: PreparedRun): void {
    const starts = new Map<object, { values: Map<number, number>; hasFrom: boolean }>();
    eachFrom(prepared, (from, index, target) => {
      if (!from.leading || !target || !(target as Partial<Styled>).style?.length) return;
      const own = starts.get(target) ?? { values: new Map<number, number>(), hasFrom: false };
      for (const [channel, value] of startValuesOf(from, index)) own.values.set(channel, value);
      own.hasFrom ||= !isEntrance(from.step.op, from.step);
      starts.set(target, own);
    });
    for (const [target, { values, hasFrom }] of starts)
      if (removeStartStyle(target, values, hasFrom)) this.kernel.stores.revision++;
  }

  private isUnfinished(
    { run, until, stoppedOn = NaN }: Entrance,
    target: object,
    channel: number,
    leading: boolean,
  ): boolean {
    const newest = this.runsWriting(target, channel).at(-1);
    if (!newest) return Math.abs(stoppedOn - this.read(target, channel)) < LAYOUT_STEP;
    // A `from` that is still playing is left to arrive, unless the new one hides the target at once.
    return leading && newest === run && Math.min(timeOf(this.kernel, run), run.duration) < until;
  }

  private read(target: object, channel: number): number {
    return this.kernel.stores.objects.read('run', target, channel);
  }

  private runsWriting(target: object, channel: number): Run[] {
    const { objects } = this.kernel.stores;
    return objects
      .claimsOn(objects.find(target))
      .filter(({ channels }) => writes(channels, channel))
      .map(({ run }) => run);
  }

  afterLaunch(run: Run, prepared: PreparedRun): void {
    const { kernel } = this;
    const { wholeStore, delays } = prepared;
    // All goals are read before any start is shown, which spares a computed style for each element.
    const shown = new Map<object, Map<number, number>>();
    eachFrom(prepared, (from, index, target) => {
      const { step, leading, hidden, writers } = from;
      const { channels, params, duration } = step;
      if (wholeStore && index === ALL_NODES) {
        if (!leading) return;
        for (const slot of wholeStore.slots)
          invalidate(kernel, wholeStore, slot, channelSetOf(channels), run);
        return channels.forEach(
          (id, at) => hidden.includes(id) || wholeStore.showAll(id, params[at], duration),
        );
      }
      const store = target ? kernel.stores.find(target) : wholeStore;
      const slot = target ? store?.find(target) : index;
      // The getter of an earlier target may have stopped the run.
      if (run.outcome || !store || slot === undefined) return;
      const end = (delays?.[index] ?? 0) + amountAt(duration, index);
      for (const channel of target && !store.whole ? channels : []) {
        const alone = writers.get(channel) === 1;
        if ((alone || leading) && isFollowed(channel) && !hidden.includes(channel))
          this.remember(run, target as object, channel, alone ? Infinity : end);
      }
      if (!leading) return;
      const values = startValuesOf(from, index);
      invalidate(kernel, store, slot, channelSetOf(channels), run);
      if (target) shown.set(target, new Map([...(shown.get(target) ?? []), ...values]));
      else wholeStore?.writeSlot(slot, values);
    });
    for (const [target, values] of shown) {
      // The setter of an earlier target may have stopped the run.
      if (run.outcome) return;
      showValues(kernel, target, values);
      skipTransitions(target, [...values.keys()]);
    }
  }

  private remember(run: Run, target: object, channel: number, until: number): void {
    const entrances = this.entrances.get(target) ?? new Map<number, Entrance>();
    // Where other runs are moving the channel, what it shows now is not the goal.
    if (!entrances.get(channel)?.cutShort && this.runsWriting(target, channel).length > 1)
      return void entrances.delete(channel);
    const goal = this.read(target, channel);
    const entrance: Entrance = { goal, until, restoreGoal: saveGoal(target, channel), run };
    this.entrances.set(target, entrances.set(channel, entrance));
    this.kernel.runs.whenEnded(run, (outcome) => {
      entrance.run = undefined;
      try {
        if (outcome === 'stopped' && timeOf(this.kernel, run) < until)
          entrance.stoppedOn = this.read(target, channel);
      } catch {
        // A target that cannot be read has been reported, if that is why the run stopped.
      }
    });
  }
}
