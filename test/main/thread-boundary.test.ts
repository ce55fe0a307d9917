import { blink, callFunc, delay, moveBy, moveTo, repeat, repeatForever } from 'tickwright';
import { place, sequence, targeted, toggleVisibility } from 'tickwright';
import type { Action, Playback, Runtime, Scope } from 'tickwright';
import { describe, expect } from 'vitest';
import { stall, until } from '../support/runtimes.js';
import { microtasks, pass, suite, watched } from '../support/suite.js';

const live = suite({ tickRate: 120 });

/** Long enough that no load on the machine lets it end. `x` is 1000 times the time. */
const glide = moveBy(1000, { x: 1e6 });

/** Returns with the node moving, and the engine several ticks ahead of what is shown. */
async function inFlight(node: { x: number }): Promise<void> {
  const start = node.x;
  await until(() => node.x !== start);
  stall(50);
}

/** Returns with a short run over in the worker, and none of it delivered. */
async function endedUnseen(runtime: Runtime, node: object, action: Action): Promise<Playback> {
  const playback = runtime.run(node, action);
  await microtasks();
  stall(100);
  return playback;
}

describe('stop', () => {
  const ways: Record<string, (runtime: Runtime, playback: Playback, node: object) => void> = {
    playback: (_, playback) => playback.stop(),
    target: (runtime, _, node) => runtime.stop(node),
    tag: (runtime, _, node) => runtime.stop(node, 'tag'),
    everything: (runtime) => runtime.stop(),
  };
  for (const [way, stop] of Object.entries(ways)) {
    live(`by ${way} keeps the value shown and fires nothing more`, async (runtime) => {
      const node = watched();
      let calls = 0;
      const lap = sequence(
        moveBy(0.01, { x: 10 }),
        callFunc(() => calls++),
      );
      const playback = runtime.run(node, repeatForever(lap), { tag: 'tag' });
      await inFlight(node);
      const before = { x: node.x, calls };
      node.writes.length = 0;
      stop(runtime, playback, node);
      expect(playback.state).toBe('stopped');
      await pass(runtime);
      expect({ x: node.x, calls }).toEqual(before);
      expect(node.writes.filter((x) => x !== before.x)).toEqual([]);
      expect(await playback.finished).toBe('stopped');
    });
  }

  live('then run starts from the value shown', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, glide);
    await inFlight(node);
    const shown = node.x;
    playback.stop();
    await runtime.run(node, moveBy(0.03, { x: 1 })).finished;
    expect(node.x).toBe(shown + 1);
  });

  live('of one stacked run costs the other nothing', async (runtime) => {
    const node = { x: 0 };
    const stopped = runtime.run(node, glide);
    const other = runtime.run(node, moveBy(1000, { x: 5e5 }));
    await inFlight(node);
    const share = (node.x * 2) / 3;
    stopped.stop();
    await pass(runtime);
    other.finish();
    await other.finished;
    expect(node.x).toBeCloseTo(share + 5e5, 3);
  });

  live('of one channel leaves the others moving', async (runtime) => {
    const node = { x: 0, y: 0 };
    const stopped = runtime.run(node, glide);
    const other = runtime.run(node, moveBy(0.2, { y: 7 }));
    await inFlight(node);
    const { x } = node;
    stopped.stop();
    await other.finished;
    expect(node).toEqual({ x, y: 7 });
  });

  live('of one target takes only it out of a shared run', async (runtime) => {
    const [gone, kept] = [{ x: 0 }, { x: 0 }];
    const called: object[] = [];
    const action = sequence(
      glide,
      callFunc((target) => called.push(target)),
    );
    const playback = runtime.run([gone, kept], action);
    await inFlight(gone);
    const { x } = gone;
    runtime.stop(gone);
    expect([runtime.playbacks(gone).length, runtime.playbacks(kept).length]).toEqual([0, 1]);
    await until(() => kept.x > x);
    playback.finish();
    expect(await playback.finished).toBe('finished');
    expect([gone.x, kept.x, called]).toEqual([x, 1e6, [kept]]);
  });

  live('of a blink restores visibility', async (runtime) => {
    const node = { visible: true };
    const playback = runtime.run(node, blink(1000, 1));
    await until(() => !node.visible);
    stall(50);
    playback.stop();
    await pass(runtime);
    expect(node.visible).toBe(true);
  });

  live('leaves a slot whose old frames never reach its next target', async (runtime) => {
    const [first, next] = [{ x: 0 }, watched(-5)];
    runtime.run(first, glide);
    await inFlight(first);
    runtime.stop(first);
    await runtime.run(next, moveBy(0.05, { x: -5 })).finished;
    expect(next.writes.filter((x) => x > -5)).toEqual([]);
    expect(next.x).toBe(-10);
  });
});

describe('set', () => {
  live('writes at once, and takes the channel from a To step', async (runtime) => {
    const node = Object.assign(watched(), { y: 0 });
    runtime.run(node, moveTo(1000, { x: 1e6, y: 1e6 }));
    await inFlight(node);
    const { y } = node;
    node.writes.length = 0;
    runtime.set(node, { x: -7 });
    expect([node.x, runtime.get(node, 'x')]).toEqual([-7, -7]);
    await until(() => node.y > y + 150);
    expect(new Set(node.writes)).toEqual(new Set([-7]));
  });

  live('lets a By step carry on from the new value, with nothing lost', async (runtime) => {
    const node = watched();
    const playback = runtime.run(node, glide);
    await inFlight(node);
    const shown = node.x;
    node.writes.length = 0;
    runtime.set(node, { x: -1e7 });
    await until(() => node.x > -1e7);
    playback.finish();
    await playback.finished;
    expect(node.writes.filter((x) => x > -9e6)).toEqual([]);
    expect(node.x).toBeCloseTo(-1e7 + 1e6 - shown, 3);
  });
});

describe('pause', () => {
  type Control = (verb: 'pause' | 'resume', runtime: Scope, run: Playback, node: object) => void;
  const ways: Record<string, Control> = {
    playback: (verb, _, playback) => playback[verb](),
    target: (verb, runtime, _, node) => runtime[verb](node),
    scope: (verb, runtime) => runtime[verb](),
  };
  for (const [way, control] of Object.entries(ways)) {
    live(`by ${way} holds the time shown; calls wait; no distance is lost`, async (runtime) => {
      const scope = runtime.scope();
      const node = watched();
      let calls = 0;
      const lap = sequence(
        moveBy(0.01, { x: 10 }),
        callFunc(() => calls++),
      );
      const playback = scope.run(node, repeat(lap, 20));
      await inFlight(node);
      const before = { x: node.x, calls };
      node.writes.length = 0;
      control('pause', scope, playback, node);
      await pass(runtime);
      expect(calls).toBe(before.calls);
      for (const x of [...node.writes, playback.time * 1000]) expect(x).toBeCloseTo(before.x, 3);
      control('resume', scope, playback, node);
      await playback.finished;
      expect({ x: node.x, calls }).toEqual({ x: 200, calls: 20 });
      expect(Math.min(...node.writes)).toBeGreaterThan(before.x - 1e-3);
    });
  }

  live('goes back across the laps of an endless run', async (runtime) => {
    const node = { x: 0 };
    let laps = 0;
    const lap = sequence(
      moveBy(0.01, { x: 10 }),
      callFunc(() => laps++),
    );
    const playback = runtime.run(node, repeatForever(lap));
    for (let round = 0; round < 3; round++) {
      const start = node.x;
      // On a starved machine values may come before the calls that go with them, which a pause would hold back.
      await until(() => node.x !== start && laps >= Math.floor(node.x / 10) - 1);
      stall(50);
      const { x } = node;
      playback.pause();
      await pass(runtime, 0.03);
      expect(node.x).toBeCloseTo(x, 3);
      expect(playback.time * 1000).toBeCloseTo(x, 3);
      // A tick is shorter than a lap, so at most one call can be waiting or ahead of the frame.
      expect(Math.abs(laps - Math.floor(x / 10))).toBeLessThanOrEqual(1);
      playback.resume();
    }
  });

  live('of one stacked run costs neither anything', async (runtime) => {
    const node = { x: 0 };
    const paused = runtime.run(node, moveBy(0.2, { x: 100 }));
    const other = runtime.run(node, moveBy(0.2, { x: 1 }));
    await inFlight(node);
    paused.pause();
    await other.finished;
    expect(node.x).toBeCloseTo(paused.time * 500 + 1, 6);
    paused.resume();
    await paused.finished;
    expect(node.x).toBeCloseTo(101, 9);
  });

  live('of one target of a shared run lets the others go on', async (runtime) => {
    const [held, free] = [{ x: 0 }, { x: 0 }];
    const playback = runtime.run([held, free], moveBy(0.2, { x: 100 }));
    await inFlight(held);
    const { x } = held;
    runtime.pause(held);
    await until(() => free.x === 100);
    expect(held.x).toBeCloseTo(x, 3);
    runtime.resume(held);
    await playback.finished;
    expect(held.x).toBe(100);
  });
});

describe('seek', () => {
  live('shows nothing between the old time and the new', async (runtime) => {
    const node = watched();
    const playback = runtime.run(node, glide);
    await inFlight(node);
    node.writes.length = 0;
    playback.seek(500);
    await until(() => node.x > 5e5);
    expect(node.writes.filter((x) => x < 5e5)).toEqual([]);
  });

  live('drops callbacks computed before it', async (runtime) => {
    let calls = 0;
    const action = sequence(
      delay(0.01),
      callFunc(() => calls++),
      glide,
    );
    const playback = await endedUnseen(runtime, { x: 0 }, action);
    playback.seek(500);
    await pass(runtime);
    expect(calls).toBe(0);
  });
});

describe('a call made before an ending is delivered wins', () => {
  const short = (onEnd: () => unknown) => sequence(moveTo(0.03, { x: 100 }), callFunc(onEnd));

  live('stop', async (runtime) => {
    const node = { x: 0 };
    let calls = 0;
    const playback = await endedUnseen(
      runtime,
      node,
      short(() => calls++),
    );
    const shown = node.x;
    playback.stop();
    await pass(runtime);
    expect([await playback.finished, node.x, calls]).toEqual(['stopped', shown, 0]);
  });

  live('pause', async (runtime) => {
    const node = { x: 0 };
    let calls = 0;
    const playback = await endedUnseen(
      runtime,
      node,
      short(() => calls++),
    );
    const shown = expect.closeTo(node.x, 3);
    playback.pause();
    await pass(runtime);
    expect([playback.state, node.x, calls]).toEqual(['paused', shown, 0]);
    playback.resume();
    expect([await playback.finished, node.x, calls]).toEqual(['finished', 100, 1]);
  });

  live('seek', async (runtime) => {
    const node = { x: 0 };
    const playback = await endedUnseen(runtime, node, moveTo(0.03, { x: 90 }));
    playback.speed = 0;
    playback.seek(0.01);
    await pass(runtime);
    expect(node.x).toBeCloseTo(30, 6);
    expect(runtime.playbacks(node)).toHaveLength(1);
  });

  live('set', async (runtime) => {
    const node = { x: 0 };
    const playback = await endedUnseen(runtime, node, moveTo(0.03, { x: 100 }));
    runtime.set(node, { x: -1 });
    await playback.finished;
    await pass(runtime);
    expect(node.x).toBe(-1);
  });

  live('a stacked run adds to the end value', async (runtime) => {
    const node = { x: 0 };
    const first = await endedUnseen(runtime, node, moveBy(0.03, { x: 100 }));
    await Promise.all([runtime.run(node, moveBy(0.03, { x: 1 })).finished, first.finished]);
    expect(node.x).toBeCloseTo(101, 9);
  });
});

describe('from inside a callback, with later events queued behind it', () => {
  for (const verb of ['stop', 'pause'] as const) {
    live(`${verb} holds back the run's own later callbacks, and another's`, async (runtime) => {
      const log: string[] = [];
      const say = (word: string) => callFunc(() => log.push(word));
      const node = { x: 0 };
      const control = callFunc(() => runtime[verb](node));
      const own = runtime.run(node, sequence(control, say('a'), delay(0.01), say('c')));
      const other = await endedUnseen(runtime, node, sequence(say('b'), delay(0.02), say('d')));
      await pass(runtime);
      expect(log).toEqual([]);
      runtime.resume(node);
      await Promise.all([own.finished, other.finished]);
      expect(log).toEqual(verb === 'stop' ? [] : ['a', 'b', 'c', 'd']);
    });
  }

  live('set is not overwritten by the frames behind it', async (runtime) => {
    const node = { x: 0 };
    const move = runtime.run(node, moveTo(0.04, { x: 100 }));
    const set = sequence(
      delay(0.01),
      callFunc(() => runtime.set(node, { x: -1 })),
    );
    await (
      await endedUnseen(runtime, {}, set)
    ).finished;
    await move.finished;
    expect(node.x).toBe(-1);
  });
});

describe('other controls', () => {
  live('stop of a timeline holds its targeted nodes', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.play(targeted(node, glide));
    await inFlight(node);
    const { x } = node;
    playback.stop();
    await pass(runtime);
    expect(node.x).toBe(x);
  });

  live('revert is not overwritten by frames in flight', async (runtime) => {
    const node = { x: 5, y: 0 };
    const scope = runtime.scope();
    runtime.run(node, moveBy(1000, { y: 1 }));
    scope.run(node, glide);
    await inFlight(node);
    scope.revert();
    await pass(runtime);
    expect(node.x).toBe(5);
  });

  live('replace by a By step starts from the value shown', async (runtime) => {
    const node = { x: 0 };
    runtime.run(node, glide, { tag: 'move' });
    await inFlight(node);
    const { x } = node;
    await runtime.run(node, moveBy(0.03, { x: 1 }), { tag: 'move', replace: true }).finished;
    expect(node.x).toBeCloseTo(x + 1, 6);
  });

  live('backward play ends exactly at the start', async (runtime) => {
    const node = { x: 5 };
    const playback = runtime.run(node, glide);
    await inFlight(node);
    playback.speed = -4;
    expect([await playback.finished, node.x, playback.time]).toEqual(['finished', 5, 0]);
  });

  live('a channel given back while the node is busy is not written again', async (runtime) => {
    const node = { x: 0, y: 0 };
    runtime.run(node, moveBy(1000, { y: 1 }));
    const playback = runtime.run(node, glide);
    await inFlight(node);
    playback.stop();
    node.x = -3;
    await pass(runtime);
    expect(node.x).toBe(-3);
    await runtime.run(node, moveBy(0.02, { x: 1 })).finished;
    expect(node.x).toBe(-2);
  });

  live('stopping a To step does not undo the newer one that took its channel', async (runtime) => {
    const node = { x: 0 };
    const older = runtime.run(node, moveTo(1000, { x: 1e6 }));
    await inFlight(node);
    const newer = await endedUnseen(runtime, node, moveTo(0.03, { x: -9 }));
    older.stop();
    await newer.finished;
    await pass(runtime);
    expect(node.x).toBeCloseTo(-9, 9);
  });

  live('pause gives back a channel that the run had not yet been seen to take', async (runtime) => {
    const node = { x: 0 };
    const playback = await endedUnseen(
      runtime,
      node,
      sequence(delay(0.02), place({ x: 50 }), glide),
    );
    playback.pause();
    await pass(runtime);
    expect(node.x).toBe(0);
    playback.resume();
    await until(() => node.x > 50);
  });

  live('pause takes back an instant that was not yet shown', async (runtime) => {
    const node = { visible: true };
    const playback = await endedUnseen(runtime, node, sequence(delay(0.02), toggleVisibility()));
    playback.pause();
    await pass(runtime);
    expect(node.visible).toBe(true);
    playback.resume();
    await playback.finished;
    expect(node.visible).toBe(false);
  });
});
