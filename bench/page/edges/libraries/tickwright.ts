import { createRuntime, moveTo, sequence, type Runtime } from 'tickwright';
import type { Mover } from '../mover.js';

let made: Runtime | undefined;
/** The first call makes the runtime, so that a cold start pays for that too. */
const runtime = (): Runtime => (made ??= createRuntime());

export const mover: Mover = {
  slide(box, x, seconds) {
    const playback = runtime().run(box, moveTo(seconds, { x }));
    return () => {
      playback.stop();
      runtime().set(box, { x: 0 });
    };
  },
  moveTo: (target, x, seconds) =>
    runtime().run(target, moveTo(seconds, { x }), { tag: 'move', replace: true }).finished,
  scrubber(box, places, seconds) {
    const steps = places.map((x) => moveTo(seconds / places.length, { x }));
    const playback = runtime().run(box, sequence(...steps), { paused: true, keep: true });
    return (time) => playback.seek(time);
  },
};
