import { atRest } from './css-motion.js';
import { measure } from './measure.js';
import { pass } from './pass.js';
import { Property, type Restored } from './property.js';
import { Spelling, addTerms, parseTerms, type Terms } from './spelling.js';
import { computed, saveInline, unresolved, type Styled } from './style.js';
import {
  formatTransforms,
  parseTransform,
  unitOf,
  type ParsedTransform,
  type Perspective,
} from './transform.js';
import { round } from './value.js';

/** Not every browser counts the `transform` attribute of SVG as a style. */
export function transformAttribute(element: Element): string {
  const list = (element as Partial<SVGGraphicsElement>).transform?.baseVal;
  if (!list?.length) return '';
  return String([...list].reduce((all, { matrix }) => all.multiply(matrix), new DOMMatrix()));
}

/** An element's `transform` or `opacity`, which is written from known channels. */
export class ChannelProperty extends Property {
  declare readonly target: Styled;
  /** By index, for the channels that have been given as text. */
  private spellings: (Spelling | undefined)[] = [];
  private perspective: Perspective | undefined;
  /** The pose on screen when it was loaded, if CSS was then moving it. `numbers` have the pose at rest. */
  private passing: readonly number[] | undefined;

  baseUnit(index: number): string {
    return this.name === 'transform' ? unitOf(index) : '';
  }

  /** Whether some channel is written in another unit than its number's. */
  get isSpelled(): boolean {
    return this.spellings.some((spelling) => spelling && !spelling.isPlain);
  }

  private parse(inline: string): Pick<ParsedTransform, 'pose' | 'terms'> & { passing?: number[] } {
    const { target, name } = this;
    if (name === 'opacity') {
      const terms = inline.includes('(') ? parseTerms(inline, '') : undefined;
      const value = terms ? measure(target, terms, '', 0) : NaN;
      // A detached element computes nothing, and jsdom little.
      if (Number.isNaN(value))
        return { pose: [+(computed(target, name) || inline || 1)], terms: [] };
      return { pose: [value], terms: [terms] };
    }
    // A variable that stands for whole functions is left to the browser, as a keyword is.
    const isReadable = /^none$|\(/.test(inline) && !/(^|\)\s*)var\(/.test(inline);
    const text = isReadable ? inline : unresolved(target, name);
    const read = (list: string): ParsedTransform =>
      parseTransform(target, list.includes('(') ? list : transformAttribute(target));
    const restingText = (!isReadable && atRest(target, name)) || text;
    const parsed = read(restingText);
    this.perspective = parsed.perspective;
    return restingText === text ? parsed : { ...parsed, passing: read(text).pose };
  }

  protected load(inline: string): string {
    const { pose, terms, passing } = this.parse(inline);
    this.passing = passing;
    // Steps that have been given their goals may yet pass through the anchors.
    if (!this.runs.size && !(pass && pass === this.loadedIn)) this.spellings = [];
    this.numbers = pose;
    pose.forEach((value, index) => {
      const own = terms[index];
      const isSpelled = own && (own.size > 1 || !own.has(this.baseUnit(index)));
      if (isSpelled) this.spellings[index] ??= new Spelling(this.baseUnit(index));
      this.spellings[index]?.anchor(value, own);
    });
    return this.textOf(pose);
  }

  /**
   * A run starts from where a CSS transition or animation has brought the channels that it names. The others keep
   * their values at rest, or the run would leave them half-way for good.
   */
  override read(index: number): number {
    const { passing, numbers } = this;
    if (!passing || this.shown) return super.read(index);
    if (pass && !this.runs.size) {
      numbers[index] = passing[index];
      this.origin.text = this.textOf(numbers);
    }
    return passing[index];
  }

  /** Says that a step is going to a channel's value, which was given as some terms. */
  spell(index: number, value: number, terms: Terms): void {
    if (!this.spellings[index]) {
      this.spellings[index] = new Spelling(this.baseUnit(index));
      this.spellings[index].anchor(this.read(index));
    }
    this.spellings[index].anchor(value, terms, true);
  }

  /** Says that a step is going to add to a channel an amount, which was given as some terms. */
  spellChange(index: number, amount: number, terms: Terms): void {
    const base = this.baseUnit(index);
    if (!amount || (terms.size === 1 && terms.has(base))) return;
    const present = this.read(index);
    const start = this.spellings[index]?.termsAt(present) ?? new Map([[base, present]]);
    this.spell(index, present + amount, addTerms(start, terms));
  }

  /** Says that a step is going to a channel's value, which was given as a number. */
  notePlain(index: number, value: number): void {
    this.spellings[index]?.anchor(value);
  }

  /** Makes the style sheets' value the one to go back to, and returns its numbers. */
  aimAtSheets(): readonly number[] {
    const { target, name } = this;
    const putBack = saveInline(target, name);
    target.style.removeProperty(name);
    const restore = saveInline(target, name);
    const { pose, terms } = this.parse('');
    putBack();
    pose.forEach((value, index) => terms[index] && this.spell(index, value, terms[index]));
    this.origin = { inline: '', text: this.textOf(pose), restore, isWanted: true };
    return pose;
  }

  keyframesOf(poses: readonly (readonly number[])[], spellings = this.spellings): string[] {
    const texts = poses.map((pose) =>
      pose.map(
        (value, index) => spellings[index]?.textAt(value) ?? round(value) + this.baseUnit(index),
      ),
    );
    if (this.name === 'opacity') return texts.flat();
    const lists = formatTransforms(texts, this.perspective);
    // In WebKit, `none` does not beat the attribute.
    const isBeaten = lists[0] === 'none' && this.target.hasAttribute('transform');
    return isBeaten ? lists.fill('translate(0px, 0px)') : lists;
  }

  textOf(numbers: readonly number[]): string {
    return this.keyframesOf([numbers])[0];
  }

  write(numbers: readonly number[] = this.numbers): void {
    const text = this.textOf(numbers);
    this.passing = undefined;
    if (this.origin.isWanted && text === this.origin.text) this.restore();
    else this.writeText(text);
  }

  /** Zero is the same in any unit. */
  protected override isLikeOrigin(text: string): boolean {
    const { numbers, origin } = this;
    const spellings = this.spellings.map((spelling, index) =>
      /^0[a-z%]*$/.test(spelling?.textAt(numbers[index]) ?? '') ? undefined : spelling,
    );
    return text === origin.text || this.keyframesOf([numbers], spellings)[0] === origin.text;
  }

  override rest(hasEnded: boolean): Restored | undefined {
    // No frame brings a goal that has the same number as the start, though it is in another unit.
    if (
      hasEnded &&
      this.spellings.length &&
      !this.runs.size &&
      !this.shown &&
      this.inline === this.seen
    ) {
      if (this.isWritten || this.textOf(this.numbers) !== this.origin.text) this.write();
    }
    return super.rest(hasEnded);
  }

  protected forgetSteps(): void {
    // A percentage may be another number by the next run.
    this.isCurrent &&= this.isWritten && !this.isSpelled;
    if (!this.isCurrent) return;
    this.spellings = [];
    this.takeOrigin(this.seen!, this.textOf(this.numbers));
  }

  saveGoal(index: number): () => [] {
    const { origin } = this;
    const value = this.numbers[index];
    const terms = this.spellings[index]?.termsAt(value);
    return () => {
      if (terms) this.spell(index, value, terms);
      this.origin = origin;
      return [];
    };
  }
}

/** An element's `visible` channel. */
export class Visibility extends Property {
  declare readonly target: Styled;

  protected load(inline: string): string {
    this.numbers = [/hidden|collapse/.test(computed(this.target, this.name) || inline) ? 0 : 1];
    return this.textOf(this.numbers);
  }

  textOf([isVisible]: readonly number[]): string {
    return isVisible ? 'visible' : 'hidden';
  }

  keyframesOf(poses: readonly (readonly number[])[]): string[] {
    return poses.map((pose) => this.textOf(pose));
  }

  /** An inline `visible` would show the element inside a hidden parent, so it is written only where it is needed. */
  write(numbers: readonly number[] = this.numbers): void {
    if (numbers[0] && this.origin.text === 'visible') this.restore();
    else this.writeText(this.textOf(numbers));
  }

  /** The origin stays, for a later run that shows the element again. */
  protected forgetSteps(): void {
    this.isCurrent &&= this.isWritten && this.origin.text === 'visible';
  }

  saveGoal(): () => [] {
    return () => [];
  }
}
