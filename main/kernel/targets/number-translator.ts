import type { Amounts, Given, Role, Translator } from '../../../src/actions/action.js';
import { checkNumber, refuse } from '../../../src/check.js';
import { parseColor } from '../../../src/color.js';

/**
 * The translator of a target that takes only numbers. `has` says whether it has a number of a name. On one that
 * `packsTint`, `tint` is r, g and b in one integer.
 */
export function numberTranslator(
  where: string,
  has: (name: string) => boolean,
  packsTint = false,
  tintChannels?: readonly string[],
): Translator {
  const [r, g, b] = tintChannels ?? 'rgb';
  function translate(key: string, given: Given, role: Role): Amounts {
    const color = key === 'tint' && typeof given === 'string' && parseColor(given);
    if (color) return { [r]: color[0], [g]: color[1], [b]: color[2] };
    if (given === null || (typeof given === 'string' && (!given.trim() || Number.isNaN(+given)))) {
      const remedy = 'Text is for elements, and for the keys of a plain object that hold text.';
      refuse(where, key, 'a number', given, remedy);
    }
    const value = typeof given === 'string' ? checkNumber(where, key, +given) : given;
    if (key === 'scale' && !has(key) && has('scaleX'))
      return { scaleX: value, scaleY: value, ...(has('scaleZ') && { scaleZ: value }) };
    if (
      key !== 'tint' ||
      role === 'change' ||
      typeof value !== 'number' ||
      !(packsTint && has('r'))
    )
      return { [key]: value };
    return { [r]: (value >> 16) & 255, [g]: (value >> 8) & 255, [b]: value & 255 };
  }
  return {
    get flat() {
      return !has('z');
    },
    has,
    tintChannels,
    translate,
    translateEnds: (key, start, end) => [
      translate(key, start, 'goal'),
      translate(key, end, 'goal'),
    ],
  };
}
