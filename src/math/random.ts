// Random numbers as a function of a seed and a place, so that any thread gets the same ones, in any order.

const asFloat = /* @__PURE__ */ new Float64Array(1);
const asIntegers = /* @__PURE__ */ new Int32Array(asFloat.buffer);

/** Stirs a whole number into a 32-bit seed. Neighbouring numbers give unrelated seeds. */
export function stir(seed: number, value: number): number {
  let bits = (seed + Math.imul(value, 0x9e3779b9)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** A 32-bit seed for any number that a user gives, however large or fractional. */
export function seedOf(value: number): number {
  asFloat[0] = value + 0;
  return stir(stir(1, asIntegers[0]), asIntegers[1]);
}

/** The number at one place of a seed's stream, from 0 up to 1. */
export function unitAt(seed: number, place: number): number {
  // The seed goes in twice, since streams would otherwise be one sequence, entered at different places.
  return (stir(stir(seed, place) ^ seed, 1) >>> 0) / 2 ** 32;
}
