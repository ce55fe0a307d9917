// What the entries that take a scope have in common.

import { refuse } from '../../../src/check.js';
import type { Binding, Playback, Scope } from '../../api/types.js';
import { INSIDE, type Inside, type Kernel } from '../../kernel/seams.js';
import { isElement, type Styled } from '../dom/style.js';

export { INSIDE };

export type ScopeInside = Inside<Scope, Playback>;

/** There is nothing inside a scope whose runtime has been disposed, or whose component has gone. */
export function insideOf(where: string, scope: Scope): ScopeInside | undefined {
  const find = (scope as { [INSIDE]?: () => ScopeInside | undefined } | undefined)?.[INSIDE];
  const inside = (find ?? refuse(where, 'scope', 'a runtime or a scope', scope))();
  return inside?.kernel.closed ? undefined : inside;
}

export function checkElement(where: string, name: string, value: unknown): Styled {
  return isElement(Object(value)) ? (value as Styled) : refuse(where, name, 'an element', value);
}

/** Checks one element, or a list of them. */
export function checkElements(where: string, name: string, value: unknown): Styled[] {
  const isList =
    !isElement(Object(value)) && typeof value === 'object' && Symbol.iterator in Object(value);
  const list = isList ? [...(value as Iterable<unknown>)] : [value];
  return list.map((each) => checkElement(where, name, each));
}

/** Returns what gives a runtime its own state of a feature, which is made when it is first asked for. */
export function perKernel<State>(make: (kernel: Kernel) => State): (kernel: Kernel) => State {
  const states = new WeakMap<Kernel, State>();
  return (kernel) => states.get(kernel) ?? states.set(kernel, make(kernel)).get(kernel)!;
}

const bindingsOf = /* @__PURE__ */ perKernel((kernel) => {
  const bindings = new Set<() => void>();
  kernel.observe({ closed: () => bindings.forEach((stop) => stop()) });
  return bindings;
});

/**
 * Calls `setUp`, and has all that it has done undone when the binding is stopped, its scope is reverted or its
 * runtime is disposed. `setUp` gives the signal to its listeners, and lists the rest in `undo`.
 */
export function bind(
  inside: ScopeInside | undefined,
  setUp: (inside: ScopeInside, signal: AbortSignal, undo: (() => void)[]) => void,
): Binding {
  if (!inside) return { stop() {} };
  const controller = new AbortController();
  const undo: (() => void)[] = [];
  const bindings = bindingsOf(inside.kernel);
  function stop(): void {
    bindings.delete(stop);
    controller.abort();
    while (undo.length) undo.pop()!();
  }
  setUp(inside, controller.signal, undo);
  bindings.add(stop);
  if (inside.scope.parent) inside.scope.addCleanUp(stop);
  return { stop };
}
