// Rows that come and go, and rows that chase. A contender's name is its library and its scene, with a space between.
import type { GameScenes } from '../game/rules.js';
import { pick, type Prepare } from '../trial.js';

const libraries: Record<string, () => Promise<GameScenes>> = {
  shared: async () => (await import('../game/tickwright.js')).scenesOn('shared'),
  message: async () => (await import('../game/tickwright.js')).scenesOn('message'),
  emitter: async () => (await import('../game/tickwright.js')).scenesOn('shared', true),
  loop: async () => (await import('../game/loop.js')).scenes,
  gsap: async () => (await import('../game/gsap.js')).scenes,
};

export const prepare: Prepare = async (contender, count) => {
  const [library, scene] = contender.split(' ');
  return pick(await pick(libraries, library)(), scene)(count);
};
