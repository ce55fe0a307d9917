import type { Recipe } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import type { Core } from '../core.js';
import { skipTransitions } from '../dom/transitions.js';
import { writes } from '../targets/slots.js';
import type { Run } from './run.js';
import { footprintOf } from './survey.js';

/** A leading `from` on one channel. */
interface Entrance {
  readonly run: Run;
  /** The value that it hid, and is heading for. */
  readonly goal: number;
  /** The run's time when it gets there. */
  readonly until: number;
}

/**
 * Shows the start values of leading `from` steps, and remembers what they hid. One that is started
 * again, as React does to effects, would otherwise take a value on the way for its goal.
 */
export class Entrances {
  private readonly byTarget = new WeakMap<object, Map<number, Entrance>>();

  constructor(private readonly core: Core) {}

  /** Before a step starts: puts at their goals the channels that an earlier one is still bringing in. */
  cutShort(target: object, { channels }: Recipe): void {
    const { core } = this;
    const entrances = this.byTarget.get(target);
    if (!entrances) return;
    const claims = core.objects.claimsOn(core.objects.find(target) ?? -1);
    for (const channel of channels) {
      const entrance = entrances.get(channel);
      const newest = claims.findLast(({ footprint }) => writes(footprint, channel));
      if (entrance && entrance.run === newest?.run && entrance.run.time < entrance.until)
        core.set(target, new Map([[channel, entrance.goal]]));
    }
  }

  /** Call it once the engine has been given the values that the step goes to. */
  begin(run: Run, target: object, step: Recipe, index: number, delay: number): void {
    const { core, byTarget } = this;
    const { channels, params, duration } = step;
    const slots = core.storeOf('run', target);
    if (!slots.stage) {
      const entrances = byTarget.get(target) ?? new Map<number, Entrance>();
      const until = delay + amountAt(duration, index);
      byTarget.set(target, entrances);
      for (const channel of channels)
        entrances.set(channel, { run, goal: slots.read('run', target, channel), until });
      run.more.onEnd.push(() => {
        for (const channel of channels)
          if (entrances.get(channel)?.run === run) entrances.delete(channel);
      });
    }
    core.disturb(slots, slots.acquire(target), footprintOf(channels), run);
    core.writeNow(
      slots,
      target,
      new Map(channels.map((channel, at) => [channel, amountAt(params[at], index)])),
    );
    skipTransitions(target, channels);
  }

  /** The user has given a channel a value of their own. */
  forget(target: object, channel: number): void {
    this.byTarget.get(target)?.delete(channel);
  }
}
