import { by, callFunc, delay, ease, fadeTo, from, moveBy, moveTo, place, repeat } from 'tickwright';
import { rotateBy, rotateTo, scaleBy, scaleTo, sequence, spawn, tintBy, to } from 'tickwright';
import { describe, expect } from 'vitest';
import { manualSuite, near, testMotions, watched } from '../support/suite.js';

const manual = manualSuite();

describe('time', () => {
  manual('the first tick takes no time, and each later one 1 / tickRate', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, moveBy(3 / 64, { x: 3 }));
    const seen: unknown[] = [];
    for (let i = 0; i < 5; i++) {
      await runtime.step();
      seen.push([node.x, playback.time * 64, playback.state]);
    }
    expect(seen).toEqual([
      [0, 0, 'running'],
      [1, 1, 'running'],
      [2, 2, 'running'],
      [3, 3, 'finished'],
      [3, 3, 'finished'],
    ]);
  });

  manual('timeScale multiplies a tick, down nested scopes', async (runtime) => {
    const [outer, inner] = [{ x: 0 }, { x: 0 }];
    const scope = runtime.scope().scope();
    runtime.run(outer, moveBy(10, { x: 100 }));
    scope.run(inner, moveBy(10, { x: 100 }));
    runtime.timeScale = 2;
    scope.timeScale = 0.25;
    await runtime.step(65);
    expect([outer.x, inner.x]).toEqual([20, 5]);
  });

  manual('at timeScale 0 time holds but instants run', async (runtime) => {
    const node = { x: 0, y: 0 };
    runtime.timeScale = 0;
    runtime.run(node, sequence(place({ y: 4 }), moveBy(1, { x: 100 })));
    await runtime.step(10);
    expect(node).toEqual({ x: 0, y: 4 });
  });
});

describe('steps', () => {
  // prettier-ignore
  testMotions(manual, [
    ['a step reads its start when its turn comes', () => sequence(moveBy(0.5, { x: 40 }), moveTo(0.5, { x: 100 })), { x: 0 }, [[0.75, { x: 70 }]]],
    ['left-over time carries into the next child', () => sequence(delay(0.01), delay(0.001), moveBy(1, { x: 1000 })), { x: 0 }, [[1 / 64, { x: 4.625 }]]],
    ['left-over time carries into the next lap', () => repeat(moveBy(0.01, { x: 10 }), 50), { x: 0 }, [[0.25, { x: 250 }]]],
    ['opacity and colour are clamped', () => spawn(by(1, { opacity: 2 }), tintBy(1, { r: 400, g: -400 })), { opacity: 0.5, r: 100, g: 100 }, [[0.5, { opacity: 1, r: 255, g: 0 }]]],
    ['only on output, so a sum comes back', () => sequence(tintBy(1, { r: 400 }), tintBy(1, { r: -400 })), { r: 100 }, [[1, { r: 255 }], [2, { r: 100 }]]],
    ['known channels that an object lacks start from their defaults', () => spawn(moveBy(1, { x: 10 }), scaleBy(1, { x: 3 }), fadeTo(1, 0)), {}, [[0.5, { x: 5, scaleX: 2, opacity: 0.5 }]]],
  ]);

  manual('a step alone on its channel ends exactly on its end value', async (runtime) => {
    const node = { x: 1e6 / 3, y: 0.1, opacity: 0.7, scaleX: 0.3, rotation: 350, hp: 1e9 };
    const steps = [
      moveTo(0.13, { x: 0.1 }),
      moveBy(0.13, { y: 0.2 }),
      fadeTo(0.07, 0.1),
      scaleTo(0.11, { x: 1.1 }),
      rotateTo(0.1, 10),
      to(0.1, { hp: 1e-3 }),
    ];
    runtime.run(node, spawn(...steps.map((step) => ease(step, 'sineIn'))));
    await runtime.advance(0.25);
    expect({ ...node, rotation: node.rotation % 360 }).toEqual({
      x: 0.1,
      y: 0.1 + 0.2,
      opacity: 0.1,
      scaleX: 1.1,
      rotation: 10,
      hp: 1e-3,
    });
  });
});

describe('overlap', () => {
  // prettier-ignore
  testMotions(manual, [
    ['By steps add up', () => spawn(rotateBy(1, 10), rotateBy(2, 100), by(1, { rotation: 1 })), { rotation: 0 }, [[1, { rotation: 61 }], [2, { rotation: 111 }]]],
    ['scaleBy factors multiply', () => spawn(scaleBy(1, 2), scaleBy(1, 3)), { scaleX: 2 }, [[0.5, { scaleX: 6 }], [1, { scaleX: 12 }]]],
    ['a By step adds on top of a To step', () => spawn(moveTo(1, { x: 100 }), moveBy(1, { x: 10 })), { x: 0 }, [[0.5, { x: 55 }], [1, { x: 110 }]]],
    ['a By step carries on from a place', () => spawn(moveBy(1, { x: 100 }), sequence(delay(0.5), place({ x: 1000 }))), { x: 0 }, [[1, { x: 1050 }]]],
  ]);

  manual('an older To step loses the channel but keeps its timing and calls', async (runtime) => {
    const node = { x: 0, y: 0 };
    let calls = 0;
    const action = sequence(
      moveTo(2, { x: 200, y: 200 }),
      callFunc(() => calls++),
    );
    const older = runtime.run(node, action);
    await runtime.advance(0.5);
    runtime.run(node, moveTo(0.5, { x: -50 }));
    await runtime.advance(1);
    expect([node, older.state, calls]).toEqual([{ x: -50, y: 150 }, 'running', 0]);
    await runtime.advance(0.5);
    expect([node, older.state, calls]).toEqual([{ x: -50, y: 200 }, 'finished', 1]);
  });

  manual('each lap takes the channel anew', async (runtime) => {
    const node = { x: 0 };
    runtime.run(node, repeat(moveTo(1, { x: 100 }), 2));
    await runtime.advance(0.5);
    runtime.set(node, { x: -100 });
    await runtime.advance(0.25);
    expect(node.x).toBe(-100);
    await runtime.advance(0.75);
    expect(node.x).toBe(0);
  });
});

describe('whose value', () => {
  manual('channels that the action does not name are never written', async (runtime) => {
    const node = Object.assign(watched(3), { y: 0, scaleX: 1, scaleY: 1 });
    runtime.run(node, spawn(moveTo(1, { y: 5 }), scaleTo(1, 2)));
    await runtime.advance(1);
    expect(node).toMatchObject({ writes: [], y: 5, scaleX: 2, scaleY: 2 });
    expect(node).not.toHaveProperty('scaleZ');
  });

  manual('run reads its channels at once, and holds them until it ends', async (runtime) => {
    const node = { x: 10 };
    runtime.run(node, moveBy(1, { x: 10 }));
    node.x = 500;
    await runtime.advance(0.5);
    expect([node.x, runtime.get(node, 'x')]).toEqual([15, 15]);
  });

  manual("a channel is the user's again once its run ends, while others run", async (runtime) => {
    const node = { x: 0, y: 0 };
    runtime.run(node, moveBy(10, { y: 10 }));
    runtime.run(node, moveBy(0.25, { x: 10 }));
    await runtime.advance(0.5);
    node.x = 500;
    await runtime.advance(0.5);
    expect([node.x, runtime.get(node, 'x')]).toEqual([500, 500]);
    runtime.run(node, moveBy(0.25, { x: 1 }));
    await runtime.advance(0.25);
    expect(node.x).toBe(501);
  });

  manual('a leading from shows before run returns, whatever the stagger', async (runtime) => {
    const nodes = [{ x: 10 }, { x: 20 }];
    const enter = sequence(ease(from(1, { x: -10 }), 'quadIn'), delay(0.1));
    runtime.run(nodes, enter, { stagger: 1 });
    expect(nodes).toEqual([{ x: -10 }, { x: -10 }]);
    await runtime.advance(0.5);
    expect(nodes).toEqual([near({ x: -5 }), { x: -10 }]);
    await runtime.advance(2);
    expect(nodes).toEqual([{ x: 10 }, { x: 20 }]);
  });
});
