import { attachBatch, moveTo, perRow } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, transports, until } from '../../support/runtimes.js';
import { scenes } from './scenes.js';
import { startThread } from './threads.js';

const [BLACK, WHITE] = [
  [0, 0, 0],
  [255, 255, 255],
];
// 200, 100, 0 at an opacity of 0.6, over black.
const BROWN = [120, 60, 0];

async function inWorker(type) {
  const thread = await startThread(new URL('./render.worker.js', import.meta.url));
  return thread.ask({ type });
}

describe.each([
  ['on the page', (name) => scenes[name]()],
  ['in a worker', inWorker],
])('%s', (_, draw) => {
  test('Pixi draws a sprite moved, tinted and faded', async () => {
    expect(await draw('pixi')).toEqual({
      before: { left: WHITE, right: BLACK },
      after: { left: BLACK, right: BROWN },
    });
  });

  test('three draws a mesh moved, tinted and faded, once the camera turns to it', async () => {
    expect(await draw('three')).toEqual({ before: WHITE, away: BLACK, after: BROWN });
  });
});

test.each(transports)(
  'a batch’s arrays and a reader’s upload as they are (%s)',
  async (transport) => {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(3, { x: 0, y: 9 });
    const reader = attachBatch(batch.share());
    runtime.run(batch, moveTo(1, { x: perRow(Float32Array.of(2, 4, 6)) }));
    await runtime.advance(0.5);
    await until(() => reader.update() && reader.values.x[0] === 1);

    const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
    for (const { values } of [batch, reader]) {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, 24, gl.DYNAMIC_DRAW);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, values.x);
      gl.bufferSubData(gl.ARRAY_BUFFER, 12, values.y);
      const uploaded = new Float32Array(6);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, uploaded);
      expect([gl.getError(), ...uploaded]).toEqual([gl.NO_ERROR, 1, 2, 3, 9, 9, 9]);
    }
    reader.dispose();
  },
);
