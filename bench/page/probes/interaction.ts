import { addBox, placeOf } from '../box.js';
import { RANGE, REVEAL_AT, type Scenes } from '../interaction/scenes.js';
import { passFrames } from '../meter.js';
import { pick } from '../trial.js';
import { block } from './blocked.js';

const libraries = import.meta.glob<Scenes>('../interaction/libraries/*.ts', { import: 'scenes' });

let box: HTMLElement;

export async function show(library: string, scene: string): Promise<void> {
  const scenes = await pick(libraries, `../interaction/libraries/${library}.ts`)();
  document.documentElement.style.scrollbarWidth = 'none';
  Object.assign(document.body.style, { overflow: 'visible', height: `${3 * RANGE}px` });
  const section = document.body.appendChild(document.createElement('section'));
  const top = { pinned: 0, reveal: innerHeight + REVEAL_AT }[scene] ?? innerHeight / 2;
  document.body.style.paddingTop = `${top}px`;
  section.style.cssText = `position: relative; height: ${scene === 'pinned' ? innerHeight : RANGE}px`;
  box = addBox(10, 70, 24);
  box.innerHTML = '<div style="width: 12px; height: 12px; background: #fc0"></div>';
  if (scene === 'pinned') section.append(box);
  else box.style.position = 'fixed';
  await passFrames(1);
  await pick(scenes, scene)({ box, section });
  await passFrames(scene === 'layout' ? 1 : 6);
}

/** Proves that the scene moves while the thread is free, or that a reveal still waits, and then blocks. */
export async function checkAndBlock(scene: string, ms: number): Promise<ReturnType<typeof block>> {
  const before = placeOf(box);
  for (let frames = 0; frames < 30 && placeOf(box) === before; frames++) {
    await passFrames(1);
    if (scene === 'reveal' && scrollY > 0) break;
  }
  await new Promise((resolve) => setTimeout(resolve));
  if (scene === 'reveal' ? scrollY >= REVEAL_AT : placeOf(box) === before)
    throw new Error(
      scene === 'reveal'
        ? 'It came into view too soon.'
        : 'The scene does not move even on a free thread.',
    );
  return block(ms);
}

/** Proves that a reveal plays once the thread is free. */
export async function checkRevealed(): Promise<void> {
  await passFrames(6);
  if (box.getBoundingClientRect().x <= 10) throw new Error('The reveal never played.');
}
