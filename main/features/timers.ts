import { Action, NONE, leaf } from '../../src/actions/action.js';
import { checkCount, checkFunction, checkNumber } from '../../src/check.js';
import { checkOptions } from '../../src/options.js';
import { TIMER } from '../../src/protocol/ops.js';
import type { ScheduleOptions, Timer } from '../api/types.js';
import {
  DEFAULT_SETTINGS,
  changeSettings,
  endRun,
  retime,
  startRun,
  type Kernel,
  type Run,
  type RunScope,
} from '../kernel/seams.js';

type Callback = (dt: number) => void;

const WHERE = 'schedule';
const OPTIONS = ['interval', 'delay', 'times', 'target'];

/** Returns `schedule`. A timer is a run of one step on its target, and so is paused and stopped as any run is. */
export function installTimers(
  kernel: Kernel,
): (scope: RunScope, callback: Callback, options?: ScheduleOptions) => Timer {
  const { stores } = kernel;
  const callbacks = new WeakMap<Run, Callback>();
  const settings = { ...DEFAULT_SETTINGS, unlisted: true };
  kernel.observe({ fired: (run, seconds) => callbacks.get(run)?.(seconds) });

  return (scope, callback, options = {}) => {
    checkFunction(WHERE, 'callback', callback);
    const {
      interval = 0,
      delay = 0,
      times = Infinity,
      target = {},
    } = checkOptions(WHERE, options, OPTIONS, undefined, kernel.warned);
    const params = [
      checkNumber(WHERE, 'interval', interval, 0),
      checkNumber(WHERE, 'delay', delay, 0) || interval,
      times,
    ];
    let left = times === Infinity ? times : checkCount(WHERE, 'times', times);
    stores.checkNotList(WHERE, target);
    // A timer on a whole store fires once, and not once for each node, so it runs on a stand-in.
    const whole = stores.wholeStoreOf(WHERE, target)?.whole;
    const targets = left ? [whole ? {} : target] : [];
    const action = new Action(leaf(WHERE, TIMER, Infinity, NONE, params));
    const run = startRun(kernel, { where: WHERE, scope, targets, action, settings });
    if (whole && !run.outcome) {
      kernel.runs.setWhole(run, whole);
      retime(kernel, run);
    }
    callbacks.set(run, (dt) => {
      if (!--left) endRun(kernel, run);
      callback(dt);
    });
    return {
      stop: () => endRun(kernel, run),
      pause: () => changeSettings(kernel, run, { paused: true }),
      resume: () => changeSettings(kernel, run, { paused: false }),
    };
  };
}
