import { STAGE_SIZE } from '../protocol/commands.js';
import { isNamedTarget } from './stage.js';
import type { TrackRunner } from './track-runner.js';
import { SLOT, STAGE } from './tracks.js';

/** The tracks of one update that go after other nodes. Each moves once its leaders have, whichever started first. */
export class LateTracks {
  private readonly tracks: number[] = [];
  /** By ref, those among them whose own node may be another's leader, until they have been moved. */
  private readonly onLeaders = new Map<number, number[]>();

  constructor(
    private readonly runner: TrackRunner,
    private readonly move: (track: number) => void,
  ) {}

  add(track: number): void {
    const { heap, stages } = this.runner;
    const stage = stages[heap.integers[2 * track + STAGE]];
    const slot = heap.integers[2 * track + SLOT];
    if (!isNamedTarget(stage.flags[slot])) return void this.tracks.push(track);
    const ref = stage.index * STAGE_SIZE + slot;
    if (!this.onLeaders.get(ref)?.push(track)) this.onLeaders.set(ref, [track]);
  }

  moveAll(): void {
    const { tracks, onLeaders } = this;
    if (onLeaders.size) for (const ref of onLeaders.keys()) this.moveChain(ref);
    for (let index = 0; index < tracks.length; index++) this.move(tracks[index]);
    tracks.length = 0;
  }

  /** Moves a leader's tracks after those of its own leaders. A snake may be longer than the call stack is deep. */
  private moveChain(first: number): void {
    const { onLeaders, runner } = this;
    const waiting: (number | number[])[] = [first];
    while (waiting.length) {
      const next = waiting.pop() as number | number[];
      if (typeof next !== 'number') {
        for (const track of next) this.move(track);
        continue;
      }
      const tracks = onLeaders.get(next) ?? [];
      onLeaders.delete(next);
      waiting.push(tracks);
      for (const track of tracks)
        for (const ref of runner.programOf(track).leaders) waiting.push(ref);
    }
  }
}
