import { checkCount, checkNumber, checkObject, refuse } from '../../src/check.js';

const WHERE = 'staggerFrom';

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
  const size = Math.max(checkCount(WHERE, 'count', count), 1);
  const { each, from = 'start', columns = size } = checkObject(WHERE, 'options', options);
  checkNumber(WHERE, 'each', each, 0);
  checkCount(WHERE, 'columns', columns, 1);

  const width = Math.min(columns, size);
  let column = (width - 1) / 2;
  let row = (Math.ceil(size / width) - 1) / 2;
  if (from !== 'center') {
    const origin = from === 'start' ? 0 : from === 'end' ? size - 1 : from;
    if (!Number.isInteger(origin) || origin < 0 || origin >= size) {
      refuse(WHERE, 'from', `"start", "center", "end" or an index from 0 to ${size - 1}`, from);
    }
    column = origin % width;
    row = Math.floor(origin / width);
  }
  // A centre may fall between targets.
  const nearest = Math.hypot(column % 1, row % 1);

  return (index) => {
    if (index >= count) refuse(WHERE, 'count', `more than the target index ${index}`, count);
    return each * (Math.hypot((index % width) - column, Math.floor(index / width) - row) - nearest);
  };
}
