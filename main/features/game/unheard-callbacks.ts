/**
 * After a stall, a frame in shared memory can show that a row has ended while its callback is still in this thread's
 * queue of messages. The rows that such a frame frees are held until the messages have come.
 */
export class UnheardCallbacks {
  private heard = 0;
  /** How many callbacks the engine had sent by the frame on screen. */
  private sent = 0;
  private readonly held = new Set<number>();

  has(row: number): boolean {
    return this.held.has(row);
  }

  hear(): void {
    if (++this.heard >= this.sent && this.held.size) this.held.clear();
  }

  /** Calls `write`, which brings `isAlive` up to a frame by which the engine had `sent` some callbacks. */
  showFrame(sent: number, isAlive: Uint8Array, write: () => boolean): boolean {
    this.sent = sent;
    if (sent <= this.heard) return write();
    const wasAlive = isAlive.slice();
    const wrote = write();
    for (let row = 0; row < isAlive.length; row++)
      if (wasAlive[row] && !isAlive[row]) this.held.add(row);
    return wrote;
  }

  /** A new engine counts from 0. */
  reset(): void {
    this.heard = this.sent = 0;
    this.held.clear();
  }
}
