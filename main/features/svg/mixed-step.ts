import { leaf, type Recipe } from '../../../src/actions/action.js';
import type { Amount } from '../../../src/actions/per-row.js';
import { channelId } from '../../../src/channels.js';
import { MIX, TWEEN } from '../../../src/protocol/ops.js';
import { FOUND, POSITION } from '../../../src/protocol/position.js';
import type { State } from '../dom/ends.js';
import type { Mixer } from '../dom/mixer.js';
import { afterPass } from '../dom/pass.js';
import { propertyOf } from '../dom/properties.js';

/** The mixer of a property, which is tidied up again if no run comes of the call. */
export function mixerOf(element: Element, name: string, isTextEnough?: boolean): Mixer {
  const mixer = propertyOf(element, name, false, isTextEnough) as Mixer;
  afterPass(() => mixer.rest(false));
  return mixer;
}

/**
 * A step that takes each mixer to its goal, from its start or else from the state that it finds. The engine is
 * given only the progress, however long the texts are.
 */
export function mixedStep(
  where: string,
  duration: Amount,
  mixers: readonly Mixer[],
  goals: readonly State[],
  starts?: readonly State[],
): Recipe {
  const channels = mixers.flatMap(({ name }) =>
    (starts ? [POSITION] : [POSITION, FOUND]).map((part) => channelId(where, name + part)),
  );
  const params = mixers.flatMap((mixer, index) => {
    const position = mixer.addBlend(starts?.[index], goals[index]);
    return [position, starts ? position + 1 : 0];
  });
  return leaf(where, starts ? TWEEN : MIX, duration, channels, params);
}
