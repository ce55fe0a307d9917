import { readInline, saveText, writeInline } from './inline.js';
import { pass } from './pass.js';

/** What a property was before the runs that have it now. */
export interface Origin {
  /** The target's own text, which is empty where the style sheets gave the value. */
  readonly inline: string;
  /** The value as this code writes it. */
  text: string;
  readonly restore: () => void;
  /** Whether a step is going back to it as such, so that it counts even if the style sheets have changed. */
  isWanted?: boolean;
}

/** A value that has been left to the style sheets: the text that it ended on, and the one that they gave for it. */
export interface Restored {
  readonly text: string;
  readonly sheetText: string;
}

/** One thing that is written on a target, and the channels behind it. `inline.ts` says what a name may be. */
export abstract class Property {
  /** The values of its channels. */
  numbers: number[] = [];
  /** The runs of any runtime that write it. */
  readonly runs = new Set<object>();
  origin!: Origin;
  /** The inline text as we last saw it. Any other text there is the user's doing. */
  seen: string | undefined;
  /** Whether the inline text is one that a run or `set` has made. */
  isWritten = false;
  /** While an animation covers the inline style: turns `numbers` into those on screen. */
  shown: ((numbers: readonly number[]) => number[]) | undefined;
  /** Whether `numbers` hold for as long as the inline text does. Style sheets and boxes change unannounced. */
  isCurrent = false;
  /** The pass in which it was loaded. */
  protected loadedIn: object | undefined;
  /** Whether it is a field that held a number. */
  protected isNumeric = false;

  constructor(
    readonly target: object,
    readonly name: string,
  ) {}

  /** Reads `numbers` from the target, and returns their text. `isChanged` says that the user has set the inline text. */
  protected abstract load(inline: string, isChanged: boolean, isTextEnough: boolean): string;
  abstract textOf(numbers: readonly number[]): string;
  /** The texts for one animation's keyframes, which the browser must be able to blend. */
  abstract keyframesOf(poses: readonly (readonly number[])[]): string[];
  /** Writes some numbers to the target. */
  abstract write(numbers?: readonly number[]): void;
  /** No run has the property any more, so what was kept for their steps can go. */
  protected abstract forgetSteps(): void;
  /** Returns what lets a channel's present value be shown again as it is now. That gives any other numbers to set, by index. */
  abstract saveGoal(index: number): () => Iterable<[index: number, value: number]>;

  get inline(): string {
    return readInline(this.target, this.name);
  }

  /** The number that a channel shows. */
  read(index: number): number {
    return (this.shown?.(this.numbers) ?? this.numbers)[index] ?? 0;
  }

  /**
   * Reads the target again if it may have changed. With `trust`, only the inline text is taken to change. A step
   * that finds its own way says that the text is enough, and spares a mixer taking the numbers out of it.
   */
  refresh(trust = false, isTextEnough = false): this {
    if (this.shown) return this;
    const { inline } = this;
    const isChanged = inline !== this.seen;
    if (!isChanged && (trust || this.isCurrent || (pass && pass === this.loadedIn))) return this;
    this.takeOrigin(inline, this.load(inline, isChanged, isTextEnough));
    this.loadedIn = pass;
    this.seen = inline;
    this.isCurrent = false;
    this.isWritten &&= !isChanged;
    return this;
  }

  protected takeOrigin(inline: string, text: string): void {
    this.origin = { inline, text, restore: saveText(this.target, this.name, this.isNumeric) };
  }

  writeText(text: string): void {
    const { target, name } = this;
    // If the target throws, it has kept another value than `numbers`, and the next reader must ask it.
    this.isCurrent = false;
    writeInline(target, name, text, this.isNumeric);
    // Reading a field such as `scrollTop` back would force a layout between two writes.
    this.seen = name[0] === '.' ? text : this.inline;
    this.isCurrent = this.isWritten = true;
  }

  restore(): void {
    this.origin.restore();
    this.seen = this.origin.inline;
    this.isWritten = false;
    this.isCurrent = this.runs.size > 0;
  }

  /** Whether the present numbers, which have this text, come to the same value as the origin. */
  protected isLikeOrigin(text: string): boolean {
    return text === this.origin.text;
  }

  /**
   * Tidies up once no run has the property. If a run `hasEnded` where the first began, the target gets its own
   * text back. The result is there if that is right only for as long as the style sheets have not changed.
   */
  rest(hasEnded: boolean): Restored | undefined {
    if (this.runs.size || this.shown) return undefined;
    const { origin } = this;
    const mayRestore = hasEnded && this.name[0] !== '.' && (this.isWritten || !!origin.isWanted);
    const text = mayRestore && this.inline === this.seen && this.textOf(this.numbers);
    const isBack = text !== false && this.isLikeOrigin(text);
    if (isBack) this.restore();
    this.forgetSteps();
    return isBack && !origin.inline && !origin.isWanted
      ? { text, sheetText: origin.text }
      : undefined;
  }
}
