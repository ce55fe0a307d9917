// Two rings of cubic curves, of which the goal has a quarter fewer and starts at another place.
import { prepareMorph, ringPoint } from '../svg/morph.js';
import type { Prepare } from '../trial.js';

function ring(count: number, lobes: number, turn: number): string {
  const curves = Array.from({ length: count }, (_, i) =>
    [1, 2, 3].map((third) => ringPoint(turn + (i + third / 3) / count, lobes)).join(' '),
  );
  return `M${ringPoint(turn, lobes)}C${curves.join('C')}Z`;
}

export const prepare: Prepare = (contender, count) =>
  prepareMorph(contender, ring(count, 5, 0), ring(Math.ceil(count * 0.75), 9, 0.3));
