import type { Runtime, RuntimeOptions } from 'tickwright';
import { addBox } from '../box.js';

/** The call that is measured. It resolves when its result is there, and throws if that is wrong. */
export type Act = () => unknown;

/** One way in which a job can be large. */
export interface Shape {
  readonly options?: RuntimeOptions;
  /** Builds what is not measured, for a job of some size. */
  prepare(runtime: Runtime, size: number): Act | Promise<Act>;
}

export const MANUAL: RuntimeOptions = { clock: 'manual', tickRate: 64 };

export function listOf<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => itemAt(index));
}

export const points = (count: number): { x: number }[] => listOf(count, () => ({ x: 0 }));

/** Boxes that stay inside the viewport, where the browser cannot skip them. */
export const boxes = (count: number): HTMLElement[] =>
  listOf(count, (index) => addBox((index % 100) * 6, Math.floor(index / 100) * 6, 4));

export function check(what: string, value: number, wanted: number): void {
  if (!(Math.abs(value - wanted) <= 1e-6 * (1 + Math.abs(wanted))))
    throw new Error(`${what} is ${value}, and should be ${wanted}.`);
}
