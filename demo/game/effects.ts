import type { Container } from 'pixi.js';
import {
  callFunc,
  ease,
  fadeOut,
  moveBy,
  scaleTo,
  type Scope,
  sequence,
  spawn,
  tintTo,
} from 'tickwright';
import { addSprite, addText, COLORS, rgb } from './art.js';
import type { Point } from './messages.js';

export const destroy = callFunc((target) => (target as Container).destroy());

const shockwave = sequence(spawn(ease(scaleTo(0.45, 1.3), 'cubicOut'), fadeOut(0.45)), destroy);
const floatAway = sequence(spawn(moveBy(0.8, { y: -36 }), ease(fadeOut(0.8), 'cubicIn')), destroy);

export function along(angle: number, length: number): Point {
  return { x: Math.cos(angle) * length, y: Math.sin(angle) * length };
}

export function explode(scope: Scope, layer: Container, at: Point, color: number): void {
  const ring = addSprite(layer, 'ring', color, at);
  ring.scale.set(0.15);
  scope.run(ring, shockwave);

  const sparks = Array.from({ length: 10 }, () => addSprite(layer, 'spark', color, at));
  for (const spark of sparks) spark.rotation = Math.random() * 2 * Math.PI;
  scope.run(sparks, (index) => {
    const flight = moveBy(0.6, along(sparks[index].rotation, 40 + Math.random() * 90));
    return sequence(spawn(ease(flight, 'expoOut'), ease(fadeOut(0.6), 'quadIn')), destroy);
  });
}

export function flash(scope: Scope, sprite: Container, color: number): void {
  scope.set(sprite, { ...rgb(COLORS.white), scaleX: 1.3, scaleY: 1.3 });
  scope.run(sprite, spawn(tintTo(0.25, rgb(color)), ease(scaleTo(0.25, 1), 'quadOut')));
}

export function showPoints(scope: Scope, layer: Container, at: Point, points: number): void {
  scope.run(addText(layer, String(points), 14, at), floatAway);
}
