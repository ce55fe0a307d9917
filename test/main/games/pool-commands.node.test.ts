// Seeded random calls on a pool, checked against what its rows have been promised.
import { callFunc, delay, moveBy, removeSelf, sequence, spawn } from 'tickwright';
import { createPool, emit, random, shake } from 'tickwright/game';
import { expect, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { seeded } from './frames.js';
import { aliveRows, aliveValues } from './pool-support.js';

const cases = transports.flatMap((transport, index) =>
  [false, true].map((gapless) => ({
    transport,
    gapless,
    firstSeed: 1 + 20 * index + 10 * +gapless,
  })),
);

test.each(cases)(
  'no row is lost, and none comes back ($transport, gapless: $gapless)',
  async ({ transport, gapless, firstSeed }) => {
    const runtime = manualRuntime(transport, { gapless });
    for (let seed = firstSeed; seed < firstSeed + 3; seed++) await play(runtime, seeded(seed));
  },
);

async function play(runtime, next) {
  const below = (count) => Math.floor(next() * count);
  const pick = (...choices) => choices[below(choices.length)];
  const level = runtime.scope();
  const pool = createPool(level, pick(3, 8, 40), { x: 0, y: 0, id: 0 });
  const trail = createPool(runtime, 20, { x: 0, y: 0 });
  /** The rows that the page has emitted. Each has its place here, plus 1, as its id. */
  const rows = [];
  const emitters = [];
  const ids = () => aliveValues(pool, 'id').filter(Boolean);
  const stream = emit(
    pool,
    { rate: 100, burst: 2 },
    sequence(
      moveBy(random(0.02, 0.1), { y: 5 }),
      callFunc(() => {}),
    ),
  );

  function emitRow() {
    const seconds = 0.01 + below(12) / 100;
    const move = moveBy(seconds, { x: 10 });
    const row = { calls: 0, callsDue: 1, isEndless: false, isKilled: false, isGone: false };
    const call = callFunc(() => expect([++row.calls, row.isKilled]).toEqual([1, false]));
    const [action, traits] = pick(
      [sequence(move, delay(1e4)), { callsDue: 0, isEndless: true }],
      [sequence(move, removeSelf(), delay(9)), { callsDue: 0 }],
      [sequence(move, call)],
      [sequence(spawn(move, shake(seconds, { y: 3 })), call)],
      [
        sequence(
          spawn(move, emit(pick(trail, pool), { rate: 90, duration: seconds }, delay(0.05))),
          call,
        ),
      ],
    );
    const id = rows.length + 1;
    if (pool.emit(1, { id, x: 100 * id }, action)) rows.push(Object.assign(row, traits));
  }

  function killRow() {
    const row = pick(...aliveRows(pool));
    if (row === undefined) return;
    if (pool.values.id[row]) rows[pool.values.id[row] - 1].isKilled = true;
    pool.kill(row);
  }

  function stopRows() {
    if (below(2)) return;
    for (const row of rows) row.isKilled ||= !row.calls;
    if (below(2)) level.stop();
    else runtime.stop(pool);
  }

  function check() {
    const shown = ids();
    expect([aliveRows(pool).length, new Set(shown).size]).toEqual([pool.size, shown.length]);
    for (const row of aliveRows(pool)) {
      const { id, x } = pool.values;
      if (id[row]) expect(Math.abs(x[row] - 100 * id[row] - 5)).toBeLessThan(5.01);
    }
    rows.forEach((row, index) => {
      const isShown = shown.includes(index + 1);
      if (row.isKilled || row.isGone || row.isEndless)
        expect(isShown).toBe(!row.isKilled && !row.isGone);
      row.isGone = !isShown;
    });
  }

  const resume = () => (level.resume(), runtime.resume(pool));
  const stopEmitters = () => emitters.splice(0).forEach((playback) => playback.stop());
  const calls = [
    ...Array(7).fill(emitRow),
    ...Array(3).fill(killRow),
    ...Array(7).fill(() => runtime.step(1 + below(3))),
    () => emitters.push(pick(runtime, level).run({ x: 0, y: 0 }, stream)),
    stopEmitters,
    () => (below(2) ? level.pause() : runtime.pause(pool)),
    resume,
    resume,
    () => (level.timeScale = pick(0, 0.5, 1, 3)),
    stopRows,
  ];
  for (let turn = 0; turn < 150; turn++) {
    await pick(...calls)();
    check();
  }

  stopEmitters();
  resume();
  level.timeScale = 1;
  await runtime.advance(1);
  check();
  const living = rows.filter(({ isKilled }) => !isKilled);
  expect([pool.size, trail.size]).toEqual([living.filter(({ isEndless }) => isEndless).length, 0]);
  expect(living.map((row) => row.calls)).toEqual(living.map((row) => row.callsDue));
  level.dispose();
  trail.dispose();
}
