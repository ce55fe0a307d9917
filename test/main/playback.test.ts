import {
  blink,
  callFunc,
  delay,
  fadeOut,
  hide,
  label,
  moveBy,
  moveTo,
  place,
  repeat,
} from 'tickwright';
import { repeatForever, scaleBy, sequence, spawn, speed, targeted } from 'tickwright';
import type { Playback, Runtime } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports } from '../support/runtimes.js';
import { manualSuite, near } from '../support/suite.js';

const manual = manualSuite();
const slide = moveBy(1, { x: 100 });

async function seek(runtime: Runtime, playback: Playback, time: number | string) {
  playback.seek(time);
  await runtime.advance(0);
}

describe('seek', () => {
  manual('forward starts skipped steps in order; back returns them', async (runtime) => {
    const node = { x: 10, scaleX: 2 };
    const steps = [slide, moveTo(1, { x: 0 }), label('grow'), scaleBy(1, { x: 3 })];
    const playback = runtime.run(node, sequence(...steps), { paused: true });
    const stops = [
      [2.5, 0, 4],
      [1.5, 55, 2],
      ['grow', 0, 2],
      [0.5, 60, 2],
      [0, 10, 2],
    ] as const;
    for (const [time, x, scaleX] of stops) {
      await seek(runtime, playback, time);
      expect(node, `at ${time}`).toEqual(near({ x, scaleX }));
      expect([playback.time, playback.state]).toEqual([time === 'grow' ? 2 : time, 'paused']);
    }
  });

  manual('back, a By step withdraws only its own share', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, slide);
    runtime.run(node, moveBy(0.5, { x: 7 }));
    await runtime.advance(0.75);
    await seek(runtime, playback, 0);
    expect(node).toEqual(near({ x: 7 }));
  });

  manual('a step keeps the start it first read', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, sequence(delay(1), moveTo(1, { x: 100 })));
    await runtime.advance(1.5);
    await seek(runtime, playback, 0.5);
    runtime.set(node, { x: -100 });
    await seek(runtime, playback, 1.5);
    expect(node.x).toBe(50);
  });

  manual('back undoes place, and no other instant', async (runtime) => {
    const node = { x: 1, visible: true };
    const playback = runtime.run(node, sequence(delay(0.5), place({ x: 9 }), hide(), delay(1)));
    await runtime.advance(1);
    await seek(runtime, playback, 0.25);
    expect(node).toEqual({ x: 1, visible: false });
  });

  manual('crosses the laps of an endless repeat both ways', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, repeatForever(slide));
    await seek(runtime, playback, 100.5);
    expect(node).toEqual(near({ x: 10_050 }));
    await seek(runtime, playback, 1.25);
    expect(node).toEqual(near({ x: 125 }));
  });

  manual('fires no callbacks, but playing over them again does', async (runtime) => {
    let calls = 0;
    const playback = runtime.play(
      sequence(
        delay(1),
        callFunc(() => calls++),
        delay(1),
      ),
    );
    await seek(runtime, playback, 1.5);
    await runtime.advance(0.25);
    expect(calls).toBe(0);
    for (const expected of [1, 2]) {
      await seek(runtime, playback, 0.75);
      await runtime.advance(0.5);
      expect(calls).toBe(expected);
    }
  });

  manual('counts the stagger', async (runtime) => {
    const nodes = [{ x: 0 }, { x: 0 }, { x: 0 }];
    const playback = runtime.run(nodes, slide, { stagger: 0.5, paused: true });
    await seek(runtime, playback, 1.25);
    expect(nodes.map(({ x }) => x)).toEqual([100, 75, 25]);
    await seek(runtime, playback, 0.25);
    expect(nodes.map(({ x }) => x)).toEqual([25, 0, 0]);
  });
});

describe('finish', () => {
  for (const paused of [false, true]) {
    manual(`fires the callbacks left${paused ? ' of a paused run' : ''}`, async (runtime) => {
      const node = { x: 0 };
      let calls = 0;
      const playback = runtime.run(
        node,
        repeat(
          sequence(
            slide,
            callFunc(() => calls++),
          ),
          4,
        ),
      );
      await runtime.advance(1.5);
      if (paused) playback.pause();
      playback.finish();
      await runtime.advance(0);
      expect([playback.state, node.x, calls]).toEqual(['finished', 400, 4]);
    });
  }

  manual('throws on an endless run, which goes on', (runtime) => {
    const playback = runtime.run({ x: 0 }, repeatForever(slide));
    expect(() => playback.finish()).toThrow(/finish/);
    expect(playback.state).toBe('running');
  });
});

describe('speed', () => {
  manual('scales time, holds at 0, and backwards finishes at 0', async (runtime) => {
    const node = { x: 0 };
    let calls = 0;
    const playback = runtime.run(
      node,
      sequence(
        slide,
        callFunc(() => calls++),
        slide,
      ),
    );
    for (const [rate, x] of [
      [3, 150],
      [0, 150],
      [-2, 50],
      [-2, 0],
    ] as const) {
      playback.speed = rate;
      await runtime.advance(0.5);
      expect([node, playback.speed]).toEqual([near({ x }), rate]);
    }
    expect([playback.state, playback.time, calls]).toEqual(['finished', 0, 1]);
  });
});

describe('a playback', () => {
  manual('knows its duration from the action alone', (runtime) => {
    const nodes = [{ x: 0 }, { x: 0 }, { x: 0 }];
    const durations = [
      runtime.run(nodes, speed(repeat(spawn(slide, delay(2)), 3), 4)),
      runtime.run(nodes, slide, { stagger: 0.25 }),
      runtime.run(nodes, (i) => delay(3 - i), { stagger: (i) => i * i }),
      runtime.run(nodes, sequence(slide, repeatForever(slide))),
    ].map(({ duration }) => duration);
    expect(durations).toEqual([1.5, 1.5, 5, Infinity]);
  });

  manual('is ready, streamed and no thenable', async (runtime) => {
    const playback = runtime.run({ x: 0 }, slide);
    await runtime.step();
    await playback.ready;
    expect([playback.route, 'then' in playback]).toEqual(['stream', false]);
  });

  manual('settles both promises when stopped before it starts', async (runtime) => {
    const playback = runtime.run({ x: 0 }, slide);
    playback.stop();
    expect(await Promise.all([playback.ready, playback.finished])).toEqual([undefined, 'stopped']);
  });

  manual('of no targets finishes', async (runtime) => {
    const playback = runtime.run([], slide);
    await runtime.advance(1);
    expect(await playback.finished).toBe('finished');
  });

  manual('ignores its controls once ended', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, slide);
    await runtime.advance(1);
    const next = runtime.run(node, slide);
    playback.speed = -1;
    playback.seek(0);
    for (const verb of ['pause', 'resume', 'finish', 'stop'] as const) playback[verb]();
    await runtime.advance(0.5);
    expect([playback.state, next.state, node.x]).toEqual(['finished', 'running', 150]);
  });
});

describe('run options', () => {
  manual('keep holds at either end until stopped', async (runtime) => {
    const node = { x: 0 };
    const playback = runtime.run(node, slide, { keep: true });
    await runtime.advance(2);
    expect([node.x, playback.time]).toEqual([100, 1]);
    playback.speed = -1;
    await runtime.advance(0.25);
    expect(node.x).toBe(75);
    await runtime.advance(2);
    expect([node.x, playback.time, runtime.playbacks(node).length]).toEqual([0, 0, 1]);
    playback.stop();
    expect(await playback.finished).toBe('stopped');
  });

  manual("replace stops only these targets' runs with the tag", async (runtime) => {
    const [a, b] = [{ x: 0 }, { x: 0 }];
    const runs = [
      runtime.run(a, slide, { tag: 'move' }),
      runtime.run(a, delay(2), { tag: 'wait' }),
      runtime.run(b, slide, { tag: 'move' }),
    ];
    await runtime.advance(0.5);
    runtime.run(a, slide, { tag: 'move', replace: true });
    expect(runs.map(({ state }) => state)).toEqual(['stopped', 'running', 'running']);
    await runtime.advance(1);
    expect([a.x, b.x]).toEqual([150, 100]);
  });

  manual('a signal stops the run, even one already aborted', async (runtime) => {
    const [a, b] = [{ x: 0 }, { x: 0 }];
    const controller = new AbortController();
    const first = runtime.run(a, slide, { signal: controller.signal });
    await runtime.advance(0.5);
    controller.abort();
    const second = runtime.run(b, slide, { signal: controller.signal });
    await runtime.advance(0.5);
    expect([await first.finished, await second.finished]).toEqual(['stopped', 'stopped']);
    expect([a.x, b.x]).toEqual([50, 0]);
  });

  manual("onUpdate follows each frame's writes, the last too", async (runtime) => {
    const nodes = [{ x: 0 }, { x: 10 }];
    const seen: number[] = [];
    runtime.run(nodes, moveBy(2 / 64, { x: 2 }), { onUpdate: ({ x }) => seen.push(x) });
    await runtime.step();
    seen.length = 0;
    for (let i = 0; i < 4; i++) await runtime.step();
    expect(seen).toEqual([1, 11, 2, 12]);
  });

  manual('targets may be any iterable, with an action for each index', async (runtime) => {
    const nodes = [{ x: 0 }, { x: 0 }];
    runtime.run(new Set(nodes), (i) => moveBy(1, { x: i + 1 }));
    runtime.run(nodes.values(), slide);
    await runtime.advance(1);
    expect(nodes).toEqual([near({ x: 101 }), near({ x: 102 })]);
  });
});

describe('a scope', () => {
  manual('lists the playbacks that have not ended, oldest first', async (runtime) => {
    const [a, b] = [{ x: 0 }, { x: 0 }];
    const scope = runtime.scope();
    const runs = [
      runtime.run(a, slide, { tag: 'one' }),
      scope.run([a, b], slide, { tag: 'two' }),
      runtime.run(b, slide, { tag: 'one' }),
      runtime.run(a, delay(0)),
    ];
    await runtime.step();
    const lists = [runtime.playbacks(), runtime.playbacks(a), runtime.playbacks(b, 'one')];
    lists.push(runtime.playbacks(undefined, 'one'), scope.playbacks());
    const indices = lists.map((list) => list.map((playback) => runs.indexOf(playback)));
    expect(indices).toEqual([[0, 1, 2], [0, 1], [2], [0, 2], [1]]);
  });

  manual('plays a timeline that has no target of its own', async (runtime) => {
    const [a, b] = [{ x: 0 }, { x: 0 }];
    runtime.play(sequence(targeted(a, slide), targeted(b, slide)));
    await runtime.advance(1.5);
    expect([a.x, b.x]).toEqual([100, 50]);
  });

  manual('pauses and stops what is nested in it, later runs too, and no more', async (runtime) => {
    const [inside, outside] = [{ x: 0 }, { x: 0 }];
    const scope = runtime.scope();
    scope.pause();
    const playback = scope.scope().run(inside, slide);
    runtime.run(outside, slide);
    await runtime.advance(0.25);
    scope.resume();
    await runtime.advance(0.25);
    scope.stop();
    await runtime.advance(0.25);
    expect([inside.x, outside.x, playback.state]).toEqual([25, 75, 'stopped']);
  });

  manual('reverts what its runs, ended runs, sets and nested scopes did', async (runtime) => {
    const node = { x: 1, y: 2, z: 3, opacity: 0.5 };
    const scope = runtime.scope();
    let calls = 0;
    scope.run(node, fadeOut(0.25));
    scope.set(node, { y: 50 });
    scope.schedule(() => calls++, { interval: 0.75 });
    const playback = scope.scope().run(node, slide);
    runtime.run(node, moveBy(1, { z: 1 }));
    await runtime.advance(0.5);
    scope.revert();
    expect(node).toEqual({ x: 1, y: 2, z: 3.5, opacity: 0.5 });
    await runtime.advance(0.5);
    expect([node, playback.state, calls]).toEqual([
      { x: 1, y: 2, z: 4, opacity: 0.5 },
      'stopped',
      0,
    ]);
  });
});

test.each(transports)(
  'a blink that ends by going backwards restores visibility (%s)',
  async (transport) => {
    const runtime = manualRuntime(transport);
    const target = { visible: true };
    const playback = runtime.run(target, blink(1, 2));
    await runtime.advance(0.625);
    playback.speed = -1;
    await runtime.advance(1);
    expect([playback.state, target.visible]).toEqual(['finished', true]);
  },
);
