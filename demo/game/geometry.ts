import type { Point } from './messages.js';

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const bearing = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);
export const degrees = (radians: number): number => (radians * 180) / Math.PI;

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

export function along(angle: number, length: number, from: Point = { x: 0, y: 0 }): Point {
  return { x: from.x + Math.cos(angle) * length, y: from.y + Math.sin(angle) * length };
}
