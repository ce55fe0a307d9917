import { callFunc, delay, from, moveBy, repeatForever, sequence, tween } from 'tickwright';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, stall, testRuntime, transports, until } from '../../support/runtimes.js';

const drift = repeatForever(moveBy(1, { x: 64 }));

/** Starts one drifting node in each scope, and returns a reader of their positions. */
function driftIn(...scopes) {
  const nodes = scopes.map(() => ({ x: 0 }));
  scopes.forEach((scope, index) => scope.run(nodes[index], drift));
  return () => nodes.map(({ x }) => x);
}

describe.each(transports)('on the %s transport', (transport) => {
  test('time scales multiply down nested scopes', async () => {
    const runtime = manualRuntime(transport);
    const [game, menu] = [runtime.scope(), runtime.scope()];
    const boss = game.scope();
    game.timeScale = 0.5;
    boss.timeScale = 0.25;
    const positions = driftIn(menu, game, boss);
    await runtime.advance(1);
    expect(positions()).toEqual([64, 32, 8]);
    runtime.timeScale = 2;
    await runtime.step(64);
    expect(positions()).toEqual([192, 96, 24]);
    expect([game.timeScale, boss.timeScale]).toEqual([0.5, 0.25]);
  });

  test('a time scale of 0 holds a scope without ending it', async () => {
    const runtime = manualRuntime(transport);
    const game = runtime.scope();
    const positions = driftIn(runtime, game);
    await runtime.advance(0.5);
    game.timeScale = 0;
    await runtime.advance(1);
    game.timeScale = 1;
    await runtime.advance(0.5);
    expect(positions()).toEqual([128, 64]);
  });

  test('a paused game holds nested scopes, batches and later runs while its menu goes on', async () => {
    const runtime = manualRuntime(transport);
    const [game, menu] = [runtime.scope(), runtime.scope()];
    const positions = driftIn(menu, game, game.scope());
    const sparks = runtime.batch(2, { x: 0 });
    game.run(sparks, drift);
    await runtime.advance(0.5);
    game.pause();
    const later = driftIn(game, game.scope());
    await runtime.advance(1);
    expect([...positions(), ...later(), ...sparks.values.x]).toEqual([96, 32, 32, 0, 0, 32, 32]);
    game.resume();
    await runtime.advance(0.5);
    expect([...positions(), ...later(), ...sparks.values.x]).toEqual([128, 64, 64, 32, 32, 64, 64]);
  });

  test('each level keeps its own pause', async () => {
    const runtime = manualRuntime(transport);
    const game = runtime.scope();
    const boss = game.scope();
    const positions = driftIn(game, boss);
    await runtime.advance(0.25);
    boss.pause();
    game.pause();
    game.resume();
    await runtime.advance(0.25);
    expect(positions()).toEqual([32, 16]);
    game.pause();
    boss.resume();
    await runtime.advance(0.25);
    expect(positions()).toEqual([32, 16]);
  });

  test('timers follow their scope’s time', async () => {
    const runtime = manualRuntime(transport);
    const game = runtime.scope();
    const [inGame, outside] = [vi.fn(), vi.fn()];
    game.timeScale = 0.5;
    game.scope().schedule(inGame, { interval: 0.25 });
    runtime.schedule(outside, { interval: 0.25 });
    const counts = () => [inGame.mock.calls.length, outside.mock.calls.length];
    await runtime.advance(1.125);
    expect(counts()).toEqual([2, 4]);
    game.pause();
    await runtime.advance(1);
    expect(counts()).toEqual([2, 8]);
  });

  test('runs of two scopes share a target, each on its own time', async () => {
    const runtime = manualRuntime(transport);
    const [slow, held] = [runtime.scope(), runtime.scope()];
    const node = { x: 0 };
    slow.timeScale = 0.5;
    slow.run(node, drift);
    held.run(node, drift);
    await runtime.advance(1);
    expect(node.x).toBe(96);
    held.pause();
    await runtime.advance(1);
    expect(node.x).toBe(128);
  });

  test('stop and playbacks reach nested scopes, and no further', async () => {
    const runtime = manualRuntime(transport);
    const [game, menu] = [runtime.scope(), runtime.scope()];
    const node = { x: 0 };
    const late = vi.fn();
    const own = game.run(node, sequence(delay(1), callFunc(late)));
    const nested = game.scope().run(node, drift);
    const outside = menu.run(node, drift);
    game.scope().schedule(late, { interval: 1 });
    expect(game.playbacks().map((playback) => [own, nested].indexOf(playback))).toEqual([0, 1]);
    expect(runtime.playbacks()).toHaveLength(3);
    await runtime.advance(0.5);
    game.stop();
    await runtime.advance(1);
    expect([own.state, nested.state, outside.state]).toEqual(['stopped', 'stopped', 'running']);
    expect(node.x).toBe(128);
    expect(late).not.toHaveBeenCalled();
  });

  test('a parent can animate a scope’s time scale', async () => {
    const runtime = manualRuntime(transport);
    const game = runtime.scope();
    const positions = driftIn(game);
    runtime.run(game, tween(1, 'timeScale', 1, 0));
    for (let tick = 0; tick < 80; tick++) await runtime.step();
    expect(game.timeScale).toBe(0);
    // Each tick runs at the scale that the tick before it wrote: 64/64 + 63/64 + ... + 1/64.
    expect(positions()).toEqual([32.5]);
  });

  test.each([-1, NaN, Infinity, '2'])('a time scale of %s is refused', (value) => {
    const game = manualRuntime(transport).scope();
    expect(() => (game.timeScale = value)).toThrow(/timeScale/);
    expect(game.timeScale).toBe(1);
  });

  test('a menu opened in the task that pauses the game comes in', async () => {
    const runtime = testRuntime({ transport, autoApply: false });
    const game = runtime.scope();
    const positions = driftIn(game);
    await until(() => runtime.apply() && positions()[0] > 6);
    // The engine runs ahead of the screen, so the pause has a way to go back.
    stall(40);
    const [panel, ...rows] = [{ opacity: 1 }, { opacity: 1 }, { opacity: 1 }];
    game.pause();
    const opening = [
      runtime.run(panel, from(0.25, { opacity: 0 })),
      runtime.run(rows, from(0.25, { opacity: 0 }), { stagger: 0.05 }),
    ];
    await Promise.all(opening.map(({ finished }) => finished));
    expect([panel, ...rows].map(({ opacity }) => opacity)).toEqual([1, 1, 1]);
  });

  test('on the real clock, pause holds what is shown and resume goes on from it', async () => {
    const runtime = testRuntime({ transport });
    const game = runtime.scope();
    const positions = driftIn(game.scope(), runtime);
    await until(() => positions()[0] > 3);
    stall(100);
    game.pause();
    const [held, menu] = positions();
    await until(() => {
      expect(positions()[0]).toBeCloseTo(held, 6);
      return positions()[1] > menu + 32;
    });
    game.resume();
    await until(() => positions()[0] > held + 1);
    expect(positions()[1] - positions()[0]).toBeGreaterThan(24);
  });
});
