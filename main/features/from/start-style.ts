import {
  recipeOf,
  type Action,
  type Given,
  type Recipe,
  type Translator,
} from '../../../src/actions/action.js';
import { firstValuesOf } from '../../../src/actions/compose.js';
import { channelName } from '../../../src/channels.js';
import { refuse } from '../../../src/check.js';
import { FROM } from '../../../src/protocol/ops.js';
import { camelCase } from '../dom/style.js';
import { IDENTITY, TRANSFORM_CHANNELS, formatTransforms, unitOf } from '../dom/transform.js';
import { eachKeyedHead } from './first-keys.js';
import { fromStepsOf } from './from-steps.js';

const WHERE = 'startStyle';

/** The properties for which a bare number is no length. */
const UNITLESS =
  /^(--|(line-height|font-weight|z-index|order|zoom|scale|aspect-ratio|flex(-grow|-shrink)?|column-count|tab-size)$|stroke-)|opacity$/;

/** The first value of each key that an action shows when its run starts, as the user gave it. */
function startValuesOf(action: Recipe): Map<string, Given> {
  const values = new Map<string, Given>();
  const note = (key: string, value: Given): Record<string, never> => {
    if (!values.has(key)) values.set(key, value);
    return {};
  };
  const recorder: Translator = {
    flat: true,
    translate: note,
    translateEnds: (key, start) => [note(key, start), {}],
  };
  const add = (step: Recipe, namedTarget: object | undefined): void => {
    if (namedTarget || !step.duration) return;
    if (step.translation) return void step.translation.make(recorder);
    const first = step.op === FROM ? step.params : firstValuesOf(step);
    step.channels.forEach((channel, index) => note(channelName(channel), first[index]));
  };
  eachKeyedHead(action, add);
  for (const { step, namedTarget, leading } of fromStepsOf(action))
    if (leading) add(step, namedTarget);
  return values;
}

/**
 * The styles that an action's entrance starts from, for a server to render. It needs no DOM. When the action
 * is run on an element that has them inline, it goes from them to the values of the style sheets.
 * @returns Text by property, named as in a `style` prop. `String()` of it is the text of a `style` attribute.
 * @example
 * const reveal = enter(0.4, { y: 20, opacity: 0 });
 * startStyle(reveal); // { transform: 'translate(0px, 20px)', opacity: '0' }
 */
export function startStyle(
  action: Action,
): Record<string, string> & { opacity?: string; transform?: string; toString(): string } {
  const pose = IDENTITY.map((value, index) => value + unitOf(index));
  const declarations = new Map<string, string>();
  const values = startValuesOf(recipeOf(WHERE, action));
  for (const [key, value] of values) {
    if (typeof value === 'object')
      refuse(WHERE, key, 'the same for every target, and not perRow', value);
    const text = String(value).trim();
    if (/[;{}<>!"\\]|\/\*/.test(text + key)) refuse(WHERE, key, 'one CSS value', value);
    const withUnit = (unit: string): string => (Number.isNaN(+text) ? text : text + unit);
    const channels = key === 'scale' ? ['scaleX', 'scaleY'] : [key === 'rotate' ? 'rotation' : key];
    const indices = channels.map((channel) => TRANSFORM_CHANNELS.indexOf(channel));
    if (indices[0] >= 0) {
      for (const index of indices) pose[index] = withUnit(unitOf(index));
      declarations.set('transform', formatTransforms([pose])[0]);
    } else if (key === 'visible')
      declarations.set('visibility', +text < 0.5 ? 'hidden' : 'visible');
    else if (/^[rgb]$/.test(key)) {
      const parts = ['r', 'g', 'b'].map((part) => values.get(part));
      if (!parts.includes(undefined)) declarations.set('color', `rgb(${parts.join(', ')})`);
    } else if (!/^(attr:|scroll(Top|Left)$)/.test(key)) {
      const own = key === 'tint' ? 'color' : key.replace(/^css:/, '');
      const name = own.startsWith('--')
        ? own
        : own.replace(/^webkit|[A-Z]/g, (start) => '-' + start.toLowerCase());
      declarations.set(name, withUnit(UNITLESS.test(name) ? '' : name === 'rotate' ? 'deg' : 'px'));
    }
  }
  const style = Object.fromEntries(
    Array.from(declarations, ([name, text]) => [camelCase(name), text]),
  );
  const attribute = Array.from(declarations, (declaration) => declaration.join(': ')).join('; ');
  return Object.defineProperty(style, 'toString', { value: () => attribute });
}
