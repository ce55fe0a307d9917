// @vitest-environment jsdom
import { createRuntime, fadeTo, moveBy, removeSelf, sequence, spawn, to } from 'tickwright';
import { installTestClock } from 'tickwright/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

test.each(['real', 'fake'])('elements move under jsdom, with %s timers', async (timers) => {
  if (timers === 'fake') vi.useFakeTimers();
  const clock = installTestClock();
  const runtime = createRuntime();
  onTestFinished(() => {
    runtime.dispose();
    clock.restore();
    vi.useRealTimers();
  });
  const card = document.body.appendChild(document.createElement('div'));
  card.style.width = '20px';
  const change = spawn(moveBy(1, { x: 100 }), fadeTo(1, 0.5), to(1, { width: '40px' }));
  runtime.run(card, sequence(change, removeSelf()));

  await clock.advance(0.5);
  expect(runtime.get(card, 'x')).toBeCloseTo(50);
  expect(card.style.transform).toMatch(/\b50(px)?\b/);
  expect([parseFloat(card.style.opacity), parseFloat(card.style.width)]).toEqual([
    expect.closeTo(0.75),
    expect.closeTo(30),
  ]);
  await clock.settle();
  expect(card.isConnected).toBe(false);
});
