import { callFunc, delay, moveBy, removeSelf, rotateBy, sequence, spawn, to } from 'tickwright';
import type { Adapter } from 'tickwright';
import { expect } from 'vitest';
import { manualSuite } from '../support/suite.js';

class Dial {
  turns = 0.25;
  level = 0;
  writes = 0;
  removed = 0;
  destroyed = false;
}

const dialAdapter: Adapter<Dial> = {
  matches: (target) => target instanceof Dial,
  read: (dial, channel) => ({ rotation: dial.turns * 360, volume: dial.level })[channel],
  write(dial, values, changed) {
    if (dial.destroyed) throw new Error('A destroyed dial was written');
    dial.writes++;
    if (changed.rotation) dial.turns = values.rotation / 360;
    if (changed.others.includes('volume')) dial.level = values['volume']!;
  },
  remove: (dial) => dial.removed++,
  destroyed: (dial) => dial.destroyed,
};
const shadowed: Adapter = { ...dialAdapter, read: () => undefined };

const manual = manualSuite({ adapters: [dialAdapter, shadowed] });

manual('the first adapter that matches reads, and writes once a frame', async (runtime) => {
  const dial = new Dial();
  runtime.run(dial, rotateBy(1, 360));
  runtime.run<object, string>(dial, to(1, { volume: 8 }));
  await runtime.advance(0.5);
  expect([dial.turns, dial.level, runtime.get(dial, 'rotation')]).toEqual([0.75, 4, 270]);
  dial.writes = 0;
  await runtime.step();
  expect(dial.writes).toBe(1);
});

manual('an adapter is not asked to write what did not change', async (runtime) => {
  const dial = new Dial();
  runtime.run(dial, sequence(rotateBy(0.25, 90), delay(1)));
  await runtime.advance(0.5);
  dial.writes = 0;
  await runtime.advance(0.25);
  expect(dial.writes).toBe(0);
});

manual('set goes through the adapter at once', (runtime) => {
  const dial = new Dial();
  runtime.set(dial, { rotation: 180, volume: 3 });
  expect(dial).toMatchObject({ turns: 0.5, level: 3, writes: 1 });
});

manual('a channel that the adapter lacks is refused by name', (runtime) => {
  expect(() => runtime.run<object, string>(new Dial(), to(1, { bass: 1 }))).toThrow(/bass/);
});

manual("removeSelf removes the target once, and ends the target's other runs", async (runtime) => {
  const dial = new Dial();
  const other = runtime.run(dial, rotateBy(1, 360));
  const leave = runtime.run(dial, sequence(delay(0.25), removeSelf()));
  await runtime.advance(0.5);
  expect([dial.removed, leave.state, other.state]).toEqual([1, 'finished', 'stopped']);
});

manual('a destroyed target is not written, and only its runs stop', async (runtime) => {
  const [dead, alive] = [new Dial(), new Dial()];
  const called: object[] = [];
  const action = sequence(
    rotateBy(1, 360),
    callFunc((dial) => called.push(dial)),
  );
  const [own, shared] = [runtime.run(dead, action), runtime.run([dead, alive], action)];
  await runtime.advance(0.5);
  dead.destroyed = true;
  await runtime.advance(0.5);
  expect([own.state, shared.state, alive.turns]).toEqual(['stopped', 'finished', 1.25]);
  expect(called).toEqual([alive]);
});

for (const key of ['x', 'hp']) {
  manual(
    `a setter of ${key} that throws is reported once; the rest go on`,
    async (runtime, errors) => {
      const broken = Object.defineProperty({ x: 0, hp: 0 }, key, {
        get: () => 0,
        set() {
          throw new Error('from a setter');
        },
      });
      const nodes = [{ x: 0, hp: 0 }, broken, { x: 0, hp: 0 }];
      const runs = nodes.map((node) =>
        runtime.run(node, spawn(moveBy(1, { x: 8 }), to(1, { hp: 8 }))),
      );
      for (let i = 0; i < 4; i++) await runtime.advance(0.25);
      expect([nodes[0], nodes[2]]).toEqual([
        { x: 8, hp: 8 },
        { x: 8, hp: 8 },
      ]);
      expect(runs.map(({ state }) => state)).toEqual(['finished', 'stopped', 'finished']);
      expect(errors.splice(0).map(({ message }) => message)).toEqual([
        expect.stringContaining('from a setter'),
      ]);
    },
  );
}
