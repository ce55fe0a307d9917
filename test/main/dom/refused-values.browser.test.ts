import { by, ease, moveBy, to } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../../support/runtimes.js';

describe.each(transports)('%s', (transport) => {
  test("an easing that overshoots a media element's volume is clamped", async () => {
    const runtime = manualRuntime(transport);
    const audio = Object.assign(document.createElement('audio'), { volume: 0 });
    const playback = runtime.run(audio, ease(to(1, { volume: 1 }), 'backOut'));
    await runtime.advance(0.625);
    expect(audio.volume).toBe(1);
    await runtime.advance(0.375);
    expect([playback.state, audio.volume]).toEqual(['finished', 1]);
  });

  test.each(['manual', 'realtime'] as const)(
    'a value that an element refuses is reported once, and stops only its runs: %s',
    async (clock) => {
      const errors: Error[] = [];
      const onError = (error: Error) => void errors.push(error);
      const runtime = testRuntime({ transport, clock, compositor: false, onError });
      const input = Object.assign(document.createElement('input'), { maxLength: 0, minLength: 0 });
      const bystander = document.createElement('div');
      const refused = runtime.run(input, to(0.1, { maxLength: -500, minLength: -500 }));
      const other = runtime.run(bystander, moveBy(0.1, { x: 10 }));
      if (clock === 'manual') await runtime.advance(0.1);
      expect([await refused.finished, await other.finished]).toEqual(['stopped', 'finished']);
      expect(errors).toHaveLength(1);
      expect(new DOMMatrix(bystander.style.transform).toString()).toBe('matrix(1, 0, 0, 1, 10, 0)');
    },
  );
});

test('an element that a setter stops in the middle of a frame is not written afterwards', async () => {
  const runtime = manualRuntime('inline');
  const element = document.createElement('div');
  runtime.run(element, moveBy(1, { x: 100 }));
  const stopper = {
    get x() {
      return 0;
    },
    set x(_) {
      runtime.stop(element);
      element.style.transform = 'scale(2)';
    },
  };
  runtime.run(stopper, moveBy(1, { x: 100 }));
  await runtime.step(2);
  expect(element.style.transform).toBe('scale(2)');
});

test('the next run starts from what an element has, and not from what it refused', async () => {
  const errors: Error[] = [];
  const runtime = manualRuntime('inline', { onError: (error) => errors.push(error) });
  const input = Object.assign(document.createElement('input'), { maxLength: 10 });
  const audio = document.createElement('audio');
  runtime.set(input, { maxLength: -500 });
  runtime.set(audio, { volume: 3 });
  expect([runtime.get(input, 'maxLength'), runtime.get(audio, 'volume')]).toEqual([10, 1]);
  runtime.run(input, to(1, { maxLength: 20 }));
  runtime.run(audio, by(1, { volume: -0.5 }));
  await runtime.advance(1);
  expect([input.maxLength, audio.volume, errors.length]).toEqual([20, 0.5, 1]);
});
