/** Where a track is after a number of its ticks. */
export interface Checkpoint {
  readonly ticks: number;
  restore(): void;
}

/**
 * The next count after `done` that is `total` without some of its lowest bits. Such counts lie ever closer
 * together towards `total`, so twenty of them at most leave a step back only a short way to play.
 */
export function nextMilestone(done: number, total: number): number {
  return total & -(1 << (31 - Math.clz32(done ^ total)));
}

function isMilestone(count: number, total: number): boolean {
  return count <= total && total - count < (count & -count);
}

/** The checkpoints of one action's tracks. Without them, playing backwards would replay the whole way on each tick. */
export class Checkpoints {
  private byAddress: Map<number, { start: number; list: Checkpoint[] }> | undefined;
  private startCount = 0;

  /** An id for a track's start. A later start at the same address finds none of its checkpoints. */
  newStart(): number {
    return ++this.startCount;
  }

  /** The latest checkpoint on the way to a count of ticks. Only those that are milestones for that count are kept. */
  latest(address: number, start: number, total: number): Checkpoint | undefined {
    const entry = this.byAddress?.get(address);
    if (entry?.start !== start) return void this.byAddress?.delete(address);
    const latest = entry.list.filter(({ ticks }) => ticks <= total).at(-1);
    entry.list = entry.list.filter((each) => each === latest || isMilestone(each.ticks, total));
    return latest;
  }

  /** Call `latest` first. */
  add(address: number, start: number, checkpoint: Checkpoint): void {
    const entry = this.byAddress?.get(address) ?? { start, list: [] };
    entry.list.push(checkpoint);
    (this.byAddress ??= new Map()).set(address, entry);
  }
}
