import { STAGE_SIZE } from '../../protocol/commands.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON } from '../cursor.js';
import type { Quantity } from '../formula/quantity.js';
import { SLACK, SignalWalk } from '../signal-walk.js';
import type { TrackRunner } from '../track-runner.js';
import type { TrackHeap } from '../track-heap.js';
import { DELAY, FURTHEST_TIME, type Run } from '../tracks.js';
import type { Rows } from './rows.js';

/** Sends the callbacks and removals of a run whose rows have no tracks. */
export class RowSignals {
  /** Its times are the run's. */
  private readonly walk = new SignalWalk((signal, moment) =>
    this.runner.emitFor(
      this.run,
      this.ref,
      this.programId,
      signal,
      this.walk.until - SLACK - moment,
    ),
  );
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
    this.walk.sentUpTo = time + SLACK;
    this.earliestIn.fill(NaN);
  }

  /** Sends the signals up to a time that have not been sent. */
  playTo(time: number): void {
    const { walk } = this;
    if (time + SLACK <= walk.sentUpTo) return;
    walk.until = time + SLACK;
    this.runner.runTime = time;
    try {
      for (let chunk = 0; chunk < this.rows.chunks; chunk++)
        if (!(this.earliestIn[chunk] > walk.until)) this.playChunk(chunk);
    } catch (error) {
      this.runner.fail(this.run, error);
    }
    walk.sentUpTo = walk.until;
  }

  private playChunk(chunk: number): void {
    const { rows, nextAt, walk, programId } = this;
    const { until } = walk;
    const { programs } = this.runner;
    const isKnown = !Number.isNaN(this.earliestIn[chunk]);
    const first = chunk * CHUNK_ROWS;
    let earliest = Infinity;
    for (let row = first, end = first + rows.sizeOf(chunk); row < end; row++) {
      if (!isKnown || nextAt[row] <= until) {
        this.ref = rows.stage * STAGE_SIZE + row;
        const root = programs.get(programId).bindRow(programs.rowOf(programId, row));
        nextAt[row] = rows.isTracked(row) ? Infinity : walk.send(root, this.delays.at(row), 1);
      }
      if (nextAt[row] < earliest) earliest = nextAt[row];
    }
    this.earliestIn[chunk] = earliest;
  }

  /** Tells a row's new track, which has been taken to the run's time, how far its signals have been sent. */
  handOver(track: number, { words }: TrackHeap): void {
    const sent = this.walk.sentUpTo - SLACK - words[track + DELAY];
    if (sent >= -EPSILON)
      words[track + FURTHEST_TIME] = Math.max(words[track + FURTHEST_TIME], sent, 0);
  }
}
