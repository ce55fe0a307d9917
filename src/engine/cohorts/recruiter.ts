import { ADAPTED, ELEMENT } from '../../protocol/commands.js';
import { FIRST_OTHER } from '../../channels.js';
import { IN_UNSENT, OTHER_CHANNELS } from '../cells.js';
import { PRIMED } from '../cursor.js';
import { NO_SHAPE, mixHash, shapeOf } from '../shape.js';
import { ASLEEP, AWAKE, LANES_REFUSED, isNamedTarget, type Stage } from '../stage.js';
import { Ease } from '../steps/ease.js';
import { Jump, Spline, Spring, Table } from '../steps/nonlinear.js';
import type { Step } from '../steps/step.js';
import type { TrackRunner } from '../track-runner.js';
import { AT_START, FLAGS, NEXT_ON_NODE, TIME } from '../tracks.js';
import type { Cohort } from './cohort.js';
import { CohortFormer } from './form-cohort.js';

/** Fewer nodes than this cost little on their steps, and a formula's fixed costs would show. */
const SMALLEST_COHORT = 256;
/** Nodes that were refused, or woken again at once, are not tried again for this many frames. */
const PATIENCE = 30;
const MOST_REMEMBERED = 1024;

function isOneLane(root: Step): boolean {
  const step = root instanceof Ease ? root.children[0] : root;
  const hasPieces = step instanceof Jump || step instanceof Spline || step instanceof Table;
  return !(step.children.length || hasPieces || step instanceof Spring);
}

/** After each tick, puts awake nodes that move alike into cohorts. */
export class Recruiter {
  /** By key, the serial of the frame in which its nodes were last tried. */
  private readonly triedAt = new Map<number, number>();
  /** By key, the latest cohort, until it has been seen to last. */
  private readonly newest = new Map<number, WeakRef<Cohort>>();

  constructor(private readonly runner: TrackRunner) {}

  /** The nodes that it seats are marked ASLEEP, and are left in the stage's list of awake nodes. */
  recruit(stage: Stage): void {
    const { all } = stage.cohorts;
    for (let id = 1; id < all.length; id++) {
      const returning = all[id]?.returning;
      while (returning?.length) this.seat(stage, id, returning.pop() as number);
    }
    if (stage.awakeCount < SMALLEST_COHORT) return;
    const groups = new Map<number, number[]>();
    for (let index = 0; index < stage.awakeCount; index++) {
      const slot = stage.awake[index];
      const key = this.keyOf(stage, slot);
      if (key === NO_SHAPE) continue;
      const group = groups.get(key);
      if (group) group.push(slot);
      else groups.set(key, [slot]);
    }
    for (const [key, slots] of groups)
      if (slots.length >= SMALLEST_COHORT && this.isWorthTrying(key, stage.cells.serial))
        this.form(stage, key, slots);
  }

  /** A number that is the same for nodes that may share a cohort, or NO_SHAPE. */
  private keyOf(stage: Stage, slot: number): number {
    const { runner } = this;
    const { integers, words } = runner.heap;
    const flags = stage.flags[slot];
    if (flags & (ASLEEP | ELEMENT) || isNamedTarget(flags)) return NO_SHAPE;
    let key = mixHash(stage.index, flags & ADAPTED);
    let isOneStep = true;
    for (let track = stage.firstTrack[slot]; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!runner.isRunning(track)) continue;
      const { root } = runner.programOf(track);
      isOneStep &&= isOneLane(root);
    }
    // Lanes are the cheapest way for a single step, and need no company.
    if (isOneStep && !(flags & LANES_REFUSED)) return NO_SHAPE;
    let tracks = 0;
    for (let track = stage.firstTrack[slot]; track; track = integers[2 * track + NEXT_ON_NODE]) {
      if (!runner.isRunning(track)) continue;
      const run = runner.runOf(track);
      const shape = shapeOf(runner.programOf(track));
      const isWaiting = words[track + TIME] === PRIMED || integers[2 * track + FLAGS] & AT_START;
      if (shape === NO_SHAPE || isWaiting || run.speed <= 0 || runner.isEarlyFor(run))
        return NO_SHAPE;
      key = mixHash(key, shape);
      tracks++;
    }
    return tracks ? key : NO_SHAPE;
  }

  private isWorthTrying(key: number, serial: number): boolean {
    const isRecent = serial - (this.triedAt.get(key) ?? -Infinity) < PATIENCE;
    return !isRecent || (this.newest.get(key)?.deref()?.live ?? 0) >= SMALLEST_COHORT;
  }

  private form(stage: Stage, key: number, slots: readonly number[]): void {
    const { triedAt, newest } = this;
    if (triedAt.size >= MOST_REMEMBERED) for (const map of [triedAt, newest]) map.clear();
    triedAt.set(key, stage.cells.serial);
    newest.delete(key);
    const former = new CohortFormer(this.runner, stage, slots);
    const cohort = former.form(!!(stage.flags[slots[0]] & ADAPTED));
    if (!cohort) return;
    const seats = slots.map((_, seat) => seat).filter((seat) => !former.refused[seat]);
    if (4 * seats.length < slots.length) return;
    const id = stage.cohorts.add(cohort);
    for (const seat of seats) this.seat(stage, id, seat);
    if (seats.length === slots.length) newest.set(key, new WeakRef(cohort));
  }

  private seat(stage: Stage, id: number, seat: number): void {
    const { cells, flags, cohorts } = stage;
    const { slots, channels } = cohorts.all[id] as Cohort;
    const slot = ~slots[seat];
    if (flags[slot] & ADAPTED) {
      // An adapter must get all of a node's changes together, so the cells must have none of their own to send.
      let unsent = cells.pending[slot] & ~IN_UNSENT & ~OTHER_CHANNELS;
      for (const { channel } of channels) if (channel < FIRST_OTHER) unsent &= ~(1 << channel);
      const isOwn = (other: number): boolean => channels.some(({ channel }) => channel === other);
      if (unsent || ![...(cells.pendingOthers.get(slot) ?? [])].every(isOwn)) return;
    }
    cohorts.seat(id, seat);
    flags[slot] = (flags[slot] & ~AWAKE & ~LANES_REFUSED) | ASLEEP;
  }
}
