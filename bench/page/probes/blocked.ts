import { addBox, placeOf } from '../box.js';
import { passFrames, sleep } from '../meter.js';
import type { Scenes } from '../screen/scenes.js';
import { pick } from '../trial.js';

const libraries = import.meta.glob<Scenes>('../screen/libraries/*.ts', { import: 'scenes' });

function lookOf(box: HTMLElement): string {
  const { backgroundColor, clipPath, filter } = getComputedStyle(box);
  return [placeOf(box), backgroundColor, clipPath, filter].join();
}

/** Starts a scene, and proves that it moves while the thread is free. */
export async function show(library: string, scene: string): Promise<void> {
  const scenes = await pick(libraries, `../screen/libraries/${library}.ts`)();
  const box = addBox(10, 70, 24);
  await passFrames(1);
  await pick(scenes, scene)(box);
  await passFrames(3);
  const before = lookOf(box);
  await sleep(50);
  if (lookOf(box) === before) throw new Error('The scene does not move even on a free thread.');
}

export async function showCanvas(arrangement: string): Promise<void> {
  const { startCanvas } = await import('../screen/canvas.js');
  await startCanvas(arrangement);
  await passFrames(6);
}

/** Spins, and returns when it began and ended, in ms since the epoch. */
export function block(ms: number): { from: number; to: number } {
  const from = Date.now();
  while (Date.now() - from < ms);
  return { from, to: Date.now() };
}
