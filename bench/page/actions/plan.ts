// Eight motions, and the numbers that every contender is given for them.
import { spread } from '../motion-plan.js';

// prettier-ignore
export type SceneName = 'tween' | 'patrol' | 'jump' | 'spring' | 'path' | 'particle' | 'keyframes' | 'stacked';
export type Channel = 'x' | 'y' | 'rotation' | 'opacity';
export type Node = Record<Channel, number>;

export const CHANNELS_OF: Record<SceneName, Channel[]> = {
  tween: ['x', 'y'],
  patrol: ['x', 'y', 'rotation'],
  jump: ['x', 'y'],
  spring: ['x', 'y'],
  path: ['x', 'y', 'rotation'],
  particle: ['x', 'y', 'opacity'],
  keyframes: ['x', 'y'],
  stacked: ['x'],
};

/** What differs from one target to the next. Delays are scattered, so neighbours are at different steps. */
export interface Numbers<Each> {
  /** Where it starts. */
  x: Each;
  y: Each;
  /** Where it goes to, or how far. */
  toX: Each;
  toY: Each;
  /** The seconds of one step of an endless motion. */
  short: Each;
  /** The seconds of a motion that outlasts the trial. */
  long: Each;
  delay: Each;
}

export function planNumbers(count: number): Numbers<Float32Array> {
  const column = (axis: number, least: number, range: number): Float32Array =>
    new Float32Array(count).map((_, index) => least + spread(index, axis) * range);
  return {
    x: column(0, 0, 100),
    y: column(1, 0, 100),
    toX: column(3, 1000, 1000),
    toY: column(4, 1000, 1000),
    short: column(6, 0.4, 0.7),
    long: column(5, 30, 30),
    delay: column(7, 0, 1),
  };
}

export function mapNumbers<A, B>(numbers: Numbers<A>, map: (each: A) => B): Numbers<B> {
  const entries = Object.entries(numbers).map(([name, each]) => [name, map(each)]);
  return Object.fromEntries(entries) as Numbers<B>;
}

export const TURN_SECONDS = 0.3;
export const WAIT_SECONDS = 0.2;
export const HOPS = 20;
export const HOP_HEIGHT = 80;
/** It swings for half a minute. */
export const SPRING = { stiffness: 30, damping: 0.6 };
export const PATH = 'M0 0C200 -150 400 150 600 0S900 -200 800 200S300 500 100 300';
export const KEYS = { x: [0, 300, 120, 0], y: [0, -80, 200, 0] };
export const SWING = 40;
