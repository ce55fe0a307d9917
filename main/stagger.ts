function refuse(argument: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new RangeError(`staggerFrom: "${argument}" must be ${expected}, got ${shown}.`);
}

function isWhole(value: unknown, least: number, below = Infinity): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= least && value < below;
}

/**
 * Makes a `stagger` function for starts that spread out from one place in a list or a grid. The
 * targets nearest to that place start at once.
 * @param count How many targets the run has.
 * @example
 * const stagger = staggerFrom(cards.length, { each: 0.05, from: 'center', columns: 4 });
 * runtime.run(cards, fadeIn(0.3), { stagger });
 */
export function staggerFrom(
  count: number,
  options: {
    /** Seconds between one target's start and its neighbour's. */
    readonly each: number;
    /** Where the starts spread from: a place, or a target's index. Default `'start'`. */
    readonly from?: 'start' | 'center' | 'end' | number;
    /** Lays the targets out in rows of this length, and measures distance in a straight line. */
    readonly columns?: number;
  },
): (index: number) => number {
  if (!isWhole(count, 0)) refuse('count', 'the number of targets', count);
  if (typeof options !== 'object' || !options) refuse('options', 'like { each: 0.1 }', options);
  const size = Math.max(count, 1);
  const { each, from = 'start', columns = size } = options;
  if (!Number.isFinite(each) || each < 0) refuse('each', 'seconds, 0 or more', each);
  if (!isWhole(columns, 1)) refuse('columns', 'a whole number, 1 or more', columns);

  const width = Math.min(columns, size);
  let column = (width - 1) / 2;
  let row = (Math.ceil(size / width) - 1) / 2;
  if (from !== 'center') {
    const origin = from === 'start' ? 0 : from === 'end' ? size - 1 : from;
    if (!isWhole(origin, 0, size)) {
      refuse('from', `"start", "center", "end" or an index from 0 to ${size - 1}`, from);
    }
    column = origin % width;
    row = Math.floor(origin / width);
  }
  // A centre may fall between targets.
  const nearest = Math.hypot(column % 1, row % 1);

  return (index) => {
    if (!isWhole(index, 0, count)) refuse('count', `more than the target index ${index}`, count);
    return each * (Math.hypot((index % width) - column, Math.floor(index / width) - row) - nearest);
  };
}
