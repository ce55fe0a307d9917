import { group, type Recipe, type Translator } from '../../../src/actions/action.js';
import { delayRecipe } from '../../../src/actions/compose.js';
import { TARGETED } from '../../../src/protocol/ops.js';

/** The action as it is for one target, with CSS text turned into numbers. */
export function translateRecipe(
  recipe: Recipe,
  target: object,
  translatorFor: (target: object) => Translator,
): Recipe {
  const { name, op, duration, children, params, subject, translation, translatedFor } = recipe;
  if (!translatedFor) return recipe;
  if (translation) {
    const made = translation.make(translatorFor(target));
    return made.channels.length || made.children.length ? made : delayRecipe(duration);
  }
  const aim = op === TARGETED ? (subject as object) : target;
  const translated = children.map((child) => translateRecipe(child, aim, translatorFor));
  return group(name, op, duration, translated, params, subject);
}
