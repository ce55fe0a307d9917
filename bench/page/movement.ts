import { nextFrame } from './meter.js';
import type { Watched } from './trial.js';

const SAMPLE_SIZE = 200;
const FURTHER_LOOKS = 20;
/** A node that turns round can show one value twice, so a frame need not move quite all. */
const LEAST_SHARE_MOVED = 0.98;

/** Compares the values of some or all targets with what they were at the last look. */
class Snapshot {
  private readonly values: Float64Array;

  constructor(
    private readonly watched: Watched,
    private readonly size: number,
  ) {
    this.values = new Float64Array(size * watched.channels.length);
    this.countMoved();
  }

  /** How many targets changed on every channel. */
  countMoved(): number {
    const { channels, count } = this.watched;
    let moved = 0;
    for (let i = 0, at = 0; i < this.size; i++) {
      const target = this.size === 1 ? 0 : Math.round((i * (count - 1)) / (this.size - 1));
      let changed = 0;
      for (const read of channels) {
        const value = read(target);
        if (!Number.isFinite(value)) throw new Error(`Target ${target} holds ${value}.`);
        if (value !== this.values[at]) changed++;
        this.values[at++] = value;
      }
      if (changed === channels.length) moved++;
    }
    return moved;
  }
}

/** Returns a function that says whether a sample of the targets moved since it was last called. */
export function frameCheck(watched: Watched): () => boolean {
  const size = Math.min(SAMPLE_SIZE, watched.count);
  const snapshot = new Snapshot(watched, size);
  return () => snapshot.countMoved() >= size * (watched.shareMoving ?? LEAST_SHARE_MOVED);
}

/**
 * Returns a function that throws unless every target has moved from where it is now. A target that
 * goes there and back may be just passing its start, so those that seem still get further looks.
 */
export function fullCheck({ count, channels }: Watched): () => Promise<void> {
  const starts = channels.map((read) => Float64Array.from({ length: count }, (_, i) => read(i)));
  const seemsStill = (target: number): boolean =>
    channels.some(
      (read, channel) => !Number.isFinite(read(target)) || read(target) === starts[channel][target],
    );
  return async () => {
    let still = Array.from({ length: count }, (_, i) => i).filter(seemsStill);
    for (let look = 0; look < FURTHER_LOOKS && still.length > 0; look++) {
      await nextFrame();
      still = still.filter(seemsStill);
    }
    if (still.length > 0) throw new Error(`${still.length} of ${count} targets did not move.`);
  };
}
