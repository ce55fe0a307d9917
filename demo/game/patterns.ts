// What the enemies fire. Each pattern is one endless action, which the engine plays by itself.

import {
  type Action,
  assign,
  delay,
  fadeOut,
  perRow,
  repeatForever,
  sequence,
  spawn,
} from 'tickwright';
import { chase, drift, emit, random } from 'tickwright/game';
import type { Hue } from './art.js';
import type { Effects } from './effects.js';
import type { Point } from './messages.js';
import type { Pools } from './pools.js';
import { frameOf } from './sheets.js';

export type Pattern = 'rings' | 'spiral' | 'seekers';

const RANGE = 800;

/** An emitter hands a `perRow` out in turn, so each orb leaves `step` degrees on from the last. */
function orb(hue: Hue, speed: number, step: number, count: number): Action {
  const angle = perRow(Array.from({ length: count }, (_, index) => index * step));
  const seconds = RANGE / speed;
  return sequence(
    assign({ frame: frameOf(hue) }),
    spawn(drift(seconds, { speed, angle }), sequence(delay(seconds - 0.2), fadeOut(0.2))),
  );
}

export function patternsFor(pools: Pools, effects: Effects, prey: Point): Record<Pattern, Action> {
  const ring = emit(pools.orbs, { burst: 18 }, orb('green', 120, 20, 18));
  // The rest between two sweeps leaves a gap in each arm to fly through.
  const sweep = emit(pools.orbs, { rate: 48, duration: 1.25 }, orb('violet', 135, 91.5, 240));
  const seeker = sequence(
    assign({ rotation: random(0, 360) }),
    spawn(
      chase(prey, { speed: random(170, 210), turnRate: 80, duration: 5 }),
      effects.trail('pink', 50, 5),
    ),
  );
  return {
    rings: repeatForever(sequence(delay(1.6), ring, delay(1.6))),
    spiral: repeatForever(sequence(delay(0.6), sweep)),
    seekers: repeatForever(
      sequence(delay(1.5), emit(pools.seekers, { burst: 5 }, seeker), delay(2)),
    ),
  };
}
