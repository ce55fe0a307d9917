// What Jest runs, in each of its module systems and environments.
module.exports = function addCases({ expect, jest, test }, tickwright, testing, worker) {
  const { callFunc, createRuntime, moveBy, repeatForever, sequence } = tickwright;
  const { installTestClock, record } = testing;
  // A test file may have faked the timers before it loaded the package.
  jest.useRealTimers();
  const hasWindow = typeof document === 'object';
  const newCard = () => (hasWindow ? document.createElement('div') : { x: 0 });

  async function withTestClock(body) {
    const clock = installTestClock();
    try {
      await body(clock);
    } finally {
      clock.restore();
    }
  }

  test('the test clock drives a real worker', () =>
    withTestClock(async (clock) => {
      const runtime = createRuntime();
      const card = newCard();
      const playback = runtime.run(card, moveBy(1, { x: 100 }));
      await clock.advance(0.5);
      expect(runtime.transport).toBe('shared');
      expect(hasWindow ? card.style.transform : String(card.x)).toMatch(/\b50(px)?\b/);
      await clock.settle();
      expect(playback.state).toBe('finished');
    }));

  test('fake timers do not make a worker that is starting look dead', () =>
    withTestClock(async (clock) => {
      jest.useFakeTimers();
      const runtime = createRuntime();
      while (runtime.transport === 'pending') await jest.advanceTimersByTimeAsync(60_000);
      const playback = runtime.run(newCard(), moveBy(1, { x: 100 }));
      await clock.settle();
      jest.useRealTimers();
      expect([runtime.transport, playback.state]).toEqual(['shared', 'finished']);
    }));

  test.each(['shared', 'message', 'inline'])('a large batch moves (%s)', async (transport) => {
    const runtime = createRuntime({ transport, clock: 'manual' });
    const batch = runtime.batch(10_000, { x: 1 });
    runtime.run(batch, moveBy(1, { x: 4 }));
    await runtime.advance(1);
    expect(batch.values.x.slice(-2)).toEqual(new Float32Array([5, 5]));
  });

  test('an action of your own takes parameters', () => {
    const grow = worker.defineAction({
      name: 'grow',
      channels: ['x'],
      update(progress, values, { amount }) {
        values.x += amount * progress;
      },
    });
    expect(record(grow(1, { amount: 8 }), { x: 0 }).at(1)).toEqual({ x: 8 });
  });

  // Jest fails a run in which anything is logged, or thrown, after its window has closed.
  if (hasWindow)
    test('a run that is left going ends with the window', async () => {
      const laps = await new Promise((resolve) => {
        const lap = callFunc(() => resolve((document.title += '.')));
        createRuntime().run(newCard(), repeatForever(sequence(moveBy(0.02, { x: 1 }), lap)));
      });
      expect(laps).toBe('.');
    });
};
