import { LIMITS } from './limits.js';

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === 'function') return 'a function';
  return isObject(value) ? 'an object' : String(value);
}

export function isObject(value: unknown): value is object {
  return Object(value) === value;
}

/** Throws the error for bad input: where it was given, which argument, what is wanted, what came. */
export function refuse(
  where: string,
  name: string,
  wanted: string,
  got: unknown,
  remedy = '',
): never {
  const message = `${where}: "${name}" must be ${wanted}, got ${describe(got)}.${remedy && ' '}${remedy}`;
  throw typeof got === 'number' ? new RangeError(message) : new TypeError(message);
}

export function refuseLimit(where: string, limit: keyof typeof LIMITS): never {
  throw new RangeError(`${where}: past the limit "${limit}" of ${LIMITS[limit]}. Use fewer.`);
}

/** Whether a value is a number that a channel can hold. */
export function isNumber(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= LIMITS.magnitude;
}

export function checkNumber(
  where: string,
  name: string,
  value: unknown,
  least = -Infinity,
): number {
  if (isNumber(value) && value >= least) return value;
  const range = least > -Infinity ? `from ${least} to` : 'within ±';
  return refuse(where, name, `a finite number (${range} ${LIMITS.magnitude})`, value);
}

export function checkPositive(where: string, name: string, value: unknown): number {
  return checkNumber(where, name, value) > 0
    ? (value as number)
    : refuse(where, name, 'above 0', value);
}

export function checkCount(
  where: string,
  name: string,
  value: unknown,
  least = 0,
  remedy = '',
): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  return refuse(where, name, `a whole number >= ${least}`, value, remedy);
}

export function checkObject<T>(where: string, name: string, value: T): T & object {
  return isObject(value) ? value : refuse(where, name, 'an object', value);
}

/** This check is for options, and so lets `undefined` pass. */
export function checkType(where: string, name: string, value: unknown, type: string): void {
  if (value !== undefined && typeof value !== type) refuse(where, name, `a ${type}`, value);
}

export function checkFunction(where: string, name: string, value: unknown): void {
  if (typeof value !== 'function') refuse(where, name, 'a function', value);
}

export function checkName(where: string, name: unknown): void {
  if (typeof name !== 'string' || !name) refuse(where, 'name', 'a string that is not empty', name);
}

/** Whatever was thrown, as an Error. */
export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(describe(thrown), { cause: thrown });
}
