// A stopped run leaves its targets as they are shown, and those of a shake are shown with its offset. The engine
// has the values without it. This file brings those to the targets, and at once where the page knows them too.

import { Action, leaf, type Recipe } from '../../../src/actions/action.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { BY, WOBBLE } from '../../../src/protocol/ops.js';
import {
  RunScope,
  channelSetOf,
  eachClaim,
  showValues,
  startRun,
  timeOf,
  writtenChannels,
  type ActionFeature,
  type ChannelValues,
  type Kernel,
  type Run,
  type RunClaim,
  type Store,
} from '../../kernel/seams.js';
import { HIDDEN_SETTINGS } from './row-actions.js';

/** The channels that an action's steps other than wobbles write, on any target. */
function movedChannels({ op, channels, children }: Recipe): number[] {
  return op === WOBBLE ? [] : [...channels, ...children.flatMap(movedChannels)];
}

class Withdrawals {
  /** The runs that have got to their ends, where a frame has shown them with no offset. */
  readonly finishing = new WeakSet<Run>();
  /** By slot and channel, the value under the offsets, for as long as nothing else has moved it. */
  private readonly bases = new Map<number, Map<number, number>>();
  private readonly toShow = new Map<number, number>();
  /** No control of the user's reaches a run in this scope. */
  private readonly scope = new RunScope();

  constructor(private readonly kernel: Kernel) {}

  /**
   * Notes the bases that a new run starts from, and forgets those that it is going to move. A run that it has
   * taken over from may have left its offset on the target.
   */
  launched(run: Run, actions: readonly Recipe[], replacesOthers: boolean): void {
    const { kernel, bases } = this;
    const { objects } = kernel.stores;
    const wobbles = run.hasOp(WOBBLE);
    if ((!wobbles && !bases.size) || run.scope === this.scope) return;
    const moved = wobbles ? new Set(actions.flatMap(movedChannels)) : undefined;
    eachClaim(kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
      if (store !== objects) return;
      const known = bases.get(slot) ?? new Map<number, number>();
      for (const channel of writtenChannels(channels)) {
        if (!moved || moved.has(channel)) known.delete(channel);
        else if (!replacesOthers && !isShared(store, slot, run, channel))
          known.set(channel, objects.read('run', objects.targetAt(slot), channel));
      }
      if (known.size) bases.set(slot, known);
      else bases.delete(slot);
    });
  }

  /** Moves the bases, and notes what the target is to show: the values that are set, with the offsets that it has now. */
  willSet(target: object, values: ChannelValues): void {
    const { objects } = this.kernel.stores;
    const known = this.bases.get(objects.find(target) ?? -1);
    for (const [channel, value] of known ? values : []) {
      const base = known?.get(channel);
      if (base === undefined) continue;
      this.toShow.set(channel, value + (objects.read('set', target, channel) - base));
      known?.set(channel, value);
    }
  }

  didSet(target: object): void {
    if (!this.toShow.size) return;
    const values = new Map(this.toShow);
    this.toShow.clear();
    showValues(this.kernel, target, values);
  }

  releasing(store: Store, slot: number, { run, channels }: RunClaim): void {
    const { kernel, bases } = this;
    if (!run.hasOp(WOBBLE)) return;
    const known = store.whole ? undefined : bases.get(slot);
    // Where another run is playing on the channel, that brings the engine's value.
    const left = writtenChannels(channels).filter((id) => !isShared(store, slot, run, id, true));
    const values = new Map(
      left.flatMap((id) => (known?.has(id) ? [[id, known.get(id) as number]] : [])),
    );
    for (const channel of left) known?.delete(channel);
    if (known && !known.size) bases.delete(slot);
    if (this.finishing.has(run)) return;
    const target = slot === store.crowd ? (store.whole as object) : store.targetAt(slot);
    if (values.size) showValues(kernel, target, values);
    const unknown = left.filter((id) => !values.has(id));
    if (!unknown.length || kernel.closed || !kernel.connection.link) return;
    const zeros = unknown.map(() => 0);
    const action = new Action(leaf('shake', BY, 0, unknown, zeros));
    startRun(kernel, {
      where: 'shake',
      scope: this.scope,
      targets: target,
      action,
      settings: HIDDEN_SETTINGS,
    });
  }
}

function isShared(
  store: Store,
  slot: number,
  run: Run,
  channel: number,
  onlyPlaying = false,
): boolean {
  const isRival = (claim: RunClaim): boolean =>
    claim.run !== run && !(onlyPlaying && claim.run.paused);
  return store.someClaim(slot, channelSetOf([channel]), isRival);
}

export const withdrawing: ActionFeature = (kernel) => {
  const withdrawals = new Withdrawals(kernel);
  kernel.observe({
    launched: (run, action, prepared) =>
      withdrawals.launched(run, prepared?.recipes ?? [action], !!prepared?.handOvers.length),
    willSet: (target, _channels, values) => withdrawals.willSet(target, values),
    didSet: (target) => withdrawals.didSet(target),
    ending(run, how) {
      if (!run.hasOp(WOBBLE)) return;
      if (how === 'finished') withdrawals.finishing.add(run);
      // The engine is ahead, and the values under the offsets are to be those of the time shown.
      else if (!run.paused)
        kernel.connection.commands.rewind(run.id, ALL_TARGETS, timeOf(kernel, run));
    },
    releasing: (store, slot, claim) => withdrawals.releasing(store, slot, claim),
  });
  return { beforeLaunch() {} };
};
