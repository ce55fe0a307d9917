import { follow, moveBy, targeted } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports } from '../support/runtimes.js';

describe.each(transports)('lists of targets on the %s transport', (transport) => {
  test('set, pause, resume, playbacks and stop take what run takes', async () => {
    const runtime = manualRuntime(transport);
    const targets = [{ x: 0 }, { x: 0 }, { x: 0 }];
    const some = new Set(targets.slice(1));
    const xs = () => targets.map(({ x }) => x);
    runtime.set(some, { x: 10 });
    expect(xs()).toEqual([0, 10, 10]);
    const playbacks = targets.map((target) => runtime.run(target, moveBy(1, { x: 4 })));
    expect(runtime.playbacks(some).map((found) => playbacks.indexOf(found))).toEqual([1, 2]);
    runtime.pause(some);
    await runtime.advance(0.25);
    expect(xs()).toEqual([1, 10, 10]);
    runtime.resume(some);
    await runtime.advance(0.25);
    runtime.stop(some);
    await runtime.advance(1);
    expect(xs()).toEqual([4, 11, 11]);
    expect(Object.keys(some)).toEqual([]);
  });

  test('a set that one of them refuses changes none', () => {
    const targets = [{ heat: 1 }, {}];
    expect(() => manualRuntime(transport).set(targets, { heat: 2 })).toThrow(/"heat"/);
    expect(targets).toEqual([{ heat: 1 }, {}]);
  });

  test('an iterable that is running as a target is stopped as one', () => {
    const runtime = manualRuntime(transport);
    const group = Object.assign([{ x: 0 }], { x: 0 });
    const playback = runtime.run([group], moveBy(1, { x: 4 }));
    runtime.stop(group);
    expect(playback.state).toBe('stopped');
  });

  test('a row that was taken out of a run no longer ties it to its batch', () => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(1, { x: 0 });
    const playback = runtime.run([batch.at(0), { x: 0 }], moveBy(1, { x: 4 }));
    runtime.stop(batch.at(0));
    runtime.pause(batch);
    expect([playback.state, runtime.playbacks(batch)]).toEqual(['running', []]);
  });

  test('a list is refused where an action names one target', () => {
    const runtime = manualRuntime(transport);
    const list = [{ x: 0, y: 0 }];
    expect(() => runtime.schedule(() => {}, { target: list })).toThrow(/not a list/);
    expect(() => runtime.play(targeted(list.values(), moveBy(1, { x: 1 })))).toThrow(/not a list/);
    expect(() => runtime.run({ x: 0, y: 0 }, follow(list))).toThrow(/not a list/);
  });
});
