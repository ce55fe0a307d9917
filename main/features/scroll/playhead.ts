import { ALL_TARGETS, DRIVE_AWAY, DRIVE_OUT } from '../../../src/protocol/commands.js';
import { FROM, SPRING, TO } from '../../../src/protocol/ops.js';
import {
  driveTo,
  eachClaim,
  overlap,
  timeOf,
  type ChannelSet,
  type Kernel,
  type Run,
  type RunClaim,
} from '../../kernel/seams.js';
import { perKernel } from '../shared/inside.js';

const playheadsOf = /* @__PURE__ */ perKernel((kernel) => {
  const { objects } = kernel.stores;
  const playheads = { byRun: new Map<Run, Playhead>(), unsettled: new Set<Playhead>() };
  const on = (claims: readonly RunClaim[], channels: ChannelSet): Playhead[] =>
    claims.flatMap(
      (claim) => (overlap(claim.channels, channels) && playheads.byRun.get(claim.run)) || [],
    );
  kernel.observe({
    willSet(target, channels) {
      for (const each of on(objects.claimsOn(objects.find(target)), channels))
        each.isDisplaced = true;
    },
    released(store, slot, { channels }) {
      for (const each of playheads.byRun.size ? on(store.claimsOn(slot), channels) : []) {
        each.isDisplaced = true;
        each.settleSoon();
      }
    },
    ending: (run) => void playheads.byRun.delete(run),
    changesDone() {
      for (const each of playheads.unsettled) each.settle();
    },
  });
  return playheads;
});

/**
 * Takes a driven run to the time that is wanted. Driven runs on one channel act as a sequence, in the order of their
 * ranges, and take the channel back when any other run has done with it. So the values follow from the scroll position.
 */
export class Playhead {
  /** Whether something else may have taken a channel from the run. */
  isDisplaced = false;
  private time = 0;
  /** Where the run's range begins, and whether the scroll is past that. */
  private start = 0;
  private isReached = false;
  /** Whether the run has begun. One that has not yet been placed is neither in nor out. */
  private isIn: boolean | undefined;

  /** `onRetaken` hears that the run has taken its channels again. */
  constructor(
    private readonly kernel: Kernel,
    private readonly run: Run,
    private readonly onRetaken: () => void,
  ) {
    playheadsOf(kernel).byRun.set(run, this);
  }

  /** The other runs on its channels. */
  private get rivals(): Run[] {
    const rivals = new Set<Run>();
    eachClaim(this.kernel, this.run, ALL_TARGETS, (store, slot, { channels }) => {
      for (const other of store.claimsOn(slot))
        if (other.run !== this.run && overlap(other.channels, channels)) rivals.add(other.run);
    });
    return [...rivals];
  }

  private get readsStart(): boolean {
    return [TO, FROM, SPRING].some((op) => this.run.hasOp(op));
  }

  private get isFree(): boolean {
    const { run } = this;
    return !run.outcome && !run.controls.isFinishing && !run.isPausedByUser;
  }

  moveTo(time: number, start: number, isReached: boolean): void {
    const isSame = this.isIn !== undefined && time === timeOf(this.kernel, this.run);
    if (isSame && start === this.start && isReached === this.isReached) return;
    [this.time, this.start, this.isReached] = [time, start, isReached];
    // Rivals are settled together, once each has heard of the scroll.
    if (this.rivals.length) this.settleSoon();
    else this.settle();
  }

  settleSoon(): void {
    playheadsOf(this.kernel).unsettled.add(this);
    this.kernel.connection.queueFlush();
  }

  settle(): void {
    const { kernel } = this;
    const { byRun, unsettled } = playheadsOf(kernel);
    const found = new Map<Playhead, Run[]>([[this, this.rivals]]);
    for (const [each, rivals] of found) {
      unsettled.delete(each);
      for (const other of rivals.flatMap((run) => byRun.get(run) ?? []))
        if (!found.has(other)) found.set(other, other.rivals);
    }
    const passing = [...found.values()]
      .flat()
      .filter((run) => !byRun.has(run) && run.duration < Infinity);
    // A run that began in the middle of an entrance would keep those values as its start.
    const isEntering = passing.some(
      (run) => run.hasOp(FROM) && !run.settings.keep && !run.isPausedByUser,
    );
    const all = [...found.keys()]
      .filter((each) => each.isFree && (each.isIn || !isEntering || !each.readsStart))
      .sort((a, b) => a.start - b.start || a.run.order - b.run.order);
    const wanted = all.map(
      (each, at) =>
        each.isReached || !all.slice(0, at).some(({ run }) => found.get(each)!.includes(run)),
    );
    const retakes = all.some((each, at) =>
      all.length > 1 && each.isIn !== wanted[at] ? true : each.isDisplaced && !passing.length,
    );
    const times = all.map(({ run }) => timeOf(kernel, run));
    for (let at = all.length - 1; retakes && at >= 0; at--)
      driveTo(kernel, all[at].run, 0, wanted[at] ? DRIVE_OUT : DRIVE_AWAY);
    all.forEach((each, at) => {
      const { run, time, isIn } = each;
      each.isIn = wanted[at];
      if (!wanted[at]) return;
      // The callbacks up to where it was have been fired already.
      if (retakes || !isIn) driveTo(kernel, run, Math.min(times[at], time), 0);
      if (time !== timeOf(kernel, run)) driveTo(kernel, run, time);
      if (retakes) each.onRetaken();
    });
    if (retakes) for (const each of all) each.isDisplaced = false;
  }
}
