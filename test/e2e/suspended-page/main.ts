import { createRuntime, moveBy } from 'tickwright';

const box = document.getElementById('box')!;
const object = { x: 0 };
const runtime = createRuntime();
// Both move a pixel in a millisecond.
await runtime.run([box, object], moveBy(600, { x: 600_000 })).ready;

/** One list for each stretch of time in which the page was awake. */
const stretches: { time: number; object: number; element: number }[][] = [[]];
document.addEventListener('resume', () => stretches.push([]));
requestAnimationFrame(function sample(time) {
  requestAnimationFrame(sample);
  const element = new DOMMatrix(getComputedStyle(box).transform).e;
  stretches.at(-1)!.push({ time, object: object.x, element });
});
Object.assign(globalThis, { stretches });
