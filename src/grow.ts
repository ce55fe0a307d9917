type Column = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/**
 * A copy of a column with room for `length` items, or the column itself if it has room. It grows by
 * an eighth rather than doubling, because spare room counts against the memory of every node.
 */
export function withRoom<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column;
  const larger = new (column.constructor as new (length: number) => T)(
    Math.max(length, column.length + (column.length >> 3) + 64),
  );
  larger.set(column);
  return larger;
}
