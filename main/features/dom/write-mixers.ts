import { findWays } from './ends.js';
import type { Mixer, Motion } from './mixer.js';
import { probeAll } from './probe.js';

const asksBrowser = ({ blend: { way } }: Motion): boolean =>
  !way!.mix && !way!.values && way!.switchAt === undefined;

/**
 * Writes a frame's mixers. Whatever can be written is written before the browser is asked anything, since a step
 * that has just ended may decide what the next one measures. The questions go in a few batches, not one by one.
 */
export function writeMixers(mixers: readonly Mixer[], write: (mixer: Mixer) => void): void {
  for (const mixer of mixers) mixer.refreshOrigin();
  const waiting: Motion[] = [];
  for (const mixer of mixers) {
    const { motion } = mixer;
    // Whether an element is displayed needs no measuring, and decides what everything else measures.
    if (motion && mixer.name !== 'display' && (!motion.blend.way || asksBrowser(motion)))
      waiting.push(motion);
    else write(mixer);
  }
  const starting = waiting.filter(({ blend }) => !blend.way);
  const ways = findWays(starting.map(({ mixer, blend }) => mixer.journeyOf(blend)));
  starting.forEach(({ blend }, index) => (blend.way = ways[index]));
  const asking = waiting.filter(asksBrowser);
  for (const motion of waiting) if (!asksBrowser(motion)) write(motion.mixer);
  const answers = probeAll(
    asking.map(({ mixer, blend, progress }) => mixer.questionOf(blend, progress)),
  );
  asking.forEach(({ mixer, blend, progress }, index) => {
    blend.answer = [progress, answers[index]];
    write(mixer);
  });
}
