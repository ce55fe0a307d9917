/** One of Node's own modules, reached in a way that bundlers for browsers leave alone. */
export function nodeModule(name: string): unknown {
  return (
    globalThis as { process?: { getBuiltinModule?(name: string): unknown } }
  ).process?.getBuiltinModule?.(name);
}

/** A global that every browser and Node has. Jest's jsdom hides it, and it is then found outside Jest's sandbox. */
export function platformGlobal<Value>(name: 'MessageChannel' | 'structuredClone'): Value {
  return ((globalThis as Record<string, unknown>)[name] ??
    (nodeModule('node:vm') as { runInThisContext(code: string): unknown }).runInThisContext(
      name,
    )) as Value;
}

/** A copy such as posting the value to another thread would make. It throws if the value cannot be posted. */
export function clone<Value>(value: Value): Value {
  return platformGlobal<(value: Value) => Value>('structuredClone')(value);
}
