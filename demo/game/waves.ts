import type { Hue, Shape } from './art.js';
import type { Point } from './messages.js';
import type { Pattern } from './patterns.js';

export interface Species {
  shape: Shape;
  hue: Hue;
  radius: number;
  health: number;
  points: number;
  /** Pixels a second, once it leaves its path to hunt. */
  speed: number;
  pattern?: Pattern;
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
  hue: 'red',
  radius: 17,
  health: 2,
  points: 10,
  speed: 170,
};
const KITE: Species = {
  shape: 'kite',
  hue: 'green',
  radius: 19,
  health: 10,
  points: 30,
  speed: 110,
  pattern: 'rings',
};
const GUNSHIP: Species = {
  shape: 'gunship',
  hue: 'violet',
  radius: 29,
  health: 70,
  points: 100,
  speed: 45,
  pattern: 'spiral',
};
const CARRIER: Species = { ...GUNSHIP, hue: 'pink', points: 150, pattern: 'seekers' };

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
  const squads = [
    squad(DART, 10 + 2 * wave, wave, around),
    squad(GUNSHIP, Math.ceil(wave / 2), wave + 2, around),
    squad(KITE, 3 + wave, wave + 1, around),
    squad(DART, 8 + 2 * wave, wave + 2, around),
  ];
  if (wave >= 2) squads.push(squad(CARRIER, Math.floor(wave / 2), wave, around));
  return squads;
}
