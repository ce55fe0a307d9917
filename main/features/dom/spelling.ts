import { pass } from './pass.js';
import { NUMBER, round } from './value.js';

/** A sum, such as `calc(100% - 2em)`, as amounts by unit. What is no plain unit, such as `var(--gap)`, counts as one. */
export type Terms = ReadonlyMap<string, number>;

export const isExpression = (unit: string): boolean => unit.includes('(');

/** Splits text at the matches of a sticky pattern that are outside all brackets. */
export function splitOutside(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0, depth = 0; at < text.length; at++) {
    separator.lastIndex = at;
    if (!depth && at > start && separator.test(text)) {
      parts.push(text.slice(start, at));
      start = at = separator.lastIndex;
    }
    depth += +(text[at] === '(') - +(text[at] === ')');
  }
  return [...parts, text.slice(start)].map((part) => part.trim());
}

const TERM = /* @__PURE__ */ new RegExp(`^(${NUMBER})(?:(%|[a-z]*)| \\* ([\\w-]*\\(.*\\)))$`, 'i');

/** A bare number is in the `base` unit. */
export function parseTerms(text: string, base: string): Terms {
  const terms = new Map<string, number>();
  const [, sum = text] =
    (splitOutside(text, /\s/y).length < 2 && /^calc\((.*)\)$/i.exec(text)) || [];
  for (const piece of splitOutside(sum, /\s(?=[-+]\s)/y)) {
    const term = piece.replace(/^[-+]\s+/, '');
    const [, amount = 1, suffix, factor = term] = TERM.exec(term) ?? [];
    const isCall = /^[\w-]*\(.*\)$/.test(factor) && splitOutside(factor, /\s/y).length < 2;
    const unit =
      suffix === undefined ? (isCall ? factor : `(${factor})`) : suffix.toLowerCase() || base;
    terms.set(unit, (terms.get(unit) ?? 0) + +amount * (/^-\s/.test(piece) ? -1 : 1));
  }
  return terms;
}

export function addTerms(a: Terms, b: Terms, weightOfA = 1, weightOfB = 1): Terms {
  const sum = new Map<string, number>();
  for (const unit of [...a.keys(), ...b.keys()])
    sum.set(unit, (a.get(unit) ?? 0) * weightOfA + (b.get(unit) ?? 0) * weightOfB);
  return sum;
}

function formatTerms(terms: Terms, base: string): string {
  const texts = [...terms]
    .filter(([, amount]) => round(amount))
    .map(([unit, amount]) =>
      !isExpression(unit)
        ? round(amount) + unit
        : amount === 1
          ? unit
          : `${round(amount)} * ${unit}`,
    );
  if (!texts.length) return 0 + ([...terms.keys()].find((unit) => !isExpression(unit)) ?? base);
  return texts.length > 1 || /^\(|^\S+ \*/.test(texts[0]) ? `calc(${texts.join(' + ')})` : texts[0];
}

interface Anchor {
  readonly value: number;
  readonly terms: Terms;
  /** The pass in which a user gave the text, if one did. */
  readonly givenIn: object | undefined;
}

/** Values that are this close are the same but for rounding on the way through the engine. */
const isNear = (a: number, b: number): boolean =>
  Math.abs(a - b) <= 1e-6 * Math.max(1, Math.abs(a));
/** A channel that is given new goals for ever forgets the oldest of so many anchors. */
const MOST_ANCHORS = 256;

/**
 * How one channel is written. The engine moves it in pixels or degrees, and the anchors say which text some of
 * those numbers stand for. Any other number is written as a blend of the two around it, so `100%` stays a
 * percentage all the way, and follows a box that is resized.
 */
export class Spelling {
  /** Oldest first. */
  private anchors: Anchor[] = [];

  constructor(private readonly base: string) {}

  get isPlain(): boolean {
    return this.anchors.every(({ terms }) => terms.size === 1 && terms.has(this.base));
  }

  termsAt(value: number): Terms {
    let [below, above, second]: (Anchor | undefined)[] = [];
    for (const anchor of this.anchors) {
      if (isNear(anchor.value, value)) return anchor.terms;
      if (anchor.value < value && anchor.value > (below?.value ?? -Infinity)) below = anchor;
      if (anchor.value > value && anchor.value < (above?.value ?? Infinity)) above = anchor;
    }
    const first = below ?? above;
    if (!first) return new Map([[this.base, value]]);
    // Beyond the last anchor, an overshoot goes on along the line from the one before.
    const away = (anchor: Anchor): number => Math.abs(anchor.value - first.value);
    for (const anchor of below && above ? [above] : this.anchors)
      if (anchor !== first && (!second || away(anchor) < away(second))) second = anchor;
    const part = second ? (value - first.value) / (second.value - first.value) : -Infinity;
    // Two anchors that are nearly one would magnify any change in what they measure.
    if (second && (part > -1 || away(second) >= 1))
      return addTerms(first.terms, second.terms, 1 - part, part);
    return addTerms(first.terms, new Map([[this.base, value - first.value]]));
  }

  textAt(value: number): string {
    return formatTerms(this.termsAt(value), this.base);
  }

  /** Says that a value stands for some terms. Unless `isGiven`, that yields to text that was given in this pass. */
  anchor(value: number, terms: Terms = new Map([[this.base, value]]), isGiven = false): void {
    const same = this.anchors.find((anchor) => isNear(anchor.value, value));
    if (!isGiven && pass && same?.givenIn === pass) return;
    const kept = this.anchors.filter((anchor) => anchor !== same).slice(1 - MOST_ANCHORS);
    this.anchors = [...kept, { value, terms, givenIn: isGiven ? pass : undefined }];
  }
}
