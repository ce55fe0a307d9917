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
import { perKernel } from '../common/inside.js';

interface Playheads {
  readonly byRun: Map<Run, Playhead>;
  readonly unsettled: Set<Playhead>;
}

const playheadsOf = /* @__PURE__ */ perKernel((kernel): Playheads => {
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
      for (const each of playheads.unsettled) settle(each, each.rivals);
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
  time = 0;
  /** Where the run's range begins, and whether the scroll is past that. */
  start = 0;
  isReached = false;
  /** Whether the run has begun. One that has not yet been placed is neither in nor out. */
  isIn: boolean | undefined;

  /** `onRetaken` hears that the run has taken its channels again. */
  constructor(
    readonly kernel: Kernel,
    readonly run: Run,
    readonly onRetaken: () => void,
  ) {
    playheadsOf(kernel).byRun.set(run, this);
  }

  /** The other runs on its channels. */
  get rivals(): Run[] {
    const rivals = new Set<Run>();
    eachClaim(this.kernel, this.run, ALL_TARGETS, (store, slot, { channels }) => {
      for (const other of store.claimsOn(slot))
        if (other.run !== this.run && overlap(other.channels, channels)) rivals.add(other.run);
    });
    return [...rivals];
  }

  moveTo(time: number, start: number, isReached: boolean): void {
    const isSame = this.isIn !== undefined && time === timeOf(this.kernel, this.run);
    if (isSame && start === this.start && isReached === this.isReached) return;
    [this.time, this.start, this.isReached] = [time, start, isReached];
    const { rivals } = this;
    // Rivals are settled together, once each has heard of the scroll.
    if (rivals.length) this.settleSoon();
    else settle(this, rivals);
  }

  settleSoon(): void {
    playheadsOf(this.kernel).unsettled.add(this);
    this.kernel.connection.queueFlush();
  }
}

const isFree = (run: Run): boolean =>
  !run.outcome && !run.controls.isFinishing && !run.isPausedByUser;
const readsStart = (run: Run): boolean => [TO, FROM, SPRING].some((op) => run.hasOp(op));

/** Sends the seeks for one playhead, and for all that are linked to it by shared channels. */
function settle(first: Playhead, firstRivals: Run[]): void {
  const { kernel } = first;
  const { byRun, unsettled } = playheadsOf(kernel);
  const rivalsOf = new Map([[first, firstRivals]]);
  for (const [each, rivals] of rivalsOf) {
    unsettled.delete(each);
    for (const other of rivals.flatMap((run) => byRun.get(run) ?? []))
      if (!rivalsOf.has(other)) rivalsOf.set(other, other.rivals);
  }
  const passing = [...rivalsOf.values()]
    .flat()
    .filter((run) => !byRun.has(run) && run.duration < Infinity);
  // A run that began in the middle of an entrance would keep those values as its start.
  const isEntering = passing.some((run) => run.hasOp(FROM) && !run.settings.keep && isFree(run));
  const all = [...rivalsOf.keys()]
    .filter(({ run, isIn }) => isFree(run) && (isIn || !isEntering || !readsStart(run)))
    .sort((a, b) => a.start - b.start || a.run.order - b.run.order);
  // Before its range a run shows its start, unless an earlier one has the channel.
  const areIn = all.map(
    (each, at) =>
      each.isReached || !all.slice(0, at).some(({ run }) => rivalsOf.get(each)!.includes(run)),
  );
  const retakes = all.some(
    ({ isIn, isDisplaced }, at) =>
      (all.length > 1 && isIn !== areIn[at]) || (isDisplaced && !passing.length),
  );
  const times = all.map(({ run }) => timeOf(kernel, run));
  for (let at = all.length - 1; retakes && at >= 0; at--) {
    driveTo(kernel, all[at].run, 0, areIn[at] ? DRIVE_OUT : DRIVE_AWAY);
    all[at].isDisplaced = false;
  }
  all.forEach((each, at) => {
    const { run, time, isIn } = each;
    each.isIn = areIn[at];
    if (!areIn[at]) return;
    // The callbacks up to where it was have been fired already.
    if (retakes || !isIn) driveTo(kernel, run, Math.min(times[at], time), 0);
    if (time !== timeOf(kernel, run)) driveTo(kernel, run, time);
    if (retakes) each.onRetaken();
  });
}
