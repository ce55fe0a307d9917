import { easingFunction, type Easing } from '../../src/actions/ease.js';
import { checkCount, checkNumber, refuse } from '../../src/check.js';
import { checkOptions } from '../../src/options.js';

const WHERE = 'staggerFrom';
const OPTIONS = ['each', 'from', 'columns', 'axis', 'easing'];
const ADVICE = { ease: '"easing"', grid: '"columns"' };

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
    /** Measures distance along this axis alone, so that each column (`'x'`) or row (`'y'`) starts together. */
    readonly axis?: 'x' | 'y';
    /** Spaces the starts unevenly. The first and the last stay where they are. */
    readonly easing?: Easing;
  },
): (index: number) => number {
  const size = Math.max(checkCount(WHERE, 'count', count), 1);
  const {
    each,
    from = 'start',
    columns = size,
    axis,
    easing,
  } = checkOptions(WHERE, options, OPTIONS, ADVICE);
  checkNumber(WHERE, 'each', each, 0);
  checkCount(WHERE, 'columns', columns, 1);
  if (axis !== undefined && axis !== 'x' && axis !== 'y') refuse(WHERE, 'axis', '"x" or "y"', axis);
  const eased = easing === undefined ? undefined : easingFunction(WHERE, easing);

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
  const length = (across: number, down: number): number =>
    Math.hypot(axis === 'y' ? 0 : across, axis === 'x' ? 0 : down);
  // A centre may fall between targets.
  const nearest = length(column % 1, row % 1);
  const distanceOf = (index: number): number =>
    length((index % width) - column, Math.floor(index / width) - row) - nearest;
  // The furthest target is at a corner, and a last row that is not full has three.
  const lastRow = size - 1 - ((size - 1) % width);
  const furthest = Math.max(
    ...[0, width - 1, Math.max(lastRow - 1, 0), lastRow, size - 1].map(distanceOf),
  );

  return (index) => {
    if (index >= count) refuse(WHERE, 'count', `more than the target index ${index}`, count);
    const distance = distanceOf(index);
    if (!eased || !furthest) return each * distance;
    return each * furthest * Math.max(eased(distance / furthest), 0);
  };
}
