import { assign, createRuntime, delay, fadeOut, sequence, spawn, to } from 'tickwright';
import { chase, createPool, drift, emit, random, type Pool } from 'tickwright/game';
import type { Runtime } from 'tickwright';
import type { Trial } from '../trial.js';
import { BULLET, CHASER, MEAN_LIFE, SPARK, gameLoop, moveHero, watchRows } from './rules.js';
import type { GameScenes } from './rules.js';

/** A pool has a tenth more rows than are alive on average. */
const ROOM = 1.1;

/** With `emitsInEngine`, the page only reads the bullets. That is the least that they could cost it. */
export function scenesOn(transport: 'shared' | 'message', emitsInEngine = false): GameScenes {
  async function setUp(count: number, initial: Record<string, number>): Promise<[Runtime, Pool]> {
    const runtime = createRuntime({ transport, autoApply: false });
    await runtime.ready;
    return [runtime, createPool(runtime, Math.ceil(ROOM * count), initial)];
  }

  const trialOf = (runtime: Runtime, pool: Pool, count: number, start: () => void): Trial => ({
    start,
    stats: () => runtime.stats(),
    ...watchRows(
      count,
      (row) => pool.values.x[row],
      () => pool.size,
    ),
  });

  return {
    async sparks(count) {
      const [runtime, pool] = await setUp(count, {
        x: 0,
        y: 0,
        r: 0,
        g: 0,
        b: 0,
        size: 0,
        opacity: 1,
      });
      const life = random(...SPARK.life);
      const spark = sequence(
        assign({
          r: random(0, 255),
          g: random(0, 255),
          b: random(0, 255),
          size: random(...SPARK.size),
        }),
        spawn(
          drift(life, {
            speed: random(...SPARK.speed),
            angle: random(0, 360),
            gravity: SPARK.gravity,
          }),
          to(life, { size: 0 }),
          fadeOut(life),
        ),
      );
      return trialOf(runtime, pool, count, () => {
        runtime.run({ x: 400, y: 300 }, emit(pool, { rate: count / MEAN_LIFE }, spark));
        gameLoop(count, (now) => runtime.apply(now));
      });
    },

    async bullets(count) {
      const [runtime, pool] = await setUp(count, { x: 0, y: 0 });
      const fly = drift(MEAN_LIFE, { speed: random(...BULLET.speed), angle: random(0, 360) });
      const gun = { x: 0, y: 0 };
      return trialOf(runtime, pool, count, () => {
        if (emitsInEngine) runtime.run(gun, emit(pool, { rate: count / MEAN_LIFE }, fly));
        gameLoop(count, (now, _seconds, due) => {
          runtime.apply(now);
          if (emitsInEngine) return;
          moveHero(gun, now);
          pool.emit(due, gun, fly);
        });
      });
    },

    async chase(count) {
      const [runtime, pool] = await setUp(count, { x: 0, y: 0, rotation: 0 });
      const player = { x: 0, y: 0 };
      return trialOf(runtime, pool, count, () => {
        pool.emit(
          count,
          { x: random(0, 800), y: random(0, 600), rotation: random(0, 360) },
          delay(3600),
        );
        runtime.run(pool, chase(player, CHASER));
        gameLoop(count, (now) => {
          moveHero(player, now);
          runtime.apply(now);
        });
      });
    },
  };
}
