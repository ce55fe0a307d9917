import { POSITIONS_PER_BLEND } from '../../../src/protocol/position.js';
import { findWays, isLiteral, vanishes, type Journey, type State, type Way } from './ends.js';
import { isCss } from './inline.js';
import { pass } from './pass.js';
import { normalizePath, roundFlags, spaceOut } from './path-data.js';
import { probe, probeAll, type Question } from './probe.js';
import { Property } from './property.js';
import { computed, dependsOnLayout, isElement, unresolved, type Styled } from './style.js';
import {
  AMOUNT,
  NO_VALUE,
  areAlike,
  blendValues,
  formatValue,
  neutralValue,
  parseValue,
  type Value,
} from './value.js';

// A mixer's numbers are its position, the position that the step found, and then those of the value.
export const POSITION_AT = 0;
export const FOUND_AT = 1;
export const VALUE_AT = 2;

/** One step's way between two states. An end that is missing is the state that the step found. */
export interface Blend {
  readonly start: State | undefined;
  readonly goal: State | undefined;
  found: State;
  foundAt: number;
  way?: Way | undefined;
  /** The browser's latest answer, where it has to be asked for each progress. */
  answer?: readonly [progress: number, text: string] | undefined;
  /** The run whose step it is. It is null until that has been launched. */
  run: object | null | undefined;
}

export interface Motion {
  readonly mixer: Mixer;
  readonly blend: Blend;
  readonly progress: number;
}

/** Ids go round, so that a position keeps its precision. */
const IDS = 2 ** 20;

const idOf = (position: number): number => Math.round(position / POSITIONS_PER_BLEND);
const progressOf = (position: number): number => position - idOf(position) * POSITIONS_PER_BLEND;
const isOnTheWay = ({ start, goal }: Blend, progress: number): boolean =>
  start !== goal && progress !== 0 && progress !== 1;

/**
 * A property whose value is text. The engine's position says which blend is in force and how far along it is, and
 * the mixer makes the text from that. The engine also moves the value's numbers, as they were when the run started.
 * What it has beyond the straight line between those is a spring's velocity or a By step, and is added to the blend.
 */
export class Mixer extends Property {
  override numbers = [0, 0];
  readonly blends = new Map<number, Blend>();
  private originState!: State;
  private lastId = 0;

  /** The element by which units and keywords are understood. A field's text is not CSS, so it has none. */
  private get element(): Styled | undefined {
    return this.name[0] !== '.' && isElement(this.target) ? this.target : undefined;
  }

  readonly parse = (text: string): Value => {
    const { name } = this;
    const spaced =
      name === '@d' ? (normalizePath(text) ?? text) : name[0] === '@' ? spaceOut(text) : text;
    return parseValue(this.element, name, spaced);
  };

  /** A text with its numbers. `resolve` gives its computed value, in whose shape every spelling of it is the same. */
  stateOf(text: string, resolve = () => probe(this.element!, this.name, text)): State {
    const { name } = this;
    let nominal = this.parse(text);
    const isPlain = name.startsWith('--')
      ? !text.includes('var(')
      : isLiteral(nominal) && nominal.shape.length === 1;
    if (isCss(name) && text && !isPlain) nominal = this.parse(resolve() || text);
    return { text, nominal: name === 'transform' ? NO_VALUE : nominal };
  }

  private originText(inline: string): string {
    const { name, element } = this;
    return isCss(name) ? inline || unresolved(element!, name) : inline;
  }

  override refresh(trust?: boolean, isTextEnough?: boolean): this {
    // The engine's numbers go on from those that it was given, so they must stay while a run has them.
    return this.runs.size ? this : super.refresh(trust, isTextEnough);
  }

  protected load(inline: string, isChanged: boolean, isTextEnough: boolean): string {
    const { name, target } = this;
    this.isNumeric = name[0] === '.' && typeof Reflect.get(target, name.slice(1)) === 'number';
    const text = this.originText(inline);
    const state = (this.originState = isTextEnough
      ? { text, nominal: NO_VALUE }
      : this.stateOf(text, () => computed(this.element!, name)));
    // A detached element computes nothing, and jsdom little.
    if (name === 'color' && !state.nominal.numbers.length) state.nominal = this.parse('#000');
    // The position stays unless the user has changed the text, which is how a `from` knows that it was left unfinished.
    const position = isChanged ? this.nextId() * POSITIONS_PER_BLEND : this.numbers[POSITION_AT];
    this.numbers = [position, 0, ...state.nominal.numbers];
    this.blends.set(idOf(position), {
      start: state,
      goal: state,
      found: state,
      foundAt: 0,
      run: undefined,
    });
    this.forgetBlends();
    return text;
  }

  private nextId(): number {
    do this.lastId = (this.lastId % IDS) + 1;
    while (this.blends.has(this.lastId) && this.blends.size < IDS);
    return this.lastId;
  }

  /** The state on screen, without what the engine has added to it. */
  get state(): State {
    const numbers = this.shown?.(this.numbers) ?? this.numbers;
    this.blendAt(numbers);
    return this.stateAt(numbers[POSITION_AT]) ?? this.originState;
  }

  /** Adds the blend of a step that is being translated, and returns the position at which it begins. */
  addBlend(start: State | undefined, goal: State | undefined): number {
    const id = this.nextId();
    const blend: Blend = {
      start,
      goal,
      found: start && goal ? start : this.state,
      foundAt: 0,
      run: null,
    };
    this.blends.set(id, blend);
    pass?.afterwards.push(() => (blend.run ??= undefined));
    return id * POSITIONS_PER_BLEND;
  }

  /** Lets a By step add to a value that has no numbers yet, such as `none`. It says whether the two now have one shape. */
  prepareToAdd(change: Value): boolean {
    const { state } = this;
    if (
      !state.nominal.numbers.length &&
      !this.runs.size &&
      /^(none|auto|normal|)$/.test(state.nominal.shape)
    ) {
      state.nominal = neutralValue(change);
      this.numbers.splice(VALUE_AT, Infinity, ...state.nominal.numbers);
    }
    const isBuiltIn = /^-?[a-z]/.test(this.name);
    // Part of the way between two shapes, the numbers have no shape to check.
    return (
      areAlike(state.nominal, change, !isBuiltIn) ||
      (this.runs.size > 0 && state.nominal === NO_VALUE)
    );
  }

  /** Forgets the blends whose runs have gone, unless they are on screen or were found by the one that is. */
  forgetBlends(): void {
    const inUse = [POSITION_AT, FOUND_AT].map((index) => idOf(this.numbers[index]));
    for (const [id, { run }] of this.blends)
      if (run !== null && !(run && this.runs.has(run)) && !inUse.includes(id))
        this.blends.delete(id);
  }

  protected forgetSteps(): void {
    this.isCurrent = false;
    this.forgetBlends();
  }

  /** The blend that some numbers are in, with the state that they say it found. */
  private blendAt(numbers: readonly number[]): Blend | undefined {
    const blend = this.blends.get(idOf(numbers[POSITION_AT]));
    const foundAt = numbers[FOUND_AT];
    if (blend && !(blend.start && blend.goal) && foundAt !== blend.foundAt) {
      blend.found = this.stateAt(foundAt) ?? blend.found;
      blend.foundAt = foundAt;
      blend.way = blend.answer = undefined;
    }
    return blend;
  }

  journeyOf({ start, goal, found }: Blend): Journey {
    const { element, name, parse } = this;
    return { element, name, parse, start: start ?? found, goal: goal ?? found };
  }

  questionOf(blend: Blend, progress: number): Question {
    const { start, goal } = this.journeyOf(blend);
    return { element: this.element!, name: this.name, start: start.text, end: goal.text, progress };
  }

  private stateAt(position: number): State | undefined {
    const blend = this.blends.get(idOf(position));
    if (!blend) return undefined;
    const { start = blend.found, goal = blend.found } = blend;
    const progress = progressOf(position);
    if (!isOnTheWay(blend, progress)) return progress === 1 ? goal : start;
    blend.way ??= findWays([this.journeyOf(blend)])[0];
    const { mix, values, isWhole, switchAt } = blend.way;
    if (mix) return mix(progress);
    const isShared = start.nominal.shape === goal.nominal.shape;
    const nominal = isShared ? blendValues(start.nominal, goal.nominal, progress) : NO_VALUE;
    if (values) {
      let value = blendValues(...values, progress);
      if (isWhole) value = { ...value, numbers: value.numbers.map(Math.round) };
      const hasNumbers = nominal.shape === value.shape;
      return { text: this.format(value), value, nominal: hasNumbers ? nominal : NO_VALUE };
    }
    if (switchAt !== undefined) {
      const shown = switchAt === 1 || (switchAt && progress < switchAt) ? start : goal;
      return shown === this.originState && !shown.nominal.numbers.length
        ? shown
        : { text: shown.text, nominal: NO_VALUE };
    }
    if (blend.answer?.[0] !== progress)
      blend.answer = [progress, probeAll([this.questionOf(blend, progress)])[0]];
    return { text: blend.answer[1], nominal: NO_VALUE };
  }

  private format(value: Value): string {
    const { name } = this;
    const text = formatValue(name, value);
    if (name === '@d') return roundFlags(text);
    // An easing may overshoot to a negative size, and `z-index` takes whole numbers only.
    if (/^@(r[xy]?|width|height)$/.test(name) && text[0] === '-') return '0';
    const isRefused = (tried: string): boolean => globalThis.CSS?.supports?.(name, tried) === false;
    if (!/^-?[a-z]/.test(name) || !isRefused(text)) return text;
    const limited = formatValue(name, value, true);
    // A fraction of a grid cannot be in calc().
    return isRefused(limited) ? text.replace(/(?<![\w-])-[\d.]+/g, '0') : limited;
  }

  /** The state that some numbers show, with what the engine has added. */
  private stateFor(numbers: readonly number[]): State {
    this.blendAt(numbers);
    const state = this.stateAt(numbers[POSITION_AT]) ?? this.originState;
    const { nominal, value = nominal } = state;
    const added = nominal.numbers.map(
      (number, index) => (numbers[VALUE_AT + index] ?? number) - number,
    );
    if (added.every((amount) => Math.abs(amount) < 5e-6)) return state;
    const sum = { ...value, numbers: value.numbers.map((number, index) => number + added[index]) };
    return { text: this.format(sum), value: sum, nominal };
  }

  textOf(numbers: readonly number[]): string {
    return this.stateFor(numbers).text;
  }

  write(numbers: readonly number[] = this.numbers): void {
    const state = this.stateFor(numbers);
    if (state === this.originState) this.restore();
    else this.writeText(state.text);
  }

  /** One colour has many spellings. One length does not: `80px` is not `auto`, though they may measure the same. */
  protected override isLikeOrigin(text: string): boolean {
    const { name, origin, originState } = this;
    if (text === origin.text) return true;
    if (/var\(|current/i.test(text)) return false;
    const { nominal, value = nominal } = this.stateFor(this.numbers);
    const [now, then] = dependsOnLayout(name)
      ? [text, origin.text].map(this.parse)
      : [value, originState.nominal];
    return areAlike(now, then) && formatValue(name, now) === formatValue(name, then);
  }

  keyframesOf(poses: readonly (readonly number[])[]): string[] {
    const states = poses.map((pose) => this.stateFor(pose));
    // A compositor takes an animation only if all its keyframes have one shape.
    const shaped = states
      .map(({ value, nominal }) => value ?? nominal)
      .find(({ numbers }) => numbers.length);
    const none = shaped && !vanishes(shaped) ? this.format(neutralValue(shaped)) : 'none';
    return states.map(({ text }) => (text === 'none' ? none : text));
  }

  /** The first number of the value on screen, in pixels where that is a length. */
  get shownNumber(): number | undefined {
    const numbers = this.shown?.(this.numbers) ?? this.numbers;
    const { nominal, value = nominal, text } = this.stateFor(numbers);
    const needsLayout =
      value.shape === AMOUNT && (value.numbers[1] || !isLiteral(this.parse(text)));
    const measured =
      needsLayout && isCss(this.name) ? parseFloat(computed(this.element!, this.name)) : NaN;
    return Number.isNaN(measured)
      ? value.numbers[0] || value.numbers[value.shape === AMOUNT ? 1 : 0]
      : measured;
  }

  saveGoal(): () => Iterable<[index: number, value: number]> {
    const { origin, originState, state } = this;
    const id = idOf(this.numbers[POSITION_AT]);
    return () => {
      Object.assign(this, { origin, originState });
      this.blends.set(id, { start: state, goal: state, found: state, foundAt: 0, run: undefined });
      return state.nominal.numbers.map((number, index) => [VALUE_AT + index, number]);
    };
  }

  /** Has the blend on screen measured again, and says whether it had been. */
  remeasure(): boolean {
    const blend = this.blendAt(this.numbers);
    if (!blend?.way?.isProbed || this.shown) return false;
    blend.way = blend.answer = undefined;
    return true;
  }

  /** While the origin shows, a style sheet or a scroll may have changed the value that the first step starts from. */
  refreshOrigin(): void {
    if (this.isWritten || (pass && pass === this.loadedIn)) return;
    const { inline } = this;
    this.originState.text = this.originText(inline);
    if (inline === this.origin.inline) this.origin.text = this.originState.text;
    else this.takeOrigin((this.seen = inline), this.originState.text);
  }

  /** The blend that the mixer is part of the way through, if any. */
  get motion(): Motion | undefined {
    const blend = this.blendAt(this.numbers);
    const progress = progressOf(this.numbers[POSITION_AT]);
    return blend && isOnTheWay(blend, progress) ? { mixer: this, blend, progress } : undefined;
  }
}
