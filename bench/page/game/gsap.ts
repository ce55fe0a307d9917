// Objects are used again, as a game would. A spark's fall is by Physics2DPlugin. GSAP has no homing, and `quickTo`
// is what its docs advise for following something that moves.
import { gsap } from 'gsap';
import { Physics2DPlugin } from 'gsap/Physics2DPlugin';
import type { Trial } from '../trial.js';
import { BULLET, MEAN_LIFE, SPARK, between, gameLoop, moveHero, watchRows } from './rules.js';
import type { GameScenes } from './rules.js';

gsap.registerPlugin(Physics2DPlugin);

const makeRow = () => ({ x: 0.5, y: 0.5, r: 0.5, g: 0.5, b: 0.5, size: 0.5, opacity: 0.5 });
type Row = ReturnType<typeof makeRow>;

function emitting(
  count: number,
  launch: (row: Row, now: number, onComplete: () => void) => void,
): Trial {
  const rows = Array.from({ length: Math.ceil(1.1 * count) }, makeRow);
  const free = rows.toReversed();
  const start = (): void =>
    gameLoop(count, (now, _seconds, due) => {
      for (const row of due ? free.splice(-due) : []) launch(row, now, () => void free.push(row));
    });
  return {
    start,
    ...watchRows(
      count,
      (row) => rows[row].x,
      () => rows.length - free.length,
    ),
  };
}

export const scenes: GameScenes = {
  sparks: async (count) =>
    emitting(count, (row, _now, onComplete) => {
      const [r, g, b] = [0, 0, 0].map(() => 255 * Math.random());
      Object.assign(row, { x: 400, y: 300, r, g, b, size: between(SPARK.size), opacity: 1 });
      const physics2D = {
        velocity: between(SPARK.speed),
        angle: 360 * Math.random(),
        gravity: SPARK.gravity,
      };
      gsap.to(row, {
        duration: between(SPARK.life),
        physics2D,
        size: 0,
        opacity: 0,
        ease: 'none',
        onComplete,
      });
    }),

  bullets: async (count) =>
    emitting(count, (row, now, onComplete) => {
      moveHero(row, now);
      const [way, angle] = [between(BULLET.speed) * MEAN_LIFE, 2 * Math.PI * Math.random()];
      const [x, y] = [row.x + way * Math.cos(angle), row.y + way * Math.sin(angle)];
      gsap.to(row, { duration: MEAN_LIFE, x, y, ease: 'none', onComplete });
    }),

  async chase(count) {
    const rows = Array.from({ length: count }, () => ({
      x: 800 * Math.random(),
      y: 600 * Math.random(),
    }));
    const player = { x: 0, y: 0 };
    function start(): void {
      const [toX, toY] = ['x', 'y'].map((key) =>
        rows.map((row) => gsap.quickTo(row, key, { duration: 2 })),
      );
      gameLoop(count, (now) => {
        moveHero(player, now);
        for (let row = 0; row < count; row++) {
          toX[row](player.x);
          toY[row](player.y);
        }
      });
    }
    return {
      start,
      ...watchRows(
        count,
        (row) => rows[row].x,
        () => count,
      ),
    };
  },
};
