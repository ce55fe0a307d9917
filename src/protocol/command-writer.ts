const FIRST_CHUNK = 256;
const LARGEST_CHUNK = 65_536;

/** Collects the commands of one task. They go in chunks, so that a great many are never copied. */
export class CommandWriter {
  /** The chunk being filled, up to `length`. */
  numbers = new Float64Array(FIRST_CHUNK);
  length = 0;
  private chunks: Float64Array<ArrayBuffer>[] = [];
  private objects: unknown[] = [];

  get empty(): boolean {
    return !this.length && !this.chunks.length;
  }

  /** Makes room for `count` numbers in `numbers`. */
  reserve(count: number): void {
    if (this.length + count > this.numbers.length)
      this.nextChunk(Math.max(count, Math.min(4 * this.numbers.length, LARGEST_CHUNK)));
  }

  private nextChunk(size: number): void {
    if (this.length) this.chunks.push(this.numbers.subarray(0, this.length));
    this.numbers = new Float64Array(size);
    this.length = 0;
  }

  push(a: number, b?: number, c?: number, d?: number, e?: number): void {
    this.reserve(5);
    const { numbers } = this;
    let at = this.length;
    numbers[at++] = a;
    if (b !== undefined) numbers[at++] = b;
    if (c !== undefined) numbers[at++] = c;
    if (d !== undefined) numbers[at++] = d;
    if (e !== undefined) numbers[at++] = e;
    this.length = at;
  }

  /** The index by which commands name an object. */
  attach(object: unknown): number {
    return this.objects.push(object) - 1;
  }

  /** Hands over what was written, and starts afresh. */
  take(): { chunks: Float64Array<ArrayBuffer>[]; objects: unknown[] } {
    this.nextChunk(FIRST_CHUNK);
    const { chunks, objects } = this;
    this.chunks = [];
    this.objects = [];
    return { chunks, objects };
  }
}
