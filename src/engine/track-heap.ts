import { withRoom } from '../grow.js';
import { NEXT_IN_RUN, STATE } from './tracks.js';

/** A heap that has no track left gives its memory back if it has more words than this. */
const MOST_KEPT_WORDS = 1 << 18;

/** Free words, from `start` up to `end`. */
interface Gap {
  start: number;
  end: number;
}

/**
 * The memory of all tracks. A freed block waits for the next track of its size. Before the heap grows, freed
 * blocks are joined into gaps that tracks of any size can use.
 */
export class TrackHeap {
  words = new Float64Array(0);
  integers = new Int32Array(0);
  /** How many more tracks the commands being applied are likely to add. */
  expectedTracks = 0;
  private used = 1;
  private trackCount = 0;
  /** The first freed block of each state size. The others follow by NEXT_IN_RUN. */
  private readonly free = new Map<number, number>();
  /** The words in those blocks. */
  private freeWords = 0;
  private gaps: Gap[] = [];
  /** The gaps that were too small for a track. They wait to be joined to their neighbours. */
  private scraps: Gap[] = [];

  /** Makes room for `count` more tracks in one go, unless there are freed blocks of this size, or gaps. */
  reserve(count: number, stateSize: number): void {
    const size = STATE + stateSize;
    if (this.free.get(stateSize) || this.used + count * size <= this.words.length) return;
    if (4 * this.freeWords > this.used) this.joinFreeBlocks();
    if (this.findGap(size)) return;
    // The size is capped, so that one large action does not inflate the guess for all that follow.
    const likely = this.expectedTracks * Math.min(size, 2 * STATE);
    this.setWords(withRoom(this.words, this.used + Math.max(count * size, likely)));
  }

  private setWords(words: Float64Array<ArrayBuffer>): void {
    this.words = words;
    this.integers = new Int32Array(words.buffer);
  }

  private findGap(size: number): Gap | undefined {
    const { gaps, scraps } = this;
    for (let gap; (gap = gaps.at(-1)); gaps.pop()) {
      if (gap.start + size <= gap.end) return gap;
      scraps.push(gap);
    }
    return undefined;
  }

  private joinFreeBlocks(): void {
    const pieces = this.gaps.concat(this.scraps);
    for (const [stateSize, first] of this.free)
      for (let start = first; start; start = this.integers[2 * start + NEXT_IN_RUN])
        pieces.push({ start, end: start + STATE + stateSize });
    this.forgetFreeWords();
    const { gaps } = this;
    for (const piece of pieces.sort((a, b) => a.start - b.start)) {
      const last = gaps.at(-1);
      if (last?.end === piece.start) last.end = piece.end;
      else gaps.push(piece);
    }
    if (gaps.at(-1)?.end === this.used) this.used = gaps.pop()!.start;
  }

  private forgetFreeWords(): void {
    this.free.clear();
    this.freeWords = 0;
    this.gaps = [];
    this.scraps = [];
  }

  allocate(stateSize: number): number {
    const size = STATE + stateSize;
    let track = this.free.get(stateSize);
    if (track) {
      this.free.set(stateSize, this.integers[2 * track + NEXT_IN_RUN]);
      this.freeWords -= size;
    } else {
      this.reserve(1, stateSize);
      const gap = this.findGap(size);
      track = (gap ? (gap.start += size) : (this.used += size)) - size;
    }
    this.trackCount++;
    this.expectedTracks--;
    for (let word = STATE; word < size; word++) this.words[track + word] = NaN;
    return track;
  }

  release(track: number, stateSize: number): void {
    this.integers[2 * track + NEXT_IN_RUN] = this.free.get(stateSize) ?? 0;
    this.free.set(stateSize, track);
    this.freeWords += STATE + stateSize;
    this.trackCount--;
  }

  /** Gives the memory back, if it is large and no track is left. Call it between messages. */
  trim(): void {
    if (this.trackCount || this.words.length <= MOST_KEPT_WORDS) return;
    this.forgetFreeWords();
    this.used = 1;
    this.setWords(new Float64Array(0));
  }
}
