export const SIZE = 64;

/** What a context has just drawn. `at` counts y from the top. */
export function pictureOf(gl) {
  const bytes = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  const at = (x, y) => [...bytes.subarray(4 * ((SIZE - 1 - y) * SIZE + x)).subarray(0, 3)];
  return { bytes, at };
}

/** How many pixels differ by more than rounding. */
export function differences(one, other) {
  let count = 0;
  for (let at = 0; at < one.bytes.length; at += 4) {
    if ([0, 1, 2].some((part) => Math.abs(one.bytes[at + part] - other.bytes[at + part]) > 3))
      count++;
  }
  return count;
}

export const [BLACK, WHITE, RED, BLUE] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 0],
  [0, 0, 255],
];

/** One row's values, by channel. */
export function rowOf({ values }, row) {
  return Object.fromEntries(Object.keys(values).map((name) => [name, values[name][row]]));
}
