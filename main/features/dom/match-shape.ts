import type { Role } from '../../../src/actions/action.js';
import { computed } from './probe.js';
import { keyOf, type Property } from './property.js';
import { neutralValue, parseValue, type Value } from './value.js';

/** Words that stand for no amount at all. A maximum of `none` is not one, nor a `normal` line. */
const isNothing = (name: string, text: string): boolean =>
  /^(none|auto|normal|)$/.test(text) && !(text && /^max-|^line-height/.test(name));

/** Shapes that clip everything when their numbers are zeros, which is not how `none` looks. */
const vanishes = ({ shape }: Value): boolean => /^(circle|ellipse|polygon)/.test(shape);

const asLength = ({ numbers: [pixels] }: Value): Value => ({ shape: '{L}', numbers: [pixels, 0] });

function isNeutral({ shape, numbers, spellings }: Property): boolean {
  return (
    /^\{N\}$|^[a-z-]+\(/.test(shape) &&
    !spellings.size &&
    keyOf(numbers) === keyOf(neutralValue(shape).numbers)
  );
}

/**
 * The numbers of some text in the shape of a property, which is given the text's shape where that
 * loses nothing. `resolve` asks the browser what the text computes to.
 */
export function matchShape(
  property: Property,
  text: string,
  resolve: () => string,
  role: Role,
): number[] | undefined {
  const { element, name, spellings } = property;
  const isStyle = /^-?[a-z]/.test(name);
  const nothing = isNothing(name, property.shape);
  const variable = /^var\((--[\w-]+)\)$/.exec(text);
  let end = parseValue(element, name, variable ? computed(element, variable[1]) : text);
  if (isStyle) {
    if (end.shape !== property.shape && !(nothing && /^{.}$/.test(end.shape)))
      end = parseValue(element, name, resolve() || text);
  } else if (property.shape + end.shape === '{L}{N}') end = asLength(end);
  else if (property.shape + end.shape === '{N}{L}' && name[0] === '@')
    Object.assign(property, asLength(property));

  const keyword = !end.numbers.length;
  if (keyword && role === 'start' && isStyle) {
    // One number that never moves carries it to the element.
    spellings.clear();
    Object.assign(property, { shape: end.shape, numbers: [0], own: true });
    return [0];
  }
  if (end.shape === property.shape) return end.numbers;
  if (keyword) {
    const fades = property.numbers.length && end.shape === 'none' && isNothing(name, 'none');
    return fades && !vanishes(property) ? neutralValue(property.shape).numbers : undefined;
  }
  if (
    role !== 'start' &&
    !((nothing || isNeutral(property)) && !(role === 'from' && vanishes(end)))
  )
    return undefined;
  // A filter of no strength would still make the element a containing block.
  const none = property.shape === 'none' && /filter|shadow/.test(name);
  Object.assign(property, neutralValue(end.shape));
  if (none) spellings.set(keyOf(property.numbers), 'none');
  property.origin = [property.seen!, keyOf(property.numbers)];
  property.own = true;
  return end.numbers;
}
