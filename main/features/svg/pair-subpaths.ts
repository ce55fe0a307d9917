// Decides which subpath of one outline becomes which of another.

import { between, lineOf, type Curve } from './curve.js';
import { isLoop, type Subpath } from './outline.js';
import { reversed } from './pair-curves.js';

/** What is around some curves, their control points included. Each of these has an x and a y. */
interface Box {
  readonly least: number[];
  readonly most: number[];
}

interface Piece extends Subpath, Box {
  /** Its size, which is above 0 if it was drawn clockwise. */
  readonly area: number;
  /** The smallest loop that is around it. */
  parent?: Piece | undefined;
  isHole?: boolean;
  partner?: Piece | undefined;
}

function boxOf(curves: readonly Curve[]): Box {
  const least = [Infinity, Infinity];
  const most = [-Infinity, -Infinity];
  for (const curve of curves) {
    for (let index = 0; index < curve.length; index++) {
      if (curve[index] < least[index % 2]) least[index % 2] = curve[index];
      if (curve[index] > most[index % 2]) most[index % 2] = curve[index];
    }
  }
  return { least, most };
}

/** Twice the area that the control points of some curves sweep, as seen from the origin. */
function sweptBy(curves: readonly Curve[]): number {
  let area = 0;
  for (const curve of curves)
    for (let at = 0; at < 6; at += 2)
      area += curve[at] * curve[at + 3] - curve[at + 2] * curve[at + 1];
  return area;
}

const sizeOf = ({ least, most }: Box): number => most[0] - least[0] + most[1] - least[1];

const isInside = ({ least, most }: Box, outer: Box): boolean =>
  least[0] >= outer.least[0] &&
  least[1] >= outer.least[1] &&
  most[0] <= outer.most[0] &&
  most[1] <= outer.most[1];

/** The subpaths, largest first. */
const piecesOf = (outline: readonly Subpath[]): Piece[] =>
  outline
    .map((subpath) => ({
      ...subpath,
      ...boxOf(subpath.curves),
      area: isLoop(subpath) ? sweptBy(subpath.curves) : 0,
    }))
    .sort((a, b) => sizeOf(b) - sizeOf(a));

/** Has solid loops go one way round and holes the other, which fills what was filled before. */
function orient(pieces: readonly Piece[], isClockwise: boolean, isEvenOdd: boolean): void {
  pieces.forEach((piece, index) => {
    if (!piece.area) return;
    while (index-- && !(pieces[index].area && isInside(piece, pieces[index])));
    const parent = (piece.parent = pieces[index] as Piece | undefined);
    piece.isHole = !!parent && (isEvenOdd || parent.area * piece.area < 0) !== parent.isHole;
    if (piece.area > 0 !== (isClockwise !== piece.isHole)) piece.curves = reversed(piece.curves);
  });
}

/** Where a piece's middle would be, if the box `from` were moved and stretched onto the box `to`. */
const carried = ({ least, most }: Box, from: Box, to: Box): number[] =>
  least.map((at, axis) => {
    const span = from.most[axis] - from.least[axis];
    const part = span ? ((at + most[axis]) / 2 - from.least[axis]) / span : 0.5;
    return between(to.least[axis], to.most[axis], part);
  });

/**
 * Pairs each subpath with the one that is most like it in place and size. A hole pairs only with a hole. What is
 * left over pairs with a point, from which it grows or to which it shrinks.
 */
export function pairSubpaths(outlines: readonly Subpath[][], isEvenOdd: boolean): Subpath[][] {
  const sides = outlines.map(piecesOf);
  const [starts, goals] = sides;
  const boxes = sides.map((pieces, side) =>
    boxOf((pieces.length ? pieces : sides[1 - side]).flatMap(({ least, most }) => [least, most])),
  );
  for (const pieces of sides) orient(pieces, !(starts[0]?.area < 0), isEvenOdd);
  // The side with fewer pieces chooses, so that those which are left over are the worst matches.
  const few = +(goals.length < starts.length);
  const [own, other] = [boxes[few], boxes[1 - few]];
  for (const piece of sides[few]) {
    const [x, y] = carried(piece, own, other);
    const size = (sizeOf(piece) * sizeOf(other)) / sizeOf(own) || 0;
    let best = Infinity;
    for (const candidate of sides[1 - few]) {
      if (candidate.partner || !candidate.isHole !== !piece.isHole) continue;
      const { least, most } = candidate;
      const cost =
        ((least[0] + most[0]) / 2 - x) ** 2 +
        ((least[1] + most[1]) / 2 - y) ** 2 +
        (sizeOf(candidate) - size) ** 2;
      if (cost < best) [best, piece.partner] = [cost, candidate];
    }
    if (piece.partner) piece.partner.partner = piece;
  }
  return sides.flatMap((pieces, side) =>
    pieces.flatMap((piece) => {
      if (side && piece.partner) return [];
      const { parent, isClosed } = piece;
      // A hole keeps its place in what is around it, which is larger and so has its partner by now.
      const point = carried(piece, parent ?? boxes[side], parent?.partner ?? boxes[1 - side]);
      const curves = [lineOf(point, point)];
      piece.partner ??= { curves, isClosed, least: point, most: point, area: 0 };
      return [side ? [piece.partner, piece] : [piece, piece.partner]];
    }),
  );
}
