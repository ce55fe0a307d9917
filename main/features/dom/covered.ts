import type { Kernel } from '../../kernel/seams.js';
import { isCss } from './inline.js';
import type { Property } from './property.js';
import { computed, isLive, keyframeKey } from './style.js';

/** Warns, once for each animation and property, where a CSS animation that has ended hides every inline value. */
export function warnIfCovered({ warned }: Kernel, { target, name }: Property): void {
  const element = target as Element;
  if (
    !isCss(name) ||
    !isLive(element) ||
    !/forwards|both/.test(computed(element, 'animation-fill-mode'))
  )
    return;
  for (const animation of element.getAnimations()) {
    const { animationName, effect } = animation as CSSAnimation;
    const covers =
      animationName &&
      /forwards|both/.test(effect!.getTiming().fill!) &&
      (effect as KeyframeEffect).getKeyframes().some((keyframe) => keyframeKey(name) in keyframe);
    if (!covers || warned.has(`${animationName} ${name}`)) continue;
    warned.add(`${animationName} ${name}`);
    console.warn(
      `run: the CSS animation "${animationName}" keeps "${name}" on its last keyframe, which hides what a run ` +
        'leaves there. Give it "animation-fill-mode: backwards", or remove it when it has ended.',
    );
  }
}
