import { checkCount, checkType, isObject, refuse } from '../../src/check.js';

/**
 * Rows to draw: a batch, a pool, or a view from `attachBatch`.
 * @example const source: RowSource = runtime.batch(1000, { x: 0, y: 0 });
 */
export interface RowSource {
  readonly count: number;
  /** A column for each channel, in the runtime's units. The arrays stay the same. */
  readonly values: Readonly<Record<string, Float32Array>>;
  /** If the source has this, it is called before each render. */
  update?(): unknown;
}

/**
 * The tie between rows and the object that draws them.
 * @example
 * const binding: RowBinding = bindInstances(mesh, batch);
 * binding.stop();
 */
export interface RowBinding {
  /** Stops drawing the rows, and leaves the object as it was. The rows' runs go on. */
  stop(): void;
}

export type Values = Partial<RowSource['values']>;

export function checkSource(where: string, source: RowSource): void {
  if (!isObject(source) || !isObject(source.values) || Array.isArray(source)) {
    const remedy = isObject(source) && 'parts' in source ? 'Give it to attachBatch first.' : '';
    refuse(where, 'source', 'a batch, a pool or a view of one', source, remedy);
  }
  const count = checkCount(where, 'source.count', source.count);
  checkType(where, 'source.update', (source as { update?: unknown }).update, 'function');
  for (const [name, column] of Object.entries(source.values)) {
    if (!(column instanceof Float32Array) || column.length < count)
      refuse(where, `source.values.${name}`, `a Float32Array of ${count}`, column);
  }
}

/** As in the engine, `r`, `g` and `b` are a colour only where there are all three. */
export function isTinted({ r, g, b }: Values): boolean {
  return !!(r && g && b);
}

const bound = /* @__PURE__ */ new WeakSet<object>();

export function checkUnbound(where: string, name: string, object: object): void {
  if (bound.has(object))
    refuse(where, name, 'free of other rows', object, 'Call stop() on its binding first.');
}

/** Marks `object` as bound until the first `stop`, which calls `undo`. */
export function bindingOf(object: object, undo: () => void): RowBinding {
  let isStopped = false;
  bound.add(object);
  return {
    stop() {
      if (isStopped) return;
      isStopped = true;
      bound.delete(object);
      undo();
    },
  };
}
