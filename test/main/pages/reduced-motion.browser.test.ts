import * as tw from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';
import { box, css, matrixOf, routes } from './page.js';

const { to } = tw;

describe.each(routes)('on the %s route', (route) => {
  test.each<[string, tw.Action]>([
    ['a tween', to(100, { x: -2000 })],
    ['a baked path', tw.bezierTo(100, [{ x: -2000 / 3 }, { x: -4000 / 3 }, { x: -2000 }])],
  ])('%s that is scrubbed shows its true values, and jumps when it plays on', async (_, action) => {
    const runtime = testRuntime({ reducedMotion: 'always', compositor: route === 'compositor' });
    const element = box();
    const playback = runtime.run(element, action, { paused: true, keep: true });
    await playback.ready;
    playback.seek(2);
    expect(matrixOf(element).e).toBeCloseTo(-40, 0);
    await runtime.run({}, tw.delay(0.05)).finished;
    expect(matrixOf(element).e).toBeCloseTo(-40, 3);
    playback.resume();
    await until(() => matrixOf(element).e === -2000);
    playback.pause();
    playback.seek(50);
    await runtime.run({}, tw.delay(0.05)).finished;
    expect(matrixOf(element).e).toBeCloseTo(-1000, 3);
  });
});

test.each(transports)(
  "a run's own choice comes before the runtime's, on one element too: %s",
  async (transport) => {
    for (const [ofRuntime, ofRun] of [
      ['always', 'never'],
      ['never', 'always'],
    ] as const) {
      const runtime = manualRuntime(transport, { reducedMotion: ofRuntime });
      const element = box();
      runtime.run(element, to(1, { x: 100 }));
      runtime.play(tw.targeted(element, to(1, { y: 100, opacity: 0 })), { reducedMotion: ofRun });
      await runtime.advance(0.5);
      const { e, f } = matrixOf(element);
      expect([e, f, css(element, 'opacity')]).toEqual(
        ofRun === 'never' ? [100, 50, '0.5'] : [50, 100, '0.5'],
      );
    }
  },
);
