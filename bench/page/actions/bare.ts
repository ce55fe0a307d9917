// Each scene as a loop that one would write for it alone, on the page's own thread.
import * as plan from './plan.js';
import type { Channel, Numbers, SceneName } from './plan.js';

type Columns = Record<Channel, Float32Array>;
type Loop = (out: Columns, numbers: Numbers<Float32Array>, seconds: number) => void;

const DECAY = plan.SPRING.damping / 2;
const FREQUENCY = Math.sqrt(plan.SPRING.stiffness - DECAY * DECAY);

/** The part of the way that the spring has gone. */
export function springAt(seconds: number): number {
  const angle = FREQUENCY * seconds;
  return 1 - Math.exp(-DECAY * seconds) * (Math.cos(angle) + (DECAY / FREQUENCY) * Math.sin(angle));
}

const sineInOut = (t: number): number => (1 - Math.cos(Math.PI * t)) / 2;

const PATH_PIECES = 1024;
let pathTable: Float32Array | undefined;

/** x, y and the heading at even distances along the path. */
function tabulatePath(): Float32Array {
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  path.setAttribute('d', plan.PATH);
  const piece = path.getTotalLength() / PATH_PIECES;
  const table = new Float32Array(3 * (PATH_PIECES + 1));
  for (let index = 0; index <= PATH_PIECES; index++) {
    const { x, y } = path.getPointAtLength(index * piece);
    const ahead = path.getPointAtLength((index + 0.5) * piece);
    table.set([x, y, (Math.atan2(ahead.y - y, ahead.x - x) * 180) / Math.PI], 3 * index);
  }
  return table;
}

export const BARE: Record<SceneName, Loop> = {
  tween(out, { x, y, toX, toY, long, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const t = Math.max(seconds - delay[i], 0) / long[i];
      const eased = t * (2 - t);
      out.x[i] = x[i] + (toX[i] - x[i]) * eased;
      out.y[i] = y[i] + (toY[i] - y[i]) * eased;
    }
  },
  patrol(out, { x, y, toX, toY, short, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const time = Math.max(seconds - delay[i], 0);
      const leg = short[i];
      const lap = 2 * leg + plan.TURN_SECONDS + plan.WAIT_SECONDS;
      const laps = Math.floor(time / lap);
      const since = time - laps * lap;
      const back = (since - leg - plan.TURN_SECONDS) / leg;
      const way =
        since < leg ? sineInOut(since / leg) : back < 0 ? 1 : back < 1 ? 1 - sineInOut(back) : 0;
      out.x[i] = x[i] + (toX[i] - x[i]) * way;
      out.y[i] = y[i] + (toY[i] - y[i]) * way;
      out.rotation[i] = 180 * (laps + Math.min(Math.max((since - leg) / plan.TURN_SECONDS, 0), 1));
    }
  },
  jump(out, { x, y, toX, toY, long, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const t = Math.max(seconds - delay[i], 0) / long[i];
      const hop = t * plan.HOPS - Math.floor(t * plan.HOPS);
      out.x[i] = x[i] + toX[i] * t;
      out.y[i] = y[i] + toY[i] * t + 4 * plan.HOP_HEIGHT * hop * (1 - hop);
    }
  },
  spring(out, { x, y, toX, toY, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const way = springAt(Math.max(seconds - delay[i], 0));
      out.x[i] = x[i] + (toX[i] - x[i]) * way;
      out.y[i] = y[i] + (toY[i] - y[i]) * way;
    }
  },
  path(out, { long, delay }, seconds) {
    const table = (pathTable ??= tabulatePath());
    for (let i = 0; i < long.length; i++) {
      const along = (Math.max(seconds - delay[i], 0) / long[i]) * PATH_PIECES;
      const part = along - Math.floor(along);
      const at = 3 * Math.floor(along);
      out.x[i] = table[at] + (table[at + 3] - table[at]) * part;
      out.y[i] = table[at + 1] + (table[at + 4] - table[at + 1]) * part;
      out.rotation[i] = table[at + 2] + (table[at + 5] - table[at + 2]) * part;
    }
  },
  particle(out, { x, y, toX, toY, short, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const lives = Math.max(seconds - delay[i], 0) / short[i];
      const t = lives - Math.floor(lives);
      out.x[i] = x[i] + toX[i] * t * (2 - t);
      out.y[i] = y[i] + toY[i] * t * (2 - t);
      out.opacity[i] = 1 - Math.abs(2 * t - 1);
    }
  },
  keyframes(out, { short, delay }, seconds) {
    const { x, y } = plan.KEYS;
    for (let i = 0; i < short.length; i++) {
      const laps = Math.max(seconds - delay[i], 0) / short[i];
      const along = 3 * (laps - Math.floor(laps));
      const key = Math.floor(along);
      out.x[i] = x[key] + (x[key + 1] - x[key]) * (along - key);
      out.y[i] = y[key] + (y[key + 1] - y[key]) * (along - key);
    }
  },
  stacked(out, { x, toX, short, long, delay }, seconds) {
    for (let i = 0; i < x.length; i++) {
      const time = Math.max(seconds - delay[i], 0);
      out.x[i] = x[i] + (toX[i] * time) / long[i] + plan.SWING * sineInOut(time / short[i]);
    }
  },
};
