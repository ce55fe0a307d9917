import { LIMITS } from '../../limits.js';

/** A point in the plane. */
export interface Point2D {
  readonly x: number;
  readonly y: number;
}

/** An elliptical arc as SVG gives it, with positive radii and distinct ends. */
export interface Arc {
  readonly kind: 'arc';
  readonly from: Point2D;
  readonly to: Point2D;
  readonly radiusX: number;
  readonly radiusY: number;
  readonly tiltDegrees: number;
  readonly large: boolean;
  readonly clockwise: boolean;
}

/** One piece of a path, in absolute coordinates. Quadratic curves are raised to cubics. */
export type Segment =
  | { readonly kind: 'move'; readonly to: Point2D }
  | { readonly kind: 'line'; readonly from: Point2D; readonly to: Point2D }
  | { readonly kind: 'cubic'; readonly points: readonly [Point2D, Point2D, Point2D, Point2D] }
  | Arc;

const SPACES = /[ \t\n\r\f]*/y;
const SEPARATOR = /[ \t\n\r\f]*,?[ \t\n\r\f]*/y;
const COMMAND = /[mlhvcsqtaz]/iy;
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const FLAG = /[01]/y;
const ARGUMENT_AHEAD = /(?=[\d.,+-])/y;
const COMMA_BEFORE_COMMAND = /,(?=\s*[mlhvcsqtaz])/iy;

class Scanner {
  readonly #text: string;
  #position = 0;
  /** A comma may stand between two arguments, but not after a command's letter. */
  #afterArgument = false;

  constructor(text: string) {
    this.#text = text;
  }

  atEnd(): boolean {
    this.#take(SPACES);
    return this.#position === this.#text.length;
  }

  hasArgument(): boolean {
    this.#take(SPACES);
    if (this.#afterArgument) this.#take(COMMA_BEFORE_COMMAND);
    return this.#take(ARGUMENT_AHEAD) !== undefined;
  }

  command(first: boolean): string {
    this.#take(SPACES);
    this.#afterArgument = false;
    if (first) return this.#take(/m/iy) ?? this.#fail('"M" or "m" to start the path');
    return this.#take(COMMAND) ?? this.#fail('a command (one of M L H V C S Q T A Z)');
  }

  number(): number {
    const token = this.#argument(NUMBER, 'a number');
    const value = Number(token);
    if (Math.abs(value) <= LIMITS.magnitude) return value;
    this.#position -= token.length;
    return this.#fail(`a number within ±${LIMITS.magnitude}`);
  }

  /** A flag is one character, so `01` is two flags. */
  flag(): boolean {
    return this.#argument(FLAG, 'an arc flag (0 or 1)') === '1';
  }

  #argument(pattern: RegExp, expected: string): string {
    this.#take(this.#afterArgument ? SEPARATOR : SPACES);
    this.#afterArgument = true;
    return this.#take(pattern) ?? this.#fail(expected);
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#position;
    const token = pattern.exec(this.#text)?.[0];
    this.#position += token?.length ?? 0;
    return token;
  }

  #fail(expected: string): never {
    const upcoming = this.#text.slice(this.#position, this.#position + 12);
    const found = upcoming ? JSON.stringify(upcoming) : 'the end of the text';
    throw new SyntaxError(
      `followPath: "path" needs ${expected} at position ${this.#position}, got ${found}. ` +
        'Give SVG path data, such as "M0 0 L100 50".',
    );
  }
}

/** The point `fraction` of the way from `a` to `b`. */
export function between(a: Point2D, b: Point2D, fraction: number): Point2D {
  return { x: a.x + (b.x - a.x) * fraction, y: a.y + (b.y - a.y) * fraction };
}

/**
 * Reads SVG path data. It yields as it goes, so a caller can refuse an oversized path without
 * reading all of it. The first segment is always a move.
 */
export function* parsePath(text: string): Generator<Segment, void> {
  const scanner = new Scanner(text);
  let pen: Point2D = { x: 0, y: 0 };
  let subpathStart = pen;
  // What S and T mirror: the last control point, if the previous command was of their family.
  let control = pen;
  let previous = '';

  do {
    const letter = scanner.command(previous === '');
    let command = letter.toUpperCase();
    const relative = letter !== command;
    const readX = (): number => scanner.number() + (relative ? pen.x : 0);
    const readY = (): number => scanner.number() + (relative ? pen.y : 0);
    const readPoint = (): Point2D => ({ x: readX(), y: readY() });
    const mirrored = (family: string): Point2D =>
      family.includes(previous) ? between(control, pen, 2) : pen;

    do {
      const from = pen;
      switch (command) {
        case 'M':
          pen = subpathStart = readPoint();
          yield { kind: 'move', to: pen };
          command = 'L'; // Further pairs after a move are lines.
          break;
        case 'C':
        case 'S': {
          const first = command === 'C' ? readPoint() : mirrored('CS');
          control = readPoint();
          pen = readPoint();
          yield { kind: 'cubic', points: [from, first, control, pen] };
          break;
        }
        case 'Q':
        case 'T':
          control = command === 'Q' ? readPoint() : mirrored('QT');
          pen = readPoint();
          yield {
            kind: 'cubic',
            points: [from, between(from, control, 2 / 3), between(pen, control, 2 / 3), pen],
          };
          break;
        case 'A': {
          const shape = {
            radiusX: Math.abs(scanner.number()),
            radiusY: Math.abs(scanner.number()),
            tiltDegrees: scanner.number(),
            large: scanner.flag(),
            clockwise: scanner.flag(),
          };
          pen = readPoint();
          const curved = shape.radiusX && shape.radiusY && (pen.x !== from.x || pen.y !== from.y);
          yield curved ? { kind: 'arc', from, to: pen, ...shape } : { kind: 'line', from, to: pen };
          break;
        }
        default:
          if (command === 'Z') pen = subpathStart;
          else if (command === 'H') pen = { x: readX(), y: pen.y };
          else if (command === 'V') pen = { x: pen.x, y: readY() };
          else pen = readPoint();
          yield { kind: 'line', from, to: pen };
      }
      previous = command;
    } while (command !== 'Z' && scanner.hasArgument());
  } while (!scanner.atEnd());
}
