import { refuse } from '../../../src/check.js';

/** A part of a path's length: 0.5 or `'50%'`. */
export type Fraction = number | `${number}%`;

/** A fraction as a number. It may be up to `beyond` outside 0..1. */
export function checkFraction(where: string, name: string, given: unknown, beyond = 0): number {
  const isText = typeof given === 'string' && /\d/.test(given);
  const number = isText ? +given.replace(/%\s*$/, '') / (given.includes('%') ? 100 : 1) : given;
  return typeof number === 'number' && number >= -beyond && number <= 1 + beyond
    ? number
    : refuse(where, name, `from ${-beyond} to ${1 + beyond}, such as 0.5 or '50%'`, given);
}
