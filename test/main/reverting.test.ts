import { moveBy } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports } from '../support/runtimes.js';

describe.each(transports)('on the %s transport, revert', (transport) => {
  test('puts back the oldest values where a batch and its rows were both changed', async () => {
    const runtime = manualRuntime(transport);
    const scope = runtime.scope();
    const batch = runtime.batch(2, { x: 0, y: 0 });
    scope.set(batch.at(0), { y: 9 });
    scope.run(batch, moveBy(1, { x: 5 }));
    await runtime.advance(1);
    scope.set(batch.at(0), { x: 50 });
    scope.set(batch, { y: 3 });
    scope.revert();
    await runtime.step();
    expect([...batch.values.x, ...batch.values.y]).toEqual([0, 0, 0, 0]);
  });

  test('of a scope leaves nothing for the scopes inside it to put back', async () => {
    const runtime = manualRuntime(transport);
    const outer = runtime.scope();
    const [idle, reused] = [outer.scope(), outer.scope()];
    const target = { x: 0 };
    outer.set(target, { x: 5 });
    for (const scope of [idle, reused]) scope.run(target, moveBy(1, { x: 5 }));
    await runtime.advance(1);
    outer.revert();
    idle.revert();
    expect(target.x).toBe(0);
    target.x = 50;
    reused.set(target, { x: 1 });
    reused.revert();
    expect(target.x).toBe(50);
  });
});
