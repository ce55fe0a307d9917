import { VISIBLE } from '../channels.js';
import { OWN_TARGET } from '../protocol/commands.js';
import { TOGGLE } from '../protocol/ops.js';
import { BEFORE, PRIMED, SEEKING, type Cursor } from './cursor.js';
import { Switch } from './steps/discrete.js';
import { Ease } from './steps/ease.js';
import { Multiply } from './steps/linear.js';
import { Leaf } from './steps/leaf.js';
import { Repeat } from './steps/repeat.js';
import { ReverseTime } from './steps/reverse-time.js';
import { Spawn } from './steps/spawn.js';
import { usesOf, type CellUse, type Step } from './steps/step.js';
import { TimeWarp } from './steps/time-warp.js';

/** A cell's value, owner and factor. */
const CELL_WORDS = 3;

function hasAny(step: Step, test: (step: Step) => boolean): boolean {
  return test(step) || step.children.some((child) => hasAny(child, test));
}

/** Whether a step may pass the same time twice, or wipe out what another did. */
function losesHistory(step: Step): boolean {
  if (step instanceof Ease) return !(step.children[0] instanceof Leaf);
  return step instanceof TimeWarp || step instanceof Repeat || step instanceof Multiply;
}

function beginsWithInstantTo(step: Step): boolean {
  if (!step.owns) return false;
  if (step instanceof Leaf) return !step.duration;
  return step.children.slice(0, step instanceof Spawn ? undefined : 1).some(beginsWithInstantTo);
}

/** Whether going back through a step may leave a channel with the wrong owner. */
function hidesOwners(step: Step): boolean {
  if (step instanceof Spawn) return step.contested && beginsWithInstantTo(step);
  return step instanceof ReverseTime && !!step.owns && !(step.children[0] instanceof Leaf);
}

/** Whether a step has parts whose start depends on more than the values that they find. */
function hidesStarts(step: Step): boolean {
  if (step instanceof Repeat) return step.hasFroms || step.hasSprings;
  if (!(step instanceof TimeWarp && step.changesOwner)) return false;
  return hasAny(step.children[0], (inner) => inner instanceof TimeWarp && losesHistory(inner));
}

/** A seek back leaves a flip or a toggle as it is, and later steps go on from that. A replay would not. */
function outlastsSeeks(step: Step): boolean {
  return step instanceof Switch && (step.channels[0] !== VISIBLE || step.params[0] === TOGGLE);
}

/** Whether undoing an action's steps one by one may not lead back to the values that playing gave. */
export function needsReplay(root: Step): boolean {
  const isTangled =
    (root.overlaps && hasAny(root, losesHistory)) ||
    (root.changesOwner && hasAny(root, hidesOwners)) ||
    hasAny(root, hidesStarts);
  return isTangled && root.duration < Infinity && !hasAny(root, outlastsSeeks);
}

/**
 * Seeks back by playing an action again from its start. Behind a track's state it keeps that start: the time, the
 * state, and CELL_WORDS for each cell. A replay knows nothing of other runs or of `set`, so it is used only where
 * it also leads to the values that are there now.
 */
export class Replay {
  /** The words that it adds to each track. */
  readonly size: number;
  private readonly uses: readonly CellUse[];

  constructor(private readonly root: Step) {
    this.uses = usesOf(root, OWN_TARGET);
    this.size = 1 + root.stateEnd + CELL_WORDS * this.uses.length;
  }

  /** Calls `visit` with the cursor on each use's target. */
  private mapCells<T>(cursor: Cursor, visit: (cell: number, index: number) => T): T[] {
    const { ref } = cursor;
    const results = this.uses.map((use, index) => {
      cursor.setTarget(use.ref === OWN_TARGET ? ref : use.ref);
      return visit(cursor.cells.find(cursor.slot, use.channel), index);
    });
    cursor.setTarget(ref);
    return results;
  }

  private valuesOf(cursor: Cursor): number[] {
    return this.mapCells(cursor, (cell) => cursor.cells.values[cell]);
  }

  /** The track is about to leave `time`, which is BEFORE or PRIMED. */
  noteStart(cursor: Cursor, time: number): void {
    const { heap, base } = cursor;
    const { stateEnd } = this.root;
    heap[base + stateEnd] = time;
    heap.copyWithin(base + stateEnd + 1, base, base + stateEnd);
    this.mapCells(cursor, (cell, index) => {
      const at = base + 2 * stateEnd + 1 + CELL_WORDS * index;
      heap[at] = cursor.cells.values[cell];
      heap[at + 1] = cursor.cells.owners[cell];
      heap[at + 2] = cursor.cells.factorOf(cell);
    });
  }

  /** Goes back to the start, and plays from there to a time. */
  private playTo(cursor: Cursor, time: number): void {
    const { root } = this;
    const { heap, base, mode, retracing, catchingUp } = cursor;
    heap.copyWithin(base, base + root.stateEnd + 1, base + 2 * root.stateEnd + 1);
    this.mapCells(cursor, (cell, index) => {
      const at = base + 2 * root.stateEnd + 1 + CELL_WORDS * index;
      cursor.cells.values[cell] = heap[at];
      cursor.cells.owners[cell] = heap[at + 1];
      cursor.cells.setFactor(cell, heap[at + 2]);
    });
    cursor.from = heap[base + root.stateEnd];
    cursor.to = time;
    cursor.laps = 0;
    cursor.velocities.clear();
    if (time > PRIMED) {
      cursor.mode = SEEKING;
      cursor.retracing = cursor.catchingUp = false;
    }
    if (time > PRIMED || cursor.from !== BEFORE) root.advance(cursor);
    cursor.mode = mode;
    cursor.retracing = retracing;
    cursor.catchingUp = catchingUp;
    cursor.laps = 0;
  }

  /** Whether the track alone has brought its cells to the values that they have at `time`. */
  private isUndisturbed(cursor: Cursor, time: number): boolean {
    const { heap, base } = cursor;
    const state = heap.slice(base, base + this.root.stateEnd);
    const values = this.valuesOf(cursor);
    const restorers = this.mapCells(cursor, (cell) => cursor.cells.snapshot(cell));
    this.playTo(cursor, time);
    const replayed = this.valuesOf(cursor);
    heap.set(state, base);
    for (const restore of restorers) restore();
    return this.uses.every(
      ({ channel }, index) => channel === VISIBLE || isClose(values[index], replayed[index]),
    );
  }

  /** Moves from `cursor.from` back to `cursor.to`. */
  seekBack(cursor: Cursor): void {
    const { from, to, reduces, reducedBefore, probeSeconds } = cursor;
    const mayReplay = from > PRIMED && !reduces && !reducedBefore && !probeSeconds;
    const isExact = mayReplay && this.isUndisturbed(cursor, from);
    // The steps go back in any case, since that tells which changes are smooth.
    cursor.from = from;
    cursor.to = to;
    this.root.advance(cursor);
    if (!isExact) return;
    const undone = this.valuesOf(cursor);
    const changes = this.mapCells(cursor, (cell) =>
      cursor.cells.changedAt[cell] === cursor.cells.serial ? cursor.cells.changes[cell] : 0,
    );
    this.playTo(cursor, to);
    this.mapCells(cursor, (cell, index) => {
      const { cells, slot } = cursor;
      const { channel } = this.uses[index];
      if (channel === VISIBLE && !cursor.undoesSwitches) cells.values[cell] = undone[index];
      if (cells.values[cell] !== undone[index]) cells.touch(slot, channel, cell);
      cells.changes[cell] = isClose(cells.values[cell], undone[index]) ? changes[index] : NaN;
    });
  }
}

/** A replay takes other strides than playing did, and a spring's measured velocity rounds differently. */
function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-5 * (1 + Math.abs(a));
}
