import { decompose } from './decompose.js';
import { measure } from './measure.js';
import { addTerms, parseTerms, splitOutside, type Terms } from './spelling.js';

/** The transform channels, in the order of their CSS functions. */
export const TRANSFORM_CHANNELS: readonly string[] =
  /* @__PURE__ */ 'x y z rotationX rotationY rotation skewX skewY scaleX scaleY scaleZ'.split(' ');

export const IDENTITY: readonly number[] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1];

/** Each function we write: its name, and the range of channels that it takes. */
const FUNCTIONS: readonly (readonly [name: string, first: number, end: number])[] = [
  ['translate', 0, 2],
  ['translateZ', 2, 3],
  ['rotateX', 3, 4],
  ['rotateY', 4, 5],
  ['rotate', 5, 6],
  ['skew', 6, 8],
  ['scale', 8, 10],
  ['scaleZ', 10, 11],
];

/** The unit of a transform channel's number. */
export const unitOf = (index: number): string => (index < 3 ? 'px' : index < 8 ? 'deg' : '');

const IDENTITY_TEXTS = /* @__PURE__ */ IDENTITY.map((value, index) => value + unitOf(index));

/** An element's own `perspective()`. No channel stands for it, so it is written back as it was. */
export interface Perspective {
  readonly text: string;
  readonly isFirst: boolean;
}

/**
 * Writes poses, which have a text for each channel, as transform lists. It leaves out the functions that change
 * nothing in any of them. The keyframes of one animation must share a list, or the browser blends them as
 * matrices and loses whole turns.
 */
export function formatTransforms(
  poses: readonly (readonly string[])[],
  perspective?: Perspective,
): string[] {
  const used = FUNCTIONS.filter(([, first, end]) =>
    poses.some(
      (pose) => pose[first] !== IDENTITY_TEXTS[first] || pose[end - 1] !== IDENTITY_TEXTS[end - 1],
    ),
  );
  const place = perspective?.isFirst ? 0 : used.filter(([, first]) => first < 3).length;
  return poses.map((pose) => {
    const list = used.map(([name, first, end]) => `${name}(${pose.slice(first, end).join(', ')})`);
    if (perspective) list.splice(place, 0, perspective.text);
    return list.join(' ') || 'none';
  });
}

/** The channels that one function of a transform sets, each with its text. A matrix has none. */
function argumentsOf(call: string): [index: number, text: string][] | undefined {
  const [, name, given, list] =
    /^(translate|rotate|skew|scale)([xyz]|3d)?\((.*)\)$/is.exec(call) ?? [];
  const first = { translate: 0, rotate: 3, skew: 6, scale: 8 }[name?.toLowerCase()];
  if (first === undefined) return undefined;
  let texts = splitOutside(list, /,/y);
  let axis = given?.toLowerCase() ?? (first === 3 ? 'z' : '');
  if (first === 3 && axis === '3d') {
    axis = 'xyz'[['1,0,0', '0,1,0', '0,0,1'].indexOf(texts.slice(0, 3).join())];
    if (!axis) return undefined;
    texts = texts.slice(3);
  }
  if (first === 8 && !axis) texts[1] ??= texts[0];
  return texts.map((text, at) => [first + Math.max('xyz'.indexOf(axis), 0) + at, text]);
}

export interface ParsedTransform {
  readonly pose: number[];
  /** By channel, the text that its number came from. */
  readonly terms: (Terms | undefined)[];
  readonly perspective: Perspective | undefined;
}

/**
 * Reads a transform list as channels. One in our own order is taken as it stands, which keeps what a matrix would
 * lose: units, whole turns, and the angle of something scaled to nothing. Any other is multiplied out.
 */
export function parseTransform(element: Element, text: string): ParsedTransform {
  const pose = [...IDENTITY];
  const terms: (Terms | undefined)[] = [];
  /** The same functions, in units that need no element. */
  const plainCalls: string[] = [];
  let perspective: Perspective | undefined;
  let isInOrder = true;
  let last = -1;
  let isOnlyScaled = true;
  /** Whether functions in our order have scaled it to nothing, so that the order of the rest cannot be seen. */
  let hasVanished = false;
  for (const call of text.includes('(') ? splitOutside(text, /(?<=\))\s*/y) : []) {
    if (/^perspective/i.test(call)) {
      perspective = { text: call, isFirst: last < 0 };
      continue;
    }
    const given = argumentsOf(call);
    const own = [...IDENTITY_TEXTS];
    for (const [index, argument] of given ?? []) {
      const parsed = parseTerms(argument, unitOf(index));
      const value = measure(element, parsed, unitOf(index), index);
      if (!Number.isFinite(value) || (value === IDENTITY[index] && !/var|%/.test(argument)))
        continue;
      // Moves add up in any order. `skewX() skewY()` is not the same as `skew()` of both.
      isInOrder &&=
        index < 3 ? last < 3 : index > last && !(last === 6 && index === 7 && given!.length < 2);
      last = Math.max(last, index);
      own[index] = value + unitOf(index);
      isOnlyScaled &&= index < 3 || index >= 8;
      // A move after a scale is as much longer, in any unit. After a scale of 0 it cannot be seen, and stays as given.
      const factor = (index < 3 && isOnlyScaled && pose[index + 8]) || 1;
      pose[index] = index < 8 ? pose[index] + factor * value : value;
      terms[index] = index < 8 ? addTerms(terms[index] ?? new Map(), parsed, 1, factor) : parsed;
    }
    isInOrder &&= !!given;
    hasVanished = (hasVanished || isInOrder) && !pose[8] && !pose[9];
    plainCalls.push(given ? formatTransforms([own])[0].replace('none', '') : call);
  }
  // jsdom has no matrices.
  if (isInOrder || hasVanished || !globalThis.DOMMatrix) return { pose, terms, perspective };
  decompose([...new DOMMatrix(plainCalls.join(' ').trim()).toFloat64Array()]).forEach(
    (value, index) => {
      const away = value - pose[index];
      const turns = unitOf(index) === 'deg' ? Math.round(away / 360) : 0;
      if (Math.abs(away - 360 * turns) < 1e-3) return;
      pose[index] = value;
      terms[index] = undefined;
    },
  );
  return { pose, terms, perspective };
}
