import type { Stats } from 'tickwright';

export type TickStats = Pick<Stats, 'ticks' | 'droppedTicks' | 'tickMs'>;

/** The targets of a trial, as the movement check sees them. */
export interface Watched {
  count: number;
  /** One reader for each channel that must move. */
  channels: ((index: number) => number)[];
  /** The share of the targets that moves in every frame, where the motion has waits. */
  shareMoving?: number;
}

/** One contender, loaded and ready to start. */
export interface Contender {
  /** Builds and starts every animation. Nothing else belongs here: it is the start cost. */
  start: () => void;
  /** Only for a contender that has ticks. */
  stats?: () => TickStats;
  /** Throws if something that should hold at the end does not. */
  verify?: () => void;
}

export interface Trial extends Contender {
  watched: Watched;
}

/** What each module in scenes/ exports. It makes the targets and loads the named contender. */
export type Prepare = (contender: string, count: number) => Promise<Trial>;

export function pick<T>(table: Record<string, T>, name: string): T {
  if (Object.hasOwn(table, name)) return table[name];
  throw new Error(`"${name}" is not one of: ${Object.keys(table).join(', ')}.`);
}

export function watch<T>(targets: T[], ...readers: ((target: T) => number)[]): Watched {
  return {
    count: targets.length,
    channels: readers.map((read) => (index) => read(targets[index])),
  };
}
