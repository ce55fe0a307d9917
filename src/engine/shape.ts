// Actions that differ only in their numbers have one shape, and can share a program or a formula.

import type { Program } from './program.js';
import { Custom } from './steps/custom.js';
import { Blink, Frames, Switch } from './steps/discrete.js';
import { Ease } from './steps/ease.js';
import { Emit } from './steps/emit.js';
import { Glide } from './steps/glide.js';
import { Leaf } from './steps/leaf.js';
import { Bezier, Jump, Spline, Table } from './steps/nonlinear.js';
import { Repeat } from './steps/repeat.js';
import { Timer } from './steps/signals.js';
import type { Step } from './steps/step.js';
import { Wobble } from './steps/wobble.js';

/** The shape of an action that is known to have no formula, and shares nothing. */
export const NO_SHAPE = -1;

const kinds = /* @__PURE__ */ new Map<unknown, number>();

/** How many of a step's first parameters belong to its shape. */
export function fixedParams(step: Step): number {
  if (step instanceof Table) return step.params.length / (step.channels.length + 1);
  if (step instanceof Spline || step instanceof Bezier) return 2;
  if (step instanceof Jump) return 1;
  const isFixed = [Ease, Repeat, Switch, Blink, Frames].some((kind) => step instanceof kind);
  return isFixed ? step.params.length : 0;
}

export function mixHash(hash: number, value: number): number {
  return (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + value) & 0x3fffffff;
}

function hashOf(step: Step): number {
  if (!kinds.has(step.constructor)) {
    const hasNoFormula = [Custom, Emit, Glide, Timer, Wobble].some((kind) => step instanceof kind);
    kinds.set(step.constructor, hasNoFormula ? NO_SHAPE : kinds.size + 1);
  }
  let hash = kinds.get(step.constructor) as number;
  if (hash === NO_SHAPE) return hash;
  const { params, children } = step;
  hash = mixHash(mixHash(mixHash(hash, params.length), step.owns), +!step.duration);
  if (step instanceof Leaf) for (const channel of step.channels) hash = mixHash(hash, channel);
  for (let index = fixedParams(step); index--;) hash = mixHash(hash, (params[index] * 1e6) | 0);
  for (let index = 0; index < children.length; index++) {
    const child = hashOf(children[index]);
    if (child === NO_SHAPE) return child;
    hash = mixHash(hash, child);
  }
  return hash || 1;
}

/** Programs of one shape have the same number, and others nearly always differ. */
export function shapeOf(program: Program): number {
  return (program.shape ||= program.namedTargets.length ? NO_SHAPE : hashOf(program.root));
}
