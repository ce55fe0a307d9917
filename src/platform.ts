/** One of Node's own modules, reached in a way that bundlers for browsers leave alone. */
export function nodeModule(name: string): unknown {
  return (
    globalThis as { process?: { getBuiltinModule?(name: string): unknown } }
  ).process?.getBuiltinModule?.(name);
}

/**
 * A copy such as posting the value to another thread would make. It throws if the value cannot be posted.
 * Jest's jsdom hides `structuredClone`, and Node's serializer does the same work.
 */
export function clone<Value>(value: Value): Value {
  const { structuredClone } = globalThis as { structuredClone?: (value: Value) => Value };
  if (structuredClone) return structuredClone(value);
  const v8 = nodeModule('node:v8') as {
    serialize(value: Value): unknown;
    deserialize(bytes: unknown): Value;
  };
  return v8.deserialize(v8.serialize(value));
}

/** As `queueMicrotask`, which a test's fake timers may replace. They leave promises alone. */
export function inMicrotask(callback: () => void): void {
  void Promise.resolve().then(callback);
}
