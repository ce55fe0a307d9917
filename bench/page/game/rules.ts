// What every contender of the game scenes does.
import type { Trial } from '../trial.js';

/** A row lives this long on average, so a scene of `count` rows emits half of that each second. */
export const MEAN_LIFE = 2;
export const SPARK = { life: [1, 3], speed: [50, 300], size: [2, 8], gravity: 120 } as const;
export const BULLET = { speed: [100, 300] } as const;
export const CHASER = { speed: 200, turnRate: 180 };

/** Each takes the number of rows that are to be alive. */
export type GameScenes = Record<'sparks' | 'bullets' | 'chase', (count: number) => Promise<Trial>>;

export function between([least, most]: readonly [number, number]): number {
  return least + Math.random() * (most - least);
}

/** Where the gun, or the player, is at a time in ms. */
export function moveHero(hero: { x: number; y: number }, now: number): void {
  hero.x = 400 + 300 * Math.cos(now / 700);
  hero.y = 300 + 200 * Math.sin(now / 500);
}

/** A game's frame loop. The meter times it, with its microtasks. `due` is how many rows to emit in this frame. */
export function gameLoop(
  count: number,
  update: (now: number, seconds: number, due: number) => void,
): void {
  let last = 0;
  let owed = 0;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const seconds = last && (now - last) / 1000;
    last = now;
    owed += (seconds * count) / MEAN_LIFE;
    const due = Math.floor(owed);
    owed -= due;
    update(now, seconds, due);
  });
}

/** Rows come and go, so not all of those that are watched are alive in each frame. */
export function watchRows(
  count: number,
  xOf: (row: number) => number,
  alive: () => number,
): Pick<Trial, 'watched' | 'verify'> {
  return {
    watched: { count: Math.floor(0.8 * count), channels: [xOf], shareMoving: 0.5 },
    verify() {
      if (Math.abs(alive() / count - 1) > 0.15)
        throw new Error(`${alive()} rows are alive, not ${count}.`);
    },
  };
}
