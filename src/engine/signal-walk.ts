import { EPSILON } from './cursor.js';
import { Repeat } from './steps/repeat.js';
import { Sequence } from './steps/sequence.js';
import { Signal } from './steps/signals.js';
import { Speed } from './steps/speed.js';
import type { Step } from './steps/step.js';

/** A run ends within EPSILON of its duration, and a signal at its very end must be sent by then. */
export const SLACK = 2 * EPSILON;

/**
 * Finds the callbacks and removals of an action that has a formula. None is inside an easing, a yoyo or a
 * reversal, so each has one moment in each lap.
 */
export class SignalWalk {
  /** The signals up to this time have been sent, or were passed by a seek. */
  sentUpTo = -Infinity;
  /** The time that is being played to. */
  until = NaN;

  constructor(private readonly onSignal: (signal: Signal, moment: number) => void) {}

  /**
   * Sends a step's signals that are due, and returns the moment of the first that is not. The step begins at
   * `start`, and one of its seconds is `scale` of the walk's.
   */
  send(step: Step, start: number, scale: number): number {
    if (!step.hasSignals || start === Infinity) return Infinity;
    if (step instanceof Signal) {
      if (start > this.until) return start;
      if (start > this.sentUpTo) this.onSignal(step, start);
      return Infinity;
    }
    const { children, params } = step;
    if (step instanceof Speed) return this.send(children[0], start, scale / params[0]);
    if (step instanceof Repeat) return this.sendLaps(children[0], params[0], start, scale);
    const turns = step instanceof Sequence ? step.turns : children.length;
    let next = Infinity;
    for (let index = 0, begins = start; index < turns && begins < next; index++) {
      next = Math.min(next, this.send(children[index], begins, scale));
      if (step instanceof Sequence) begins += children[index].duration * scale;
    }
    return next;
  }

  private sendLaps(lap: Step, count: number, start: number, scale: number): number {
    const length = lap.duration * scale;
    if (length === Infinity) return this.send(lap, start, scale);
    // A lap's last signal may fall on the next lap's start, so the search begins one lap early.
    let index = Math.max(Math.floor((this.sentUpTo - start) / length) - 1, 0);
    for (; index < count; index++) {
      const next = this.send(lap, start + index * length, scale);
      if (next < Infinity) return next;
    }
    return Infinity;
  }
}
