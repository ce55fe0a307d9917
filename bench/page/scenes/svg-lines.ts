// Two polygons with the same number of points, which start at different places.
import { prepareMorph, ringPoint } from '../svg/morph.js';
import type { Prepare } from '../trial.js';

function polygon(count: number, lobes: number, turn: number): string {
  const points = Array.from({ length: count }, (_, i) => ringPoint(turn + i / count, lobes));
  return `M${points.join('L')}Z`;
}

export const prepare: Prepare = (contender, count) =>
  prepareMorph(contender, polygon(count, 5, 0), polygon(count, 9, 0.3));
