import { COLORS, type Shape } from './art.js';
import type { Point } from './messages.js';

export interface Species {
  shape: Shape;
  color: number;
  radius: number;
  health: number;
  points: number;
  /** Pixels a second, once it leaves its path to hunt. */
  speed: number;
  /** Seconds between shots. */
  reload?: number;
}

export interface Squad {
  species: Species;
  size: number;
  start: Point;
  /** SVG path data. */
  path: string;
  seconds: number;
}

const DART: Species = {
  shape: 'dart',
  color: COLORS.red,
  radius: 17,
  health: 1,
  points: 10,
  speed: 170,
};
const KITE: Species = {
  shape: 'kite',
  color: COLORS.green,
  radius: 19,
  health: 3,
  points: 30,
  speed: 125,
};
const GUNSHIP: Species = {
  shape: 'gunship',
  color: COLORS.violet,
  radius: 29,
  health: 8,
  points: 100,
  speed: 60,
  reload: 1.7,
};

/** Runs of cubic curves round the player, who is at the origin: a sweep, a loop and a slalom. */
const ROUTES = [
  [
    [-620, -220],
    [-200, -340],
    [420, -320],
    [420, 0],
    [420, 300],
    [-380, 300],
    [-380, 0],
  ],
  [
    [-620, 160],
    [-100, 330],
    [520, 230],
    [400, -90],
    [300, -330],
    [60, -120],
    [260, -60],
    [520, 0],
    [200, -340],
    [-300, -200],
  ],
  [
    [-620, -160],
    [-420, -380],
    [-320, -40],
    [-120, -200],
    [80, -360],
    [160, -60],
    [340, -170],
    [560, -280],
    [520, 220],
    [220, 230],
  ],
] as const;

function squad(species: Species, size: number, route: number, around: Point): Squad {
  const flipX = Math.random() < 0.5 ? -1 : 1;
  const flipY = Math.random() < 0.5 ? -1 : 1;
  const points = ROUTES[route % ROUTES.length].map(([x, y]) => ({
    x: around.x + x * flipX,
    y: around.y + y * flipY,
  }));
  const [start, ...rest] = points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
  const path = `M${start} C${rest.join(' ')}`;
  return { species, size, start: points[0], path, seconds: 4 + 400 / species.speed };
}

export function squadsOf(wave: number, around: Point): Squad[] {
  const squads = [squad(DART, 7 + wave, wave, around), squad(KITE, 2 + wave, wave + 1, around)];
  if (wave >= 2) squads.push(squad(GUNSHIP, Math.floor(wave / 2), wave + 2, around));
  if (wave >= 3) squads.push(squad(DART, 2 * wave, wave + 2, around));
  return squads;
}
