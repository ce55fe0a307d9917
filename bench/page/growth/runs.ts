// Many runs, scopes, callbacks and readers.

import { callFunc, delay, jumpBy, moveBy, moveTo, repeat, repeatForever } from 'tickwright';
import { sequence, spawn, targeted, type Action, type Runtime } from 'tickwright';
import { MANUAL, check, listOf, points, type Shape } from './shape.js';

const drift = moveBy(1000, { x: 1000 });
const settle = (runtime: Runtime): Promise<unknown> => runtime.play(delay(0)).finished;

export const runShapes: Record<string, Shape> = {
  'start-on-one': {
    prepare: (runtime, size) => async () => {
      const [point] = points(1);
      await Promise.all(listOf(size, () => runtime.run(point, moveBy(0.05, { x: 1 })).finished));
      check('x', point.x, size);
    },
  },

  'stop-on-one': {
    async prepare(runtime, size) {
      const [point] = points(1);
      for (let count = 0; count < size; count++) runtime.run(point, drift);
      await settle(runtime);
      return async () => {
        runtime.stop(point);
        await settle(runtime);
        check('the count of runs', runtime.stats().playbacks, 0);
      };
    },
  },

  'control-on-one': {
    async prepare(runtime, size) {
      const [point] = points(1);
      const playbacks = listOf(size, () => runtime.run(point, drift));
      await settle(runtime);
      return async () => {
        runtime.pause(point);
        runtime.resume(point);
        for (const playback of playbacks) playback.speed = 2;
        for (const playback of playbacks) playback.finish();
        await Promise.all(playbacks.map(({ finished }) => finished));
        check('x', point.x, 1000 * size);
      };
    },
  },

  'under-timeline': {
    async prepare(runtime, size) {
      const targets = points(size);
      runtime.play(targeted(targets, drift));
      await settle(runtime);
      return async () => {
        runtime.run(targets, (index) => moveBy(1, { x: index })).stop();
        runtime.set(targets, { x: 5 });
        await settle(runtime);
      };
    },
  },

  revert: {
    async prepare(runtime, size) {
      const targets = points(size);
      const scopes = targets.map(() => runtime.scope());
      scopes.forEach((scope, index) => scope.run(targets[index], drift));
      await settle(runtime);
      return async () => {
        for (const scope of scopes) scope.timeScale = 2;
        for (const scope of scopes) scope.revert();
        await settle(runtime);
        check('x', targets[size - 1].x, 0);
      };
    },
  },

  'time-scale': {
    options: MANUAL,
    prepare(runtime, size) {
      const scope = runtime.scope();
      for (const point of points(100)) scope.run(point, drift);
      return async () => {
        for (let frame = 0; frame < size; frame++) {
          scope.timeScale = 1 + Math.sin(frame) / 2;
          await runtime.step();
        }
      };
    },
  },

  'waiting-callbacks': {
    async prepare(runtime, size) {
      let calls = 0;
      const lap = sequence(
        delay(0.01),
        callFunc(() => calls++),
      );
      const playback = runtime.run(points(size), repeat(lap, 20), { paused: true });
      await settle(runtime);
      return async () => {
        playback.resume();
        // The engine runs the laps in this task's time, and their callbacks wait for the page.
        await Promise.resolve();
        await new Promise((resolve) => setTimeout(resolve));
        playback.speed = 20;
        await new Promise((resolve) => setTimeout(resolve));
        playback.pause();
        playback.resume();
        await playback.finished;
        check('the count of calls', calls, 20 * size);
      };
    },
  },

  'growing-sequences': {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const targets = points(size);
      const steps: Action[] = [];
      while (steps.push(moveTo(0.001, { x: steps.length })) <= 100) {
        runtime.run(targets, sequence(...steps)).finish();
        await runtime.step(0);
      }
      check('x', targets[0].x, 99);
    },
  },

  batches: {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const batches = listOf(size, () => runtime.batch(4, { x: 0 }));
      for (const batch of batches) runtime.run(batch, drift);
      await runtime.step(2);
      for (const batch of batches) runtime.stop(batch);
      for (const batch of batches) batch.dispose();
      await runtime.step();
    },
  },

  'unread-share': {
    options: MANUAL,
    async prepare(runtime, size) {
      const batch = runtime.batch(size, { x: 0, y: 0 });
      batch.share();
      const hop = jumpBy(0.1, { x: 1 }, 1, 1);
      runtime.run(batch, (index) => spawn(hop, moveBy(0.1, { x: index })));
      await runtime.advance(1);
      runtime.run(batch.at(0), repeatForever(drift));
      return async () => {
        for (let step = 0; step < 200; step++) await runtime.step();
      };
    },
  },
};
