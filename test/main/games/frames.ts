/** A seeded generator of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Where every row is given the same x and y, two different numbers in one frame are a tear. */
export function findTear({ x, y }): string | undefined {
  for (let row = 0; row < x.length; row++) {
    if (x[row] !== x[0] || y[row] !== x[0])
      return `row ${row} is ${x[row]}, ${y[row]}, not ${x[0]}`;
  }
  return undefined;
}
