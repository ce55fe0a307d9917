import type { Recipe } from '../../../src/actions/action.js';
import { amountAt } from '../../../src/actions/per-row.js';
import { OPACITY, channelName } from '../../../src/channels.js';
import * as op from '../../../src/protocol/ops.js';
import type { ChannelProperty } from './channel-property.js';
import { knownProperty, locate } from './properties.js';

// A goal that is given as a number is never translated. On a channel that is written in another unit, it must
// still be written as that number: a drawer at `100%` that goes to 0 ends on `0px`, whatever its width by then.

export function notePlainGoal(target: object, channel: number, value: number): void {
  if (channel > OPACITY) return;
  const [key, index] = locate(channelName(channel))!;
  (knownProperty(target, key) as ChannelProperty | undefined)?.notePlain(index, value);
}

/** How many of a leaf's parameters come before the columns of its goals, and how many each column has. */
function columnsOf({
  op: kind,
  params,
  channels,
}: Recipe): [head: number, length: number] | undefined {
  const count = channels.length;
  if (kind === op.TO || kind === op.FROM) return [0, 1];
  if (kind === op.TWEEN) return [0, 2];
  if (kind === op.SPRING) return [2, 1];
  if (kind === op.TABLE) return [params.length / (count + 1), params.length / (count + 1)];
  // The first parameter of the rest says whether their points are offsets.
  if (kind < op.JUMP || kind > op.SPLINE || params[0]) return undefined;
  const head = kind === op.JUMP ? 3 : 2;
  return [head, (params.length - head) / count];
}

/** Notes the ends of an action's To steps. With `named`, those on the targets that it names count too. */
export function notePlainGoals(
  step: Recipe,
  target: object | undefined,
  row: number,
  named: boolean,
): void {
  const [head, length] = (target && columnsOf(step)) ?? [];
  if (length) {
    step.channels.forEach((channel, index) => {
      for (const at of [0, length - 1])
        notePlainGoal(target!, channel, amountAt(step.params[head! + index * length + at], row));
    });
  }
  if (step.op === op.TARGETED && !named) return;
  const aim = step.op === op.TARGETED ? (step.subject as object) : target;
  for (const child of step.children) notePlainGoals(child, aim, row, named);
}
