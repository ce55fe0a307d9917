// The same scenes with no library: typed arrays, one pass a frame, and the last row takes the place of one that ends.
import {
  BULLET,
  CHASER,
  MEAN_LIFE,
  SPARK,
  between,
  gameLoop,
  moveHero,
  watchRows,
} from './rules.js';
import type { GameScenes } from './rules.js';

const TURN = 2 * Math.PI;
const columns = (count: number, length: number): Float32Array[] =>
  Array.from({ length }, () => new Float32Array(Math.ceil(1.1 * count)));

function replace(all: readonly Float32Array[], row: number, last: number): void {
  for (let index = 0; index < all.length; index++) all[index][row] = all[index][last];
}

export const scenes: GameScenes = {
  async sparks(count) {
    const all = columns(count, 12);
    const [x, y, r, g, b, size, opacity, vx, vy, fullSize, age, life] = all;
    let alive = 0;
    function update(_now: number, seconds: number, due: number): void {
      const pull = SPARK.gravity * seconds;
      // Going down, the row that takes the place of one that ends has been moved already.
      for (let row = alive - 1; row >= 0; row--) {
        const left = 1 - (age[row] += seconds) / life[row];
        if (left <= 0) {
          replace(all, row, --alive);
          continue;
        }
        vy[row] += pull;
        x[row] += vx[row] * seconds;
        y[row] += vy[row] * seconds;
        size[row] = fullSize[row] * left;
        opacity[row] = left;
      }
      for (const end = Math.min(alive + due, x.length); alive < end; alive++) {
        const [speed, angle] = [between(SPARK.speed), Math.random() * TURN];
        x[alive] = 400;
        y[alive] = 300;
        vx[alive] = speed * Math.cos(angle);
        vy[alive] = speed * Math.sin(angle);
        r[alive] = 255 * Math.random();
        g[alive] = 255 * Math.random();
        b[alive] = 255 * Math.random();
        size[alive] = fullSize[alive] = between(SPARK.size);
        opacity[alive] = 1;
        age[alive] = 0;
        life[alive] = between(SPARK.life);
      }
    }
    return {
      start: () => gameLoop(count, update),
      ...watchRows(
        count,
        (row) => x[row],
        () => alive,
      ),
    };
  },

  async bullets(count) {
    const all = columns(count, 5);
    const [x, y, vx, vy, age] = all;
    const gun = { x: 0, y: 0 };
    let alive = 0;
    function update(now: number, seconds: number, due: number): void {
      for (let row = alive - 1; row >= 0; row--) {
        x[row] += vx[row] * seconds;
        y[row] += vy[row] * seconds;
        if ((age[row] += seconds) >= MEAN_LIFE) replace(all, row, --alive);
      }
      moveHero(gun, now);
      for (const end = Math.min(alive + due, x.length); alive < end; alive++) {
        const [speed, angle] = [between(BULLET.speed), Math.random() * TURN];
        x[alive] = gun.x;
        y[alive] = gun.y;
        vx[alive] = speed * Math.cos(angle);
        vy[alive] = speed * Math.sin(angle);
        age[alive] = 0;
      }
    }
    return {
      start: () => gameLoop(count, update),
      ...watchRows(
        count,
        (row) => x[row],
        () => alive,
      ),
    };
  },

  async chase(count) {
    const [x, y, heading] = [800, 600, TURN].map((range) =>
      Float32Array.from({ length: count }, () => Math.random() * range),
    );
    const player = { x: 0, y: 0 };
    function update(now: number, seconds: number): void {
      moveHero(player, now);
      const mostTurn = (CHASER.turnRate / 360) * TURN * seconds;
      for (let row = 0; row < count; row++) {
        const gap = Math.atan2(player.y - y[row], player.x - x[row]) - heading[row];
        heading[row] += Math.min(
          Math.max(gap - TURN * Math.round(gap / TURN), -mostTurn),
          mostTurn,
        );
        x[row] += Math.cos(heading[row]) * CHASER.speed * seconds;
        y[row] += Math.sin(heading[row]) * CHASER.speed * seconds;
      }
    }
    return {
      start: () => gameLoop(count, update),
      ...watchRows(
        count,
        (row) => x[row],
        () => count,
      ),
    };
  },
};
