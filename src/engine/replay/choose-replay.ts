// Decides from an action's shape how a seek reaches the values that playing gives. A needless replay costs
// only time, so each rule errs on that side. Random trees in the tests hold the rules to the steps.

import type { RowValues } from '../../actions/per-row.js';
import { Ease } from '../steps/ease.js';
import { Leaf, addedTo } from '../steps/leaf.js';
import { Multiply } from '../steps/linear.js';
import { Repeat } from '../steps/repeat.js';
import { ReverseTime } from '../steps/reverse-time.js';
import { Series } from '../steps/series.js';
import { Spawn } from '../steps/spawn.js';
import { hasAny, stepsIn, writtenBy, type Step } from '../steps/step.js';
import { TimeWarp } from '../steps/time-warp.js';
import { Replay } from './replay.js';

/** A step's number that differs by row. */
interface RowNumber {
  readonly step: Step;
  /** The parameter's index. It is below 0 for the duration. */
  readonly index: number;
  readonly rows: RowValues;
}

/** The steps for which one of these numbers is 0 or less in some row. */
function stepsReachingZero(numbers: readonly RowNumber[]): Set<Step> {
  const reaching = numbers.filter(({ rows }) => rows.some((value) => value <= 0));
  return new Set(reaching.map(({ step }) => step));
}

/** The channels that an action's `scaleBy` steps may take to 0 or through it. */
function zeroedChannels(root: Step, numbers: readonly RowNumber[]): number {
  if (!root.multiplies) return 0;
  const inSomeRow = stepsReachingZero(numbers.filter(({ step }) => step instanceof Multiply));
  return writtenBy(
    stepsIn(root, Multiply).filter(
      (step) => inSomeRow.has(step) || step.params.some((factor) => factor <= 0),
    ),
  );
}

/** Whether a step may take more than one leaf over the same time twice. */
function retraces(step: Step): boolean {
  return step instanceof TimeWarp && !(step instanceof Ease && step.children[0] instanceof Leaf);
}

/** Whether a step is a repeat whose laps cannot be found again from the values that the first one found. */
function hidesLaps(step: Step): boolean {
  return step instanceof Repeat && (step.hasFroms || step.hasSprings || !!step.multiplies);
}

/** Whether a step is a spawn in which two children write one of some channels. */
function sharesAny(step: Step, channels: number): boolean {
  let written = 0;
  for (const { writes } of step instanceof Spawn ? step.children : []) {
    if (writes & written & channels) return true;
    written |= writes;
  }
  return false;
}

/** Whether a `scaleBy` meets another step in such a way that their order within a tick counts. */
function mixesFactors(root: Step, zeroed: number): boolean {
  if (!root.multiplies) return false;
  const added = addedTo(root);
  return hasAny(root, (step) => sharesAny(step, zeroed | (root.multiplies & added)));
}

/** Whether a step warps time over the starts of To steps, so that one stride may miss a start that ticks would pass. */
function warpsStarts(step: Step): boolean {
  if (!(step instanceof TimeWarp && step.owns)) return false;
  return hasAny(
    step.children[0],
    (inner) => inner instanceof Series || retraces(inner) || inner.overlaps,
  );
}

/** Whether playing an action in one stride may give other values than playing it in many. */
function dependsOnTicks(root: Step, zeroed: number): boolean {
  const leavesTraces = (step: Step): boolean =>
    root.overlaps || step.hasSprings || !!step.multiplies || hasAny(step, hidesLaps);
  return (
    mixesFactors(root, zeroed) || hasAny(root, (step) => warpsStarts(step) && leavesTraces(step))
  );
}

/** Whether a To step may take its channel at time 0, but after those that are primed. */
function takesAfterPriming(step: Step, instantInSomeRow: ReadonlySet<Step>): boolean {
  if (!step.owns) return false;
  const first = step instanceof Leaf ? step : step.children[0];
  if (!(step instanceof Spawn) && (!first.duration || instantInSomeRow.has(first))) return true;
  const leading = step instanceof Spawn ? step.children : step.children.slice(0, 1);
  return leading.some((child) => takesAfterPriming(child, instantInSomeRow));
}

/** Whether steps that move one channel at the same time may not be undone one by one. */
function tanglesOverlaps(root: Step, numbers: readonly RowNumber[]): boolean {
  if (!root.overlaps) return false;
  if (root.multiplies) return true;
  const instantInSomeRow = stepsReachingZero(numbers.filter(({ index }) => index < 0));
  return hasAny(root, (step) =>
    step instanceof Spawn
      ? step.contested && takesAfterPriming(step, instantInSomeRow)
      : retraces(step) || step instanceof Repeat,
  );
}

/** Whether going back through a step may leave a channel with the wrong owner. */
function hidesOwners(step: Step): boolean {
  if (!(step instanceof TimeWarp && step.owns)) return false;
  const [child] = step.children;
  if (step instanceof ReverseTime && !(child instanceof Leaf)) return true;
  return step.changesOwner && hasAny(child, retraces);
}

/** What takes a finite action to the time of a seek, if its steps alone cannot. */
export function chooseReplay(root: Step, numbers: readonly RowNumber[]): Replay | undefined {
  if (root.duration === Infinity || !root.children.length) return undefined;
  const zeroed = zeroedChannels(root, numbers);
  if (dependsOnTicks(root, zeroed)) return new Replay(root, true);
  const isTangled =
    !!(zeroed || root.multiplies & root.owns) ||
    tanglesOverlaps(root, numbers) ||
    (root.changesOwner && hasAny(root, hidesOwners)) ||
    hasAny(root, hidesLaps);
  return isTangled ? new Replay(root, false) : undefined;
}
