import { moveTo } from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime, workerTransports } from '../../support/runtimes.js';
import { BLACK, WHITE } from './pictures.js';
import { startThread } from './threads.js';

test.each(['pixi', 'three'])('%s draws a view in a render worker', async (type) => {
  const thread = await startThread(new URL('./bound-rows.worker.js', import.meta.url));
  for (const transport of workerTransports) {
    const runtime = manualRuntime(transport);
    const batch = runtime.batch(2, { x: [16, 48], y: 32, scaleX: 8, scaleY: 8, visible: [1, 0] });
    const shared = batch.share();
    await thread.ask({ type, shared }, shared.transfer);
    expect(await thread.ask({ type: 'drawUntil', x: 16 })).toEqual([WHITE, BLACK]);
    runtime.run(batch.at(0), moveTo(0.25, { x: 48 }));
    await runtime.advance(0.25);
    expect(await thread.ask({ type: 'drawUntil', x: 48 })).toEqual([BLACK, WHITE]);
  }
});
