import { CHUNK_ROWS } from '../../simd/layout.js';

/** One channel of a pool. Its arrays have a spare row at the end, which stands for any that has been freed. */
export class PoolColumn {
  /** What readers are given. */
  readonly values: Float32Array;
  /** Each row's value a tick before, or NaN after a jump. */
  readonly earlier: Float32Array;
  /** What the rows' own actions write. It is `values`, unless a run on the whole pool adds `shifts` to it. */
  own: Float32Array;
  shifts: Float64Array | undefined;
  /** For each chunk, the serial of the last frame in which it changed. */
  readonly changedAt: Uint32Array;
  /** How often each row had jumped when it was last worked out. It is empty until an action jumps. */
  private jumpCounts = new Float32Array(0);
  /** For each chunk, whether `earlier` may differ from `values`. */
  private readonly isMoving: Uint8Array;

  /** `initial` is what a row starts from: one number for all, or one for each. */
  constructor(
    readonly channel: number,
    capacity: number,
    readonly initial: number | ArrayLike<number>,
  ) {
    const chunks = Math.ceil(capacity / CHUNK_ROWS);
    this.own = this.values = new Float32Array(capacity + 1);
    if (typeof initial === 'number') this.values.fill(initial);
    else this.values.set(initial);
    this.earlier = this.values.slice();
    this.changedAt = new Uint32Array(chunks);
    this.isMoving = new Uint8Array(chunks);
  }

  get bytes(): number {
    const { values, shifts, jumpCounts } = this;
    return 2 * values.byteLength + 1.5 * (shifts?.byteLength ?? 0) + jumpCounts.byteLength;
  }

  get counts(): Float32Array {
    if (!this.jumpCounts.length) this.jumpCounts = new Float32Array(this.values.length);
    return this.jumpCounts;
  }

  beginTick(): void {
    const { values, earlier, isMoving } = this;
    for (let chunk = 0; chunk < isMoving.length; chunk++) {
      const first = chunk * CHUNK_ROWS;
      if (isMoving[chunk]) earlier.set(values.subarray(first, first + CHUNK_ROWS), first);
      isMoving[chunk] = 0;
    }
  }

  /** Puts a chunk in the frame of this serial. */
  touch(chunk: number, serial: number): void {
    this.changedAt[chunk] = serial;
    this.isMoving[chunk] = 1;
  }

  /** Keeps what the rows' own actions write apart, so that something else can add to it. */
  separate(): Float64Array {
    if (!this.shifts) this.own = this.values.slice();
    return (this.shifts ??= new Float64Array(this.values.length));
  }

  /** Undoes `separate`. No row may be alive. */
  rejoin(): void {
    this.own = this.values;
    this.shifts = undefined;
  }

  copyRow(from: number, to: number): void {
    for (const array of [this.values, this.earlier, this.own, this.shifts, this.jumpCounts])
      if (array?.length) array[to] = array[from];
  }
}
