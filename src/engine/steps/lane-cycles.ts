import type { Cursor } from '../cursor.js';
import { CARRY_ON, MIRROR, ONCE, THERE_AND_BACK } from '../lane-builder.js';
import { Ease } from './ease.js';
import { By, Linear, To } from './linear.js';
import { Bezier } from './nonlinear.js';
import { Spawn } from './spawn.js';
import type { Step } from './step.js';
import { Yoyo } from './yoyo.js';

/** Whether a step has no boundary between its start and end, and only leaves that `accepts`. */
function isOneLeg(step: Step, accepts: (leaf: Step) => boolean): boolean {
  if (step instanceof Ease) return step.curve.hasExactEnds && isOneLeg(step.children[0], accepts);
  if (!(step instanceof Spawn)) return accepts(step);
  for (const child of step.children)
    if (child.duration !== step.duration || !isOneLeg(child, accepts)) return false;
  return true;
}

const isPolynomial = (leaf: Step): boolean => leaf instanceof Linear || leaf instanceof Bezier;
const isBy = (leaf: Step): boolean => leaf instanceof By;

/**
 * Whether `next` takes every channel back along the way that `present` is going, and so on for
 * ever.
 */
function goesBack(present: Step, next: Step, cursor: Cursor): boolean {
  if (present.constructor !== next.constructor || present.duration !== next.duration) return false;
  if (present instanceof By || present instanceof To)
    return present.isUndoneBy(next as Linear, cursor);
  if (
    present instanceof Ease
      ? !present.curve.hasExactEnds || present.curve !== (next as Ease).curve
      : !(present instanceof Spawn)
  )
    return false;
  const { children } = present;
  if (children.length !== next.children.length) return false;
  for (let index = 0; index < children.length; index++) {
    if (
      children[index].duration !== present.duration ||
      !goesBack(children[index], next.children[index], cursor)
    )
      return false;
  }
  return true;
}

/**
 * The cycle for the lanes of an endless repeat whose lap is at `time`. `twoLegs` says that the lap
 * is a sequence of two steps.
 */
export function cycleOf(lap: Step, twoLegs: boolean, time: number, cursor: Cursor): number {
  if (lap instanceof Yoyo) return isOneLeg(lap.children[0], isPolynomial) ? MIRROR : ONCE;
  if (!twoLegs) return isOneLeg(lap, isBy) ? CARRY_ON : ONCE;
  const leg = +(time >= lap.children[0].duration);
  return goesBack(lap.children[leg], lap.children[1 - leg], cursor) ? THERE_AND_BACK : ONCE;
}
