// What the entries that take a scope have in common.

import { refuse } from '../../../src/check.js';
import type { Binding, Playback, Scope } from '../../api/types.js';
import { INSIDE, type Inside, type Kernel } from '../../kernel/seams.js';
import { isElement, type Styled } from '../dom/style.js';

export { INSIDE };

export type ScopeInside = Inside<Scope, Playback>;

/** There is nothing inside a scope that has been disposed, alone or with its runtime, or whose component has gone. */
export function insideOf(where: string, scope: Scope): ScopeInside | undefined {
  const find = (scope as { [INSIDE]?: () => ScopeInside | undefined } | undefined)?.[INSIDE];
  const inside = (find ?? refuse(where, 'scope', 'a runtime or a scope', scope))();
  return inside?.scope.isDisposed ? undefined : inside;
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

/**
 * Calls `setUp`, and has all that it has done undone when the binding is stopped, or its scope is reverted or
 * disposed, alone or with its runtime. `setUp` gives the signal to its listeners, and lists the rest in `undo`.
 */
export function bind(
  inside: ScopeInside | undefined,
  setUp: (inside: ScopeInside, signal: AbortSignal, undo: (() => void)[]) => void,
): Binding {
  if (!inside) return { stop() {} };
  const controller = new AbortController();
  const undo: (() => void)[] = [];
  let forget: (() => void) | undefined = undefined;
  function stop(): void {
    forget?.();
    controller.abort();
    while (undo.length) undo.pop()!();
  }
  setUp(inside, controller.signal, undo);
  forget = inside.scope.onDispose(stop);
  if (inside.scope.parent) inside.scope.addCleanUp(stop);
  return { stop };
}
