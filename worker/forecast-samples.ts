import { ROTATION, SCALE_X, SCALE_Z, clampOutput, lowestChannel } from '../src/channels.js';
import type { Engine } from '../src/engine/engine.js';
import { forecast } from '../src/engine/forecast.js';
import { fit } from '../src/fit/fit.js';
import type { FittedKeyframe } from '../src/fit/key.js';
import { toleranceOf } from '../src/fit/plan.js';
import type { PlanTarget } from '../src/protocol/messages.js';

/** The channels of a plan target, each with its own tolerance if it has one. */
export function plannedChannels({
  mask,
  others,
}: PlanTarget): readonly (readonly [channel: number, tolerance?: number])[] {
  const known: [number][] = [];
  for (; mask && !others; mask &= mask - 1) known.push([lowestChannel(mask)]);
  return others ?? known;
}

/** The future values of one plan target's channels. */
export interface Recording {
  readonly channels: {
    readonly channel: number;
    readonly cell: number;
    readonly tolerance: number | undefined;
    /** The value now, which is the first sample unless there is a wait before that. */
    present: number;
    readonly samples: Float64Array;
  }[];
  /** 1 for each sample that some channel came to by a jump. */
  readonly jumps: Uint8Array;
}

/**
 * Runs the nodes `refs` ahead. It takes a sample once the clock has moved by `wait`, and then `count`
 * more, `spacing` apart.
 */
export function record(
  engine: Engine,
  refs: readonly number[],
  targets: readonly PlanTarget[],
  wait: number,
  spacing: number,
  count: number,
): Recording[] {
  const { cells } = engine.runner.stages[0];
  const recordings = targets.map((target) => {
    const recording: Recording = { channels: [], jumps: new Uint8Array(count + 1) };
    for (const [channel, tolerance] of plannedChannels(target)) {
      const cell = cells.find(target.slot, channel);
      recording.channels.push({
        channel,
        cell,
        tolerance,
        present: 0,
        samples: new Float64Array(count + 1),
      });
    }
    return recording;
  });
  forecast(engine, refs, (tick) => {
    const index = wait ? tick - 1 : tick;
    for (const { channels, jumps } of recordings) {
      for (const recorded of channels) {
        const value = clampOutput(recorded.channel, cells.values[recorded.cell]);
        if (!tick) recorded.present = value;
        if (index >= 0) recorded.samples[index] = value;
        const jumped = index > 0 && Number.isNaN(cells.changes[recorded.cell]);
        if (jumped && value !== recorded.samples[index - 1]) jumps[index] = 1;
      }
    }
    return index < 0 ? wait : index < count ? spacing : 0;
  });
  return recordings;
}

/** A channel's tolerance. A scale's shrinks with its smallest sample, down to a tenth. */
export function toleranceFor(channel: number, samples: Float64Array): number {
  const isScale = channel >= SCALE_X && channel <= SCALE_Z;
  const size = isScale ? samples.reduce((least, value) => Math.min(least, Math.abs(value)), 1) : 1;
  return toleranceOf(channel) * Math.max(size, 0.1);
}

/** Fits samples `0..last` of a recording, within a fraction of each channel's tolerance. */
export function keyframesOf(
  { channels, jumps }: Recording,
  last: number,
  toleranceFraction: number,
): FittedKeyframe[] {
  const sampled = channels.map(({ channel, samples, tolerance }) => ({
    samples,
    tolerance: (tolerance ?? toleranceFor(channel, samples)) * toleranceFraction,
  }));
  return fit(sampled, last, jumps);
}

/**
 * Given recordings of two laps of `lap` samples each, returns after how many laps the elements look
 * as they did at first: usually 1, but 4 for a quarter turn a lap. It is 0 if they never do, if the
 * laps differ, or if the first begins with a jump.
 */
export function lapsToClose(recordings: readonly Recording[], lap: number): number {
  let laps = 1;
  for (const { channel, samples, present } of recordings.flatMap(({ channels }) => channels)) {
    const drift = samples[lap] - samples[0];
    const near = (difference: number): boolean => Math.abs(difference) < 1e-6;
    if (!near(samples[0] - present)) return 0;
    for (let index = 1; index <= lap; index++) {
      if (!near(samples[index + lap] - samples[index] - drift)) return 0;
    }
    const isAngle = channel >= ROTATION && channel < SCALE_X;
    const each = laps;
    while (!near(drift * laps - (isAngle ? 360 * Math.round((drift * laps) / 360) : 0))) {
      if (!isAngle || (laps += each) > 360) return 0;
    }
  }
  return laps;
}

/**
 * The largest second difference in some recordings, as a multiple of its channel's tolerance. It is
 * Infinity if any has a jump, or begins with one.
 */
export function sharpness(recordings: readonly Recording[]): number {
  let most = 0;
  for (const { channels, jumps } of recordings) {
    if (jumps.includes(1)) return Infinity;
    for (const { channel, samples, present, tolerance: own } of channels) {
      if (Math.abs(samples[0] - present) > 1e-6) return Infinity;
      const tolerance = own ?? toleranceFor(channel, samples);
      for (let index = 2; index < samples.length; index++) {
        const bend = samples[index] - 2 * samples[index - 1] + samples[index - 2];
        most = Math.max(most, Math.abs(bend) / tolerance);
      }
    }
  }
  return most;
}
