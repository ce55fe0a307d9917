// What users hold shows only its public members, and works behind a Proxy.
import { attachBatch, callFunc, moveBy, perRow, sequence, targeted } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { reactive, ref } from 'vue';
import { manualRuntime, transports } from '../support/runtimes.js';

const slide = moveBy(1, { x: 100 });

const SCOPE =
  'timeScale run play set get velocity schedule stop pause resume playbacks scope signal dispose';
const MEMBERS = {
  runtime: `${SCOPE} ready transport batch apply step advance stats`,
  scope: `${SCOPE} revert`,
  playback:
    'ready finished state route routeReason duration time speed pause resume stop finish seek',
  timer: 'stop pause resume',
  batch: 'count values at set share dispose',
  row: 'batch index',
};

/** Every name that can be found on an object, inherited or not enumerable too. */
function namesOn(object: object): string[] {
  if (object === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(object).filter((name) => name !== 'constructor');
  return [...own, ...namesOn(Object.getPrototypeOf(object))];
}

test.each(Object.entries(MEMBERS))('a %s shows only its public members', async (kind, members) => {
  const runtime = manualRuntime('inline');
  const batch = runtime.batch(2, { x: 0 });
  const held = {
    runtime,
    scope: runtime.scope(),
    playback: runtime.run({ x: 0 }, slide),
    timer: runtime.schedule(() => {}),
    batch,
    row: batch.at(1),
  }[kind]!;
  await runtime.step(2);
  expect(namesOn(held).toSorted()).toEqual(members.split(' ').toSorted());
  const stored = Object.keys(JSON.parse(JSON.stringify(held)));
  expect(members.split(' ')).toEqual(expect.arrayContaining(stored));
});

/** Wraps every plain object and class instance that is read through it, as reactive libraries do. */
function deepProxy<T extends object>(object: T): T {
  return new Proxy(object, {
    get(target, key, receiver) {
      const value: unknown = Reflect.get(target, key, receiver);
      const isPlain = Object.prototype.toString.call(value) === '[object Object]';
      return isPlain ? deepProxy(value as object) : value;
    },
  });
}

const WRAPPERS: [string, <T extends object>(object: T) => T][] = [
  ["Vue's ref", (object) => ref(object).value],
  ['a Proxy with no traps', (object) => new Proxy(object, {})],
  ['a deep Proxy', deepProxy],
];

describe.each(transports)('%s', (transport) => {
  test.each(WRAPPERS)('a runtime, scope and playback work behind %s', async (_, wrap) => {
    const runtime = wrap(manualRuntime(transport));
    const scope = wrap(runtime.scope());
    const node = { x: 0 };
    const playback = wrap(scope.run(node, slide, { tag: 'slide' }));
    await runtime.advance(0.25);
    expect([node.x, playback.time, playback.duration, playback.route]).toEqual([
      25,
      0.25,
      1,
      'stream',
    ]);
    playback.pause();
    expect([playback.state, runtime.transport]).toEqual(['paused', transport]);
    playback.resume();
    playback.speed = 2;
    scope.timeScale = 0.5;
    playback.seek(0.5);
    await runtime.advance(0.25);
    expect([node.x, playback.speed, scope.timeScale]).toEqual([75, 2, 0.5]);
    playback.finish();
    await runtime.step();
    expect([await playback.finished, node.x]).toEqual(['finished', 100]);
    scope.revert();
    expect(node.x).toBe(0);
    const later = wrap(runtime.run(node, slide));
    later.stop();
    expect(later.state).toBe('stopped');
  });

  test.each(WRAPPERS)('a batch and its rows work behind %s', async (_, wrap) => {
    const runtime = wrap(manualRuntime(transport));
    const bare = runtime.batch(3, { x: 0, y: 0 });
    const batch = wrap(bare);
    const row = wrap(batch.at(1));
    expect(batch.at(1)).toBe(bare.at(1));
    batch.set({ x: 1 });
    runtime.set(batch, { y: 2 });
    const scope = runtime.scope();
    const called: object[] = [];
    scope.run(batch, slide);
    scope.run(
      row,
      sequence(
        moveBy(0.5, { y: 10 }),
        callFunc((target) => called.push(target)),
      ),
    );
    scope.play(targeted(wrap(batch.at(2)), moveBy(0.5, { y: 20 })));
    await runtime.advance(0.5);
    expect([[...bare.values.y], runtime.get(row, 'x')]).toEqual([[2, 12, 22], 51]);
    expect(called.map((target) => target === bare.at(1))).toEqual([true]);

    // A pause and a resume are about the same target, whichever way it is held.
    runtime.pause(row);
    await runtime.advance(0.25);
    runtime.resume(bare.at(1));
    runtime.pause(batch);
    await runtime.advance(0.25);
    expect([...bare.values.x]).toEqual([76, 51, 76]);
    runtime.resume(bare);
    await runtime.advance(1);
    expect([...bare.values.x]).toEqual([101, 101, 101]);

    scope.revert();
    expect([[...bare.values.x], [...bare.values.y]]).toEqual([
      [1, 1, 1],
      [2, 2, 2],
    ]);
    const last = runtime.run(batch, slide);
    batch.dispose();
    expect(last.state).toBe('stopped');
  });

  test("perRow and what share() returns can be kept in Vue's state", async () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: 0 });
    const state = reactive({ goals: perRow(new Float32Array([3, 4])), shared: batch.share() });
    const view = attachBatch(structuredClone(state.shared, { transfer: state.shared.transfer }));
    runtime.run(batch, moveBy(0.5, { x: state.goals }));
    await runtime.advance(0.5);
    expect([[...batch.values.x], view.count]).toEqual([[3, 4], 2]);
    view.dispose();
  });
});
