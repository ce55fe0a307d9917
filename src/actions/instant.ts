import { SCALE_X, SCALE_Y, VISIBLE } from '../channels.js';
import { checkFunction, checkName, refuse } from '../check.js';
import { CALL, DELAY, OFF, ON, REMOVE, SWITCH, TO, TOGGLE } from '../protocol/ops.js';
import { Action, NONE, leaf, type Plain } from './action.js';
import { axesStep, type Point } from './axes.js';
import { findLabel, type Label } from './labels.js';
import { POSITION } from './move.js';

function switchStep(where: string, channel: number, state: number): Plain {
  return new Action(leaf(where, SWITCH, 0, [channel], [state]));
}

/**
 * Makes the target visible.
 * @example sequence(show(), fadeIn(0.2));
 */
export function show(): Plain {
  return switchStep('show', VISIBLE, ON);
}

/**
 * Hides the target.
 * @example sequence(fadeOut(0.2), hide());
 */
export function hide(): Plain {
  return switchStep('hide', VISIBLE, OFF);
}

/**
 * Hides a visible target, and shows a hidden one.
 * @example repeatForever(sequence(delay(0.5), toggleVisibility()));
 */
export function toggleVisibility(): Plain {
  return switchStep('toggleVisibility', VISIBLE, TOGGLE);
}

/**
 * Jumps to a point.
 * @example sequence(place({ x: -50 }), moveBy(2, { x: 900 }));
 */
export function place(point: Point): Plain {
  return axesStep('place', TO, 0, 'point', POSITION, point);
}

function flip(where: string, channel: number, on: boolean): Plain {
  if (typeof on !== 'boolean') refuse(where, 'on', 'a boolean', on);
  return switchStep(where, channel, on ? ON : OFF);
}

/**
 * Mirrors the target left to right, or ends the mirroring: it sets the sign of `scaleX`.
 * @example sequence(flipX(true), moveBy(1, { x: -100 }));
 */
export function flipX(on: boolean): Plain {
  return flip('flipX', SCALE_X, on);
}

/**
 * Mirrors the target top to bottom, or ends the mirroring: it sets the sign of `scaleY`.
 * @example runtime.run(fish, flipY(true));
 */
export function flipY(on: boolean): Plain {
  return flip('flipY', SCALE_Y, on);
}

/**
 * Takes the target out of its scene or page, and stops its other runs and its timers.
 * @example runtime.run(toast, sequence(fadeOut(0.2), removeSelf()));
 */
export function removeSelf(): Plain {
  return new Action(leaf('removeSelf', REMOVE, 0, NONE, NONE));
}

/**
 * Calls a function with the target, on the thread that started the run.
 * @example sequence(moveBy(1, { x: 100 }), callFunc(() => console.log('arrived')));
 */
export function callFunc<T extends object = object>(callback: (target: T) => unknown): Plain {
  checkFunction('callFunc', 'callback', callback);
  return new Action(leaf('callFunc', CALL, 0, NONE, NONE, callback));
}

/**
 * Names a moment, for `seek` and for positions in a `timeline`.
 * @example runtime.run(card, sequence(fadeIn(1), label('shown'), fadeOut(1))).seek('shown');
 */
export function label(name: string): Plain {
  checkName('label', name);
  const subject: Label = { name, find: findLabel };
  return new Action(leaf('label', DELAY, 0, NONE, NONE, subject));
}
