import { ELASTIC, POINTS } from '../src/easing/families.js';
import type { Engine } from '../src/engine/engine.js';
import { Ease } from '../src/engine/steps/ease.js';
import { Linear } from '../src/engine/steps/linear.js';
import { Repeat } from '../src/engine/steps/repeat.js';
import { Sequence } from '../src/engine/steps/sequence.js';
import { Speed } from '../src/engine/steps/speed.js';
import type { Step } from '../src/engine/steps/step.js';
import { NEXT_ON_NODE } from '../src/engine/tracks.js';
import { STAGE_SIZE } from '../src/protocol/commands.js';

/** When some nodes' tracks will move some channels. Times are ticks from now. */
export interface MotionTiming {
  /** When the last finite step ends, or 0 if none is left. */
  end: number;
  /**
   * For each finite step that is left: when it starts if it is a simple move, and otherwise NaN.
   */
  readonly simpleMoveStarts: number[];
  /** The endless repeats. The period is 0 for endless motion that has no laps. */
  readonly loops: { readonly start: number; readonly period: number }[];
}

/** Whether a step goes along one line, with no ripple that could hide between a few samples. */
function isSimpleMove(step: Step): boolean {
  if (!(step instanceof Ease)) return step instanceof Linear;
  const [, family] = step.params;
  return family !== ELASTIC && family !== POINTS && step.children[0] instanceof Linear;
}

/** Works out the timing from the steps' durations, without running them. A tick moves the clock by `tick`. */
export function timingOf(
  engine: Engine,
  refs: readonly number[],
  mask: number,
  tick: number,
): MotionTiming {
  const { runner } = engine;
  const timing: MotionTiming = { end: 0, simpleMoveStarts: [], loops: [] };

  const note = (start: number, end: number): void => {
    if (end > 0) timing.simpleMoveStarts.push(Math.max(start, 0));
    timing.end = Math.max(timing.end, end);
  };

  /** `scale` is ticks for each of the step's seconds. */
  const walk = (step: Step, start: number, scale: number): void => {
    const { children, duration } = step;
    if (!(step.writes & mask) || start === Infinity) return;
    if (duration < Infinity) note(isSimpleMove(step) ? start : NaN, start + duration * scale);
    else if (!children.length || (step instanceof Repeat && children[0].duration < Infinity)) {
      timing.loops.push({
        start: Math.max(start, 0),
        period: (children[0]?.duration ?? 0) * scale,
      });
    } else {
      for (const child of children) {
        walk(child, start, step instanceof Speed ? scale / step.params[0] : scale);
        if (step instanceof Sequence) start += child.duration * scale;
      }
    }
  };

  for (const ref of refs) {
    let track = runner.stageOf(ref).firstTrack[ref % STAGE_SIZE];
    for (; track; track = runner.heap.integers[2 * track + NEXT_ON_NODE]) {
      const scale = runner.tickRate / (runner.runOf(track).speed * tick);
      if (!runner.isRunning(track) || !Number.isFinite(scale)) continue;
      const root = runner.select(track);
      const start = -runner.time * scale;
      if (scale > 0) walk(root, start, scale);
      // Played backwards, a track ends a tick after it is back at its start.
      else if (root.writes & mask) note(NaN, start + 1);
    }
  }
  return timing;
}

export const isWhole = (number: number): boolean => Math.abs(number - Math.round(number)) < 1e-7;

/**
 * The ticks after which all the loops repeat together. It is 0 if that is more than `most`, or if
 * anything else moves first: a looping Web Animation can have a delay, but no opening motion.
 */
export function commonPeriod({ end, loops }: MotionTiming, most: number): number {
  const longest = loops.reduce((all, { period }) => Math.max(all, period), -Infinity);
  if (end || loops.some(({ start, period }) => period < 1 || start !== loops[0].start)) return 0;
  for (let common = longest; common > 0 && common <= most; common += longest) {
    if (loops.every(({ period }) => isWhole(common / period))) return common;
  }
  return 0;
}
