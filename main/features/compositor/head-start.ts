import type { Recipe } from '../../../src/actions/action.js';
import { amountAt, type Amount } from '../../../src/actions/per-row.js';
import { clampOutput } from '../../../src/channels.js';
import { BOUNCE, CSS_STEPS, ELASTIC } from '../../../src/easing/families.js';
import type { Motion } from '../../../src/protocol/messages.js';
import { EASE, FROM, SPAWN, TWEEN } from '../../../src/protocol/ops.js';
import { fitCurve } from '../../../src/sketch/fit-curve.js';
import { onlyAdds } from '../../../src/sketch/pose.js';
import { channelsIn, type Kernel } from '../../kernel/seams.js';
import { motionAt, type NativeAnimation } from './native-animation.js';
import { bitOf, channelsOf, maskOf, nativeTolerance, paintChannels } from './native-properties.js';
import { sketchAt, type Sketch } from './sketches.js';

/** Motion that is not one plain tween is fitted this far ahead, which is for the engine to go on from. */
const WARM_SECONDS = 3;
/** It is fitted this far ahead while there is no engine yet. */
const COLD_SECONDS = 8;
/** The part of each tolerance that fitting may use. The remainder is for error between the probes. */
const TOLERANCE_FRACTION = 0.5;
/** A velocity is measured over this part of a tick. */
const MOMENT = 1e-3;

/** Whether an action goes along one line, with no ripple that could hide between a few probes. */
function isPlain({ op, params, children }: Recipe): boolean {
  if (op !== EASE) return op <= TWEEN;
  const family = params[1] as number;
  return family !== BOUNCE && family !== ELASTIC && family < CSS_STEPS && children[0].op <= TWEEN;
}

/** The one step of an action that writes some channels, if that is a plain tween which begins with the action. */
function plainTweenOf(action: Recipe, mask: number): Recipe | undefined {
  const writesMask = ({ channels, children }: Recipe): boolean =>
    channels.some((channel) => bitOf(channel) & mask) || children.some(writesMask);
  if (action.op !== SPAWN) return isPlain(action) ? action : undefined;
  const [writer, other] = action.children.filter(writesMask);
  return writer && !other ? plainTweenOf(writer, mask) : undefined;
}

/** The plain tween that a head start would be, with nothing under it. That is fitted whole, however long it is. */
export function plainStartOf(
  animation: NativeAnimation,
  sketches: readonly Sketch[],
  propertyMask: number,
): Recipe | undefined {
  if (animation.mask || sketches.length !== 1) return undefined;
  return plainTweenOf(sketches[0].action, propertyMask);
}

/** Whether two actions give the same values, each on its own row. */
function isSameAction(a: Recipe, aRow: number, b: Recipe, bRow: number): boolean {
  const isSame = (own: Amount, other: Amount): boolean =>
    Object.is(amountAt(own, aRow), amountAt(other, bRow));
  return (
    a.op === b.op &&
    isSame(a.duration, b.duration) &&
    String(a.channels) === String(b.channels) &&
    a.params.length === b.params.length &&
    a.params.every((param, at) => isSame(param, b.params[at])) &&
    a.children.length === b.children.length &&
    a.children.every((child, at) => isSameAction(child, aRow, b.children[at], bRow))
  );
}

/** What the latest keys of a property were fitted to. `numbers` has all but the action. */
export interface LatestFit {
  readonly sketch: Sketch;
  readonly numbers: readonly number[];
  readonly keys: Motion['keys'];
}

/**
 * Makes the motion of one property, from what it was showing and from the runs that are new to it or whose
 * time has changed. Where runs share a channel it may be a little off, and the engine's plan then replaces it.
 * Elements that move alike share their keys, through `latestFits`, which is by property mask.
 */
export function headStart(
  kernel: Kernel,
  animation: NativeAnimation,
  slot: number,
  sketches: readonly Sketch[],
  propertyMask: number,
  latestFits: Map<number, LatestFit>,
): Motion | undefined {
  const { clock, tickRate, connection } = kernel;
  const { objects } = kernel.stores;
  const { motion: old, mask: oldMask } = animation;
  const now = clock.now();
  const tick = clock.line.scale || 1;
  const mask = sketches.reduce((all, { info }) => all | maskOf(info), oldMask) & propertyMask;
  const others = paintChannels(
    mask,
    sketches.map(({ info }) => info),
  );
  // A paint's blends cannot be laid over one another here, so only the engine plans one that has several runs.
  if (others && (oldMask || sketches.length > 1 || !sketches[0].isExact)) return undefined;
  const channels = channelsOf({ mask, others });
  const oldChannels = channelsIn(old?.mask ?? 0);

  /** The values by channel id, with each sketch laid over the motion before it. */
  let valuesAt = (at: number): number[] => {
    const values: number[] = [];
    if (old && oldMask) {
      motionAt(old, at).forEach((value, index) => {
        if (oldMask & (1 << oldChannels[index])) values[oldChannels[index]] = value;
      });
    }
    return values;
  };
  const plain = plainStartOf(animation, sketches, propertyMask);
  /** The last sketch's own time at a clock. */
  let timeAt = (_at: number): number => 0;
  let moving = oldMask;
  let first = oldMask ? now - tick : Infinity;
  let last =
    !old || !oldMask
      ? 0
      : old.after === 'rest'
        ? old.clock + old.keys.at(-1)![0] * old.unit
        : Infinity;
  for (const sketch of sketches) {
    const { run, info, delay, start, velocities } = sketch;
    const before = valuesAt;
    const own = channelsIn(info.mask & mask);
    const rate = run.rate / tickRate;
    const since = Math.max(run.clock.since, now);
    const origin = since - run.clock.peek(since, run.duration) / rate;
    const ends = [delay, delay + amountAt((plain ?? sketch.action).duration, sketch.row)].map(
      (time) => origin + time / rate,
    );
    const begin = Math.max(Math.min(...ends), run.clock.since);
    // The older motion goes on under a By step, and a By step under any other.
    let added = onlyAdds(info.ops.list) ? moving : 0;
    for (const { run: other, channels: theirs, named } of objects.claimsOn(slot))
      if (other !== run && !named && onlyAdds(theirs.ops.list)) added |= theirs.mask & moving;
    if (!run.clock.begun && !info.ops.has(FROM)) {
      const [here, next] = [before(begin), before(begin + MOMENT)];
      for (const channel of channelsIn(info.mask & moving)) {
        start[channel] = here[channel];
        velocities[channel] = ((next[channel] - here[channel]) / MOMENT) * tickRate;
      }
    }
    timeAt = (at) => (at - origin) * rate - delay;
    const under = moving;
    const waits = moving & info.mask;
    valuesAt = (at) => {
      const posed = sketchAt(sketch, (at - origin) * rate + 1e-9);
      if (!under) return posed;
      const values = before(at);
      for (const channel of own) {
        if (added & (1 << channel)) values[channel] += posed[channel] - start[channel];
        else if (at >= begin || !(waits & (1 << channel))) values[channel] = posed[channel];
      }
      return values;
    };
    moving |= info.mask & mask;
    first = Math.min(first, Math.max(begin - (begin > now ? MOMENT : 0), now - 2 * tick));
    last = Math.max(last, ...ends);
  }

  const horizon = plain ? Infinity : (connection.link ? WARM_SECONDS : COLD_SECONDS) * tickRate;
  const length = Math.min((last - first) / tick, horizon);
  if (!(length > 0)) return undefined;
  const [sketch] = sketches;
  const isAlone = !oldMask && sketches.length === 1;
  const numbers = [timeAt(first), timeAt(first + tick), length];
  for (const id of channels) numbers.push(sketch.start[id], sketch.velocities[id] ?? 0);
  const latest = isAlone ? latestFits.get(propertyMask) : undefined;
  const isAlike =
    latest?.numbers.every((number, at) => Math.abs(number - numbers[at]) < 1e-9) &&
    isSameAction(latest.sketch.action, latest.sketch.row, sketch.action, sketch.row);
  const keys = isAlike
    ? latest!.keys
    : fitCurve(
        (ticks) => {
          const values = valuesAt(first + ticks * tick);
          return channels.map((channel) => clampOutput(channel, values[channel]));
        },
        channels.map((channel) => nativeTolerance(channel) * TOLERANCE_FRACTION),
        length,
        plain ? length / 12 : tickRate / 60,
      );
  if (isAlone) latestFits.set(propertyMask, { sketch, numbers, keys });
  return {
    mask,
    others,
    clock: first,
    unit: tick,
    keys,
    after: length < horizon ? 'rest' : 'more',
  };
}
