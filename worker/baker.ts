import { FIRST_OTHER, VISIBLE } from '../src/channels.js';
import { SEEKING } from '../src/engine/cursor.js';
import type { Engine } from '../src/engine/engine.js';
import { tryOut } from '../src/engine/forecast.js';
import { DELAY, DROPPED, FLAGS, NEXT_IN_RUN, SLOT, STAGE } from '../src/engine/tracks.js';
import { fit } from '../src/fit/fit.js';
import type { FittedKeyframe } from '../src/fit/key.js';
import { SEQ } from '../src/protocol/frame.js';
import type { BakedRun } from '../src/protocol/messages.js';
import { toleranceFor } from './forecast-samples.js';

/** A seek may land anywhere, so samples are closer than ticks. */
const SAMPLES_A_SECOND = 240;
const FEWEST_SAMPLES = 256;
const MOST_SAMPLES = 4096;
/** Many cells share this many samples, so that baking holds the engine up for no more than a few ticks. */
const SAMPLES_IN_ALL = 200_000;
/** The part of each tolerance that fitting may use. The remainder is for error between samples. */
const TOLERANCE_FRACTION = 0.2;
/** A channel with no tolerance of its own is fitted to this part of its range. */
const RANGE_FRACTION = 1e-4;
/** The range of a blend's position says nothing of its progress, which must be at least this close. */
const LARGEST_TOLERANCE = 0.005;

function toleranceOf(channel: number, samples: Float64Array): number {
  if (channel < FIRST_OTHER) return TOLERANCE_FRACTION * toleranceFor(channel, samples);
  const range = Math.max(...samples) - Math.min(...samples);
  return Math.min(RANGE_FRACTION * range || 1, LARGEST_TOLERANCE);
}

/** Fits what a finite run does to the nodes of stage 0, from its start to its end, and changes nothing. */
export function bake({ runner, header }: Engine, id: number): BakedRun {
  const run = runner.runs[id];
  const { words, integers } = runner.heap;
  const [stage] = runner.stages;
  const tracks: number[] = [];
  const used = new Map<number, readonly [slot: number, channel: number]>();
  for (let track = run.firstTrack; track; track = integers[2 * track + NEXT_IN_RUN]) {
    if (integers[2 * track + FLAGS] & DROPPED) continue;
    runner.stages[integers[2 * track + STAGE]].wake(integers[2 * track + SLOT]);
    tracks.push(track);
    runner.mapCells(track, (cellStage, slot, channel, cell) => {
      if (cellStage === stage && channel !== VISIBLE) used.set(cell, [slot, channel]);
    });
  }
  const wanted = Math.max(Math.ceil(run.duration * SAMPLES_A_SECOND), FEWEST_SAMPLES);
  const last = Math.min(wanted, MOST_SAMPLES, Math.ceil(SAMPLES_IN_ALL / used.size));
  const spacing = run.duration / last;
  const cells = [...used.keys()];
  const samples = cells.map(() => new Float64Array(last + 1));
  const jumps = cells.map(() => new Uint8Array(last + 1));
  const { isScrubbed } = run;
  run.isScrubbed = true;
  tryOut(runner, tracks, () => {
    for (let index = 0; index <= last; index++) {
      for (const cell of cells) stage.cells.changes[cell] = 0;
      for (const track of tracks) {
        const root = runner.select(track);
        runner.time = index * spacing - words[track + DELAY];
        runner.goTo(root, SEEKING);
      }
      cells.forEach((cell, at) => {
        samples[at][index] = stage.cells.values[cell];
        jumps[at][index] = +Number.isNaN(stage.cells.changes[cell]);
      });
    }
  });
  run.isScrubbed = isScrubbed;
  const keysOf = (channel: number, at: number): FittedKeyframe[] => {
    const sampled = { samples: samples[at], tolerance: toleranceOf(channel, samples[at]) };
    const keys = fit([sampled], last, jumps[at]);
    for (const key of keys) key[0] *= spacing;
    return keys;
  };
  return {
    seq: header[SEQ],
    run: id,
    cells: Array.from(used.values(), ([slot, channel], at) => [slot, channel, keysOf(channel, at)]),
  };
}
