import type { Amounts, Given, Role, Translator } from '../../../src/actions/action.js';
import { amountAt } from '../../../src/actions/per-row.js';
import type { ChannelProperty } from './channel-property.js';
import type { State } from './ends.js';
import { isCss, scrollSide } from './inline.js';
import { boxSize, isOwnReference, measure } from './measure.js';
import { POSITION_AT, VALUE_AT, type Mixer } from './mixer.js';
import { afterPass } from './pass.js';
import { commandsOf } from './path-data.js';
import { toColor } from './probe.js';
import { channelOf, knownProperty, locate, propertyAt, propertyOf } from './properties.js';
import { addTerms, parseTerms } from './spelling.js';
import { camelCase, computed, declare, hasCssBox, isElement, type Styled } from './style.js';
import { TRANSFORM_CHANNELS } from './transform.js';
import { AMOUNT, NO_VALUE, NUMBER } from './value.js';

/** The fields of an element that hold text which is only ever text. */
const TEXT_FIELDS = ['value', 'textContent', 'innerText'];

/** These are attributes of SVG shapes, also in jsdom, which has no fields for them. */
const GEOMETRY = /^(c[xy]|r[xy]|[xy][12]|points|viewBox)$/;

/** Whether CSS gives a length of an SVG shape, so that its attribute has no effect. */
function isStyled(element: Styled, name: string): boolean {
  if (element.style.getPropertyValue(name)) return true;
  const { baseVal } = Reflect.get(element, camelCase(name)) as Partial<SVGAnimatedLength>;
  const [, pixels] = /^(.+)px$/.exec(computed(element, name)) ?? [];
  return !!pixels && Math.abs(+pixels - (baseVal?.value ?? NaN)) > 0.05;
}

/** The name of the property that a key means on this element, if any. */
function nameOnElement(element: Styled, key: string): string | undefined {
  if (/^--[^\s:;{}()#]+$/.test(key)) return key;
  const [, prefix, attribute] = /^(attr:|css:)?(-?[a-z][\w-]*)$/i.exec(key) ?? [];
  if (!attribute) return undefined;
  const name = attribute.includes('-')
    ? attribute.toLowerCase()
    : attribute.replace(/^webkit|[A-Z]/g, (start) => '-' + start.toLowerCase());
  const field = Reflect.get(element, attribute) as { baseVal?: unknown } | undefined;
  const isStyle = globalThis.CSS?.supports?.(name, 'inherit');
  const isAttribute =
    prefix === 'attr:' ||
    key === 'd' ||
    (field?.baseVal !== undefined &&
      !(isStyle && (hasCssBox(element) || isStyled(element, name)))) ||
    (!isStyle && (element.hasAttribute(key) || GEOMETRY.test(key)));
  const isHarmless = !/^(on|href|style|class|id$|transform)/i.test(attribute);
  if ('ownerSVGElement' in element && prefix !== 'css:' && isAttribute && isHarmless)
    return '@' + attribute;
  if (prefix === 'attr:') return undefined;
  if (isStyle ?? name in element.style) return name;
  const isField =
    typeof field === 'number' || (typeof field === 'string' && TEXT_FIELDS.includes(key));
  return isField ? '.' + key : undefined;
}

export function nameOf(target: object, key: string): string | undefined {
  return isElement(target) ? nameOnElement(target, key) : '.' + key;
}

/** The known channels that a key stands for on an element, if any. */
export function knownChannelsOf(key: string): readonly string[] {
  if (key === 'scale') return ['scaleX', 'scaleY'];
  if (key === 'rotate') return ['rotation'];
  return TRANSFORM_CHANNELS.includes(key) || /^(opacity|[rgb]|visible)$/.test(key) ? [key] : [];
}

const ONE_AMOUNT = /* @__PURE__ */ new RegExp(`^\\s*${NUMBER}[a-z%]*\\s*$`, 'i');

/** Whether a plain object's key needs a mixer: it scrolls a window, or it holds or is being given text. */
export function takesText(target: object, key: string, values: readonly Given[]): boolean {
  if (scrollSide(target, key)) return true;
  const present: unknown = Reflect.get(target, key);
  const texts = values.filter((value) => typeof value === 'string');
  if (typeof present === 'string') return texts.length > 0 || ONE_AMOUNT.test(present);
  const isNumeric = typeof present === 'number' && !knownChannelsOf(key).length && key !== 'tint';
  return isNumeric && texts.some((text) => Number.isNaN(+text));
}

/** Turns the values that a user gave for one key of one target into numbers on channels, or throws, naming the key. */
class KeyTranslator {
  constructor(
    private readonly target: object,
    private readonly key: string,
  ) {}

  private refuse(value: unknown, why = 'give a value that it takes'): never {
    const remedy = /^[-+]=/.test(String(value)) ? 'use by() for a change' : why;
    throw new TypeError(`Cannot animate "${this.key}" to ${JSON.stringify(value)}: ${remedy}.`);
  }

  private channelNumber(channel: string, value: number | string | null, role: Role): number {
    const element = this.target as Styled;
    const [key, index] = locate(channel)!;
    if (key === 'color' || channel === 'visible')
      return value === null || value === '' ? NaN : Number(value);
    const property = propertyAt(element, channel) as ChannelProperty;
    afterPass(() => property.rest(false));
    if (value === null) return property.aimAtSheets()[index];
    const base = property.baseUnit(index);
    let terms = parseTerms(String(value).trim(), base);
    // A key's percentage is of the element's own box, but CSS takes that of the view box for a shape in an SVG.
    if (terms.has('%') && base === 'px' && index < 2 && !isOwnReference(element)) {
      const pixels = (terms.get('%')! * boxSize(element, index)) / 100;
      terms = addTerms(
        new Map([...terms].filter(([unit]) => unit !== '%')),
        new Map([['px', pixels]]),
      );
    }
    const number = measure(element, terms, base, index);
    if (!Number.isFinite(number)) return number;
    if (!base && terms.has('%')) terms = new Map([[base, number]]);
    if (role === 'change') property.spellChange(index, number, terms);
    else property.spell(index, number, terms);
    return number;
  }

  /** The numbers of a value of known channels, or nothing if the key is not one of those. */
  known(value: number | string | null, role: Role): Amounts | undefined {
    const { target, key } = this;
    if (!isElement(target)) return undefined;
    if (key === 'tint') {
      const [r, g, b] = toColor(target, String(value)) ?? [];
      return r === undefined ? undefined : { r, g: g!, b: b! };
    }
    // What steps on the channels have left is cleared through the channels, which the compositor knows of.
    const clearsChannels = key === 'transform' && value === null && !knownProperty(target, key);
    const channels = clearsChannels ? TRANSFORM_CHANNELS : knownChannelsOf(key);
    const numbers = channels.map((channel) => this.channelNumber(channel, value, role));
    if (!numbers.every(Number.isFinite))
      this.refuse(value, 'give a number, length or angle that it takes');
    return channels.length
      ? Object.fromEntries(channels.map((channel, at) => [channel, numbers[at]]))
      : undefined;
  }

  private mixerOf(name: string): Mixer {
    const mixer = propertyOf(this.target, name) as Mixer;
    afterPass(() => mixer.rest(false));
    return mixer;
  }

  /** A shorthand becomes its longhands, so that `padding` and `paddingLeft` share their channels. */
  private longhands(
    element: Styled,
    name: string,
    value: number | string | null,
  ): [name: string, text: string][] {
    let text = String(value ?? 'initial').trim();
    // jsdom takes any text for the lengths that the pattern names.
    const isLength = /(radius|gap|spacing|size)$|^m(in|ax)-/.test(name) && !('animate' in element);
    if (text && !isNaN(+text) && (isLength || !declare(element, name, text).style.length))
      text += 'px';
    const { style } = declare(element, name, text);
    // jsdom does not know every function, and leaves such a value out.
    if (!style.length && ('animate' in element || !/^[\w-]+\([^;!]*\)$/.test(text)))
      this.refuse(value);
    const [, variable] = /^var\(\s*(--[^\s,)]+)\s*\)$/.exec(text) ?? [];
    if (variable && 'animate' in element && element.isConnected && !computed(element, variable))
      this.refuse(value, `the element has no ${variable}`);
    // WebKit has longhands for an origin, but computes none of them.
    const parts = !style.length || name.endsWith('-origin') ? [name] : Array.from(style);
    if (value === null) return parts.map((part) => [part, '']);
    if (parts[0] === name) return [[name, style.getPropertyValue(name) || text]];
    // The parts of a shorthand that uses var() have no text until its variables are put in.
    const filled = text.replace(
      /var\(\s*(--[^\s,)]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)/g,
      (whole, own: string, fallback?: string) => computed(element, own) || (fallback ?? whole),
    );
    const textOf = (part: string, given: string): string =>
      declare(element, given, filled).style.getPropertyValue(part);
    return parts.map((part) => {
      const own = filled === text ? style.getPropertyValue(part) : textOf(part, name);
      // A part that is the whole of the value can go on following the variable.
      return [part, own && (filled === text || own !== textOf(part, part)) ? own : text];
    });
  }

  /** The text of a value for a property that the browser does not check. */
  private uncheckedText(mixer: Mixer, value: number | string | null): string {
    const { name, target } = mixer;
    if (value === null)
      return name[0] === '.'
        ? this.refuse(value, 'only a style or an attribute can be removed')
        : '';
    const isOwnText = name[0] === '.' && typeof Reflect.get(target, name.slice(1)) === 'string';
    const text = isOwnText ? String(value) : String(value).trim();
    const isNumber = text.trim() !== '' && !isNaN(+text);
    const isRefused =
      /^[-+]=/.test(text) ||
      (name[0] === '.'
        ? !isOwnText &&
          (isElement(target) || scrollSide(target, this.key) ? !isNumber : !/\d/.test(text))
        : // Nothing that could end a declaration or fetch anything gets further.
          !text ||
          /[;{}!<>\\]|url\(|\/\*/i.test(text) ||
          (name === '@d' && !commandsOf(text)) ||
          (isCss(name) && !declare(target as Element, name, text).style.length));
    if (isRefused) this.refuse(value);
    // A bare number is in the unit that the property has now, except that an attribute's is in its user units.
    const { value: present, nominal } = mixer.state;
    const { shape, units } = present ?? nominal;
    return isNumber && shape === AMOUNT && name[0] !== '@' ? text + units[0]!.name : text;
  }

  /** Each mixer that the key stands for, with the state that it has for a value. */
  states(value: number | string | null): [Mixer, State][] {
    const { target, key } = this;
    const name = nameOf(target, isElement(target) && key === 'tint' ? 'color' : key);
    if (!name) this.refuse(value, 'the element has no such property');
    const parts = /^-?[a-z]/.test(name)
      ? this.longhands(target as Styled, name, value)
      : [[name, this.uncheckedText(this.mixerOf(name), value)]];
    return parts.map(([part, text]) => {
      const mixer = this.mixerOf(part);
      const state = value === null ? { text, nominal: NO_VALUE } : mixer.stateOf(text);
      if (!state.nominal.numbers.every((number) => Math.abs(number) < 1e30)) this.refuse(value);
      return [mixer, state];
    });
  }

  change(value: number | string): Amounts {
    // The browser takes no negative width, so an amount to take away is checked without its sign.
    const text = String(value).trim();
    const sign = /^-[\d.]+[a-z%]*$/i.test(text) ? -1 : 1;
    const amounts: Amounts = {};
    for (const [mixer, { nominal }] of this.states(sign < 0 ? text.slice(1) : text)) {
      if (!mixer.prepareToAdd(nominal))
        this.refuse(
          value,
          'its present value has another form, so nothing can be added to it. Use to()',
        );
      nominal.numbers.forEach(
        (number, at) => (amounts[channelOf(mixer.name, VALUE_AT + at)] = number * sign + 0),
      );
    }
    return amounts;
  }
}

function addState(amounts: Amounts, { name }: Mixer, { nominal }: State, position: number): void {
  nominal.numbers.forEach((number, at) => (amounts[channelOf(name, VALUE_AT + at)] = number));
  amounts[channelOf(name, POSITION_AT)] = position;
}

/** The translator of an element, or of the keys of a plain object that take text. `row` is its index in its run. */
export function textTranslator(target: object, row: number): Translator {
  const single = (value: Given): number | string | null =>
    typeof value === 'string' || value === null ? value : (amountAt(value, row) ?? 0);
  return {
    element: target,
    flat: true,
    translate(key, given, role) {
      const translator = new KeyTranslator(target, key);
      const value = single(given);
      const known = translator.known(value, role);
      if (known) return known;
      if (role === 'change') return translator.change(value!);
      const amounts: Amounts = {};
      for (const [mixer, state] of translator.states(value)) {
        const position = mixer.addBlend(
          role === 'goal' ? undefined : state,
          role === 'from' ? undefined : state,
        );
        addState(amounts, mixer, state, position);
      }
      return amounts;
    },
    translateEnds(key, ...given) {
      const translator = new KeyTranslator(target, key);
      const values = given.map(single);
      const [start = {}, end = {}] = values.map((value) => translator.known(value, 'goal'));
      if (Object.keys(start).length && Object.keys(end).length) return [start, end];
      const [starts, goals] = values.map((value) => translator.states(value));
      const goalOf = new Map(goals);
      for (const [mixer, state] of starts) {
        const goal = goalOf.get(mixer) ?? state;
        const position = mixer.addBlend(state, goal);
        addState(start, mixer, state, position);
        addState(end, mixer, goal, position + 1);
      }
      return [start, end];
    },
  };
}
