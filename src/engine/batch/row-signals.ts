import { STAGE_SIZE } from '../../protocol/commands.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { BEFORE, EPSILON } from '../cursor.js';
import type { Quantity } from '../formula/quantity.js';
import { Repeat } from '../steps/repeat.js';
import { Sequence } from '../steps/sequence.js';
import { Signal } from '../steps/signals.js';
import { Speed } from '../steps/speed.js';
import type { Step } from '../steps/step.js';
import type { TrackRunner } from '../track-runner.js';
import type { TrackHeap } from '../track-heap.js';
import { DELAY, FURTHEST_TIME, type Run } from '../tracks.js';
import type { Rows } from './rows.js';

/** A run ends within EPSILON of its duration, and a signal at its very end must be sent by then. */
const SLACK = 2 * EPSILON;

/**
 * Sends the callbacks and removals of a run whose rows have no tracks. None is inside an easing, a yoyo or a
 * reversal, so each has one moment in each lap.
 */
export class RowSignals {
  /** The signals up to this time of the run have been sent, or were passed by a seek. */
  private sentUpTo = BEFORE;
  /** The time that is being played to. */
  private until = NaN;
  /** For each row, the moment of its next signal. */
  private readonly nextAt: Float64Array;
  /** For each chunk, the earliest of those, or NaN if they are not known. */
  private readonly earliestIn: Float64Array;
  private ref = 0;

  constructor(
    private readonly runner: TrackRunner,
    private readonly run: Run,
    private readonly programId: number,
    private readonly delays: Quantity,
    private readonly rows: Rows,
  ) {
    this.nextAt = new Float64Array(rows.count);
    this.earliestIn = new Float64Array(rows.chunks).fill(NaN);
  }

  /** A seek sends nothing. */
  seekTo(time: number): void {
    this.sentUpTo = time + SLACK;
    this.earliestIn.fill(NaN);
  }

  /** Sends the signals up to a time that have not been sent. */
  playTo(time: number): void {
    if (time + SLACK <= this.sentUpTo) return;
    this.until = time + SLACK;
    this.runner.runTime = time;
    try {
      for (let chunk = 0; chunk < this.rows.chunks; chunk++)
        if (!(this.earliestIn[chunk] > this.until)) this.playChunk(chunk);
    } catch (error) {
      this.runner.fail(this.run, error);
    }
    this.sentUpTo = this.until;
  }

  private playChunk(chunk: number): void {
    const { rows, nextAt, until, programId } = this;
    const { programs } = this.runner;
    const isKnown = !Number.isNaN(this.earliestIn[chunk]);
    const first = chunk * CHUNK_ROWS;
    let earliest = Infinity;
    for (let row = first, end = first + rows.sizeOf(chunk); row < end; row++) {
      if (!isKnown || nextAt[row] <= until) {
        this.ref = rows.stage * STAGE_SIZE + row;
        const root = programs.get(programId).bindRow(programs.rowOf(programId, row));
        nextAt[row] = rows.isTracked(row) ? Infinity : this.send(root, this.delays.at(row), 1);
      }
      if (nextAt[row] < earliest) earliest = nextAt[row];
    }
    this.earliestIn[chunk] = earliest;
  }

  /**
   * Sends a step's signals that are due, and returns the moment of the first that is not. The step begins at
   * `start`, and one of its seconds is `scale` of the run's.
   */
  private send(step: Step, start: number, scale: number): number {
    if (!step.hasSignals || start === Infinity) return Infinity;
    if (step instanceof Signal) {
      if (start > this.until) return start;
      if (start > this.sentUpTo)
        this.runner.emitFor(this.run, this.ref, this.programId, step, this.until - SLACK - start);
      return Infinity;
    }
    const { children, params } = step;
    if (step instanceof Speed) return this.send(children[0], start, scale / params[0]);
    if (step instanceof Repeat) return this.sendLaps(children[0], params[0], start, scale);
    const turns = step instanceof Sequence ? step.turns : children.length;
    let next = Infinity;
    for (let index = 0, begins = start; index < turns && begins < next; index++) {
      next = Math.min(next, this.send(children[index], begins, scale));
      if (step instanceof Sequence) begins += children[index].duration * scale;
    }
    return next;
  }

  private sendLaps(lap: Step, count: number, start: number, scale: number): number {
    const length = lap.duration * scale;
    if (length === Infinity) return this.send(lap, start, scale);
    // A lap's last signal may fall on the next lap's start, so the search begins one lap early.
    let index = Math.max(Math.floor((this.sentUpTo - start) / length) - 1, 0);
    for (; index < count; index++) {
      const next = this.send(lap, start + index * length, scale);
      if (next < Infinity) return next;
    }
    return Infinity;
  }

  /** Tells a row's new track, which has been taken to the run's time, how far its signals have been sent. */
  handOver(track: number, { words }: TrackHeap): void {
    const sent = this.sentUpTo - SLACK - words[track + DELAY];
    if (sent >= -EPSILON)
      words[track + FURTHEST_TIME] = Math.max(words[track + FURTHEST_TIME], sent, 0);
  }
}
