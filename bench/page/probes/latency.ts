import { moveBy } from 'tickwright';
import { beforePaint, nextFrame, sleep } from '../meter.js';
import { spread } from '../motion-plan.js';
import { warmRuntime, type Transport } from '../tickwright.js';

const GIVE_UP_FRAMES = 120;

/** For each try, which frame after `run` was the first to show a change. The next frame is 1. */
export async function framesToFirstChange(transport: Transport, tries: number): Promise<number[]> {
  const runtime = await warmRuntime({ transport });
  const counts: number[] = [];
  for (let attempt = 0; attempt < tries; attempt++) {
    // Long enough for the runtime to fall idle, and ending anywhere within a frame.
    await sleep(50 + spread(attempt, 0) * 17);
    const target = { x: 0 };
    const playback = runtime.run(target, moveBy(5, { x: 1000 }));
    let frames = 0;
    while (target.x === 0) {
      if (++frames > GIVE_UP_FRAMES) throw new Error('The target never moved.');
      await nextFrame();
      await beforePaint();
    }
    counts.push(frames);
    playback.stop();
  }
  return counts;
}
