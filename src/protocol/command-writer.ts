const FIRST_LENGTH = 256;

/** Collects the commands of one task. */
export class CommandWriter {
  numbers = new Float64Array(FIRST_LENGTH);
  length = 0;
  objects: unknown[] = [];

  reserve(count: number): void {
    if (this.length + count <= this.numbers.length) return;
    const larger = new Float64Array(this.length * 2 + count);
    larger.set(this.numbers);
    this.numbers = larger;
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
  take(): { numbers: Float64Array<ArrayBuffer>; objects: unknown[] } {
    const taken = { numbers: this.numbers.subarray(0, this.length), objects: this.objects };
    this.numbers = new Float64Array(FIRST_LENGTH);
    this.length = 0;
    this.objects = [];
    return taken;
  }
}
