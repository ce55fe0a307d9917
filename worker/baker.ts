import { OPACITY, VISIBLE } from '../src/channels.js';
import { SEEKING } from '../src/engine/cursor.js';
import type { Engine } from '../src/engine/engine.js';
import { tryOut } from '../src/engine/forecast.js';
import type { TrackRunner } from '../src/engine/track-runner.js';
import { DELAY, DROPPED, FLAGS, NEXT_IN_RUN, SLOT, STAGE } from '../src/engine/tracks.js';
import { SEQ } from '../src/protocol/frame.js';
import type { BakedRun } from '../src/protocol/messages.js';
import { BakedCurve, type Sample } from './baked-curve.js';

// A run is sampled evenly, and then half-way between each two samples, for as long as a curve bends there.
const SAMPLES_A_SECOND = 120;
const FEWEST_SAMPLES = 128;
const MOST_SAMPLES = 2048;
/** A bend that is left after this many halvings is a jump. */
const MOST_HALVINGS = 14;
/** All curves share this many even samples, so that baking holds the engine up for no more than a few ticks. */
const SAMPLES_IN_ALL = 60_000;
const PROBES_IN_ALL = 400_000;
/** With fewer even samples than this, a short motion could hide between two. */
const FEWEST_TRUSTED = 24;
/** A track is sampled from this long before its turn, where it has not begun. */
const MOMENT_SECONDS = 1e-6;

/** Tracks that must be moved together, and what they write. */
interface Part {
  readonly tracks: number[];
  readonly curves: BakedCurve[];
}

type Gap = readonly [curve: BakedCurve, before: Sample, after: Sample];

/** Each track is a part by itself, unless two write one cell. */
function partsOf(runner: TrackRunner, firstTrack: number): Part[] {
  const { integers } = runner.heap;
  const parts: Part[] = [];
  const cells = new Set<number>();
  const transforms = new Map<number, BakedCurve>();
  let areApart = true;
  for (let track = firstTrack; track; track = integers[2 * track + NEXT_IN_RUN]) {
    if (integers[2 * track + FLAGS] & DROPPED) continue;
    runner.stages[integers[2 * track + STAGE]].wake(integers[2 * track + SLOT]);
    const curves = new Set<BakedCurve>();
    runner.mapCells(track, (stage, slot, channel, cell) => {
      if (stage !== runner.stages[0] || channel === VISIBLE) return;
      const known = channel < OPACITY ? transforms.get(slot) : undefined;
      areApart &&= !cells.has(cell) && (!known || curves.has(known));
      if (cells.has(cell)) return;
      const curve = known ?? new BakedCurve(slot);
      if (!known) curves.add(curve);
      if (channel < OPACITY) transforms.set(slot, curve);
      cells.add(cell);
      curve.channels.push(channel);
      curve.cells.push(cell);
    });
    parts.push({ tracks: [track], curves: [...curves] });
  }
  if (areApart) return parts;
  const tracks = parts.flatMap((part) => part.tracks);
  return [{ tracks, curves: parts.flatMap((part) => part.curves) }];
}

class Baker {
  isRough = false;
  private probesLeft = PROBES_IN_ALL;

  /** No part has more than `mostSamples` even samples. */
  constructor(
    private readonly runner: TrackRunner,
    private readonly duration: number,
    private readonly mostSamples: number,
  ) {}

  /** The times between which a part moves. */
  private spanOf({ tracks }: Part): [begin: number, end: number] {
    const { runner, duration } = this;
    const delay = runner.heap.words[tracks[0] + DELAY];
    const end = Math.min(delay + runner.select(tracks[0]).duration, duration);
    const begin = Math.max(delay - MOMENT_SECONDS, 0);
    return tracks.length === 1 && end > begin ? [begin, end] : [0, duration];
  }

  bake(part: Part): BakedRun['curves'] {
    const { runner, duration } = this;
    const { tracks, curves } = part;
    const [begin, end] = this.spanOf(part);
    const wanted = Math.max(Math.ceil((end - begin) * SAMPLES_A_SECOND), FEWEST_SAMPLES);
    const last = Math.min(wanted, this.mostSamples);
    const timeAt = (at: number): number => (at < last ? begin + ((end - begin) * at) / last : end);
    this.isRough ||= last < FEWEST_TRUSTED;

    // Each sweep goes only forward, and so finds what playing would.
    let reached = NaN;
    const sweep = (look: () => void): void =>
      tryOut(runner, tracks, () => ((reached = NaN), look()));
    const sampleOf = ({ cells }: BakedCurve, at: number): Sample => {
      for (const track of at === reached ? [] : tracks) {
        const root = runner.select(track);
        runner.time = timeAt(at) - runner.heap.words[track + DELAY];
        runner.goTo(root, SEEKING);
      }
      reached = at;
      return {
        at,
        values: cells.map((cell) => runner.stages[0].cells.values[cell]),
        isJump: false,
      };
    };

    let gaps: Gap[] = [];
    sweep(() => {
      for (let at = 0; at <= last; at++) {
        for (const curve of curves) {
          curve.samples.push(sampleOf(curve, at));
          if (at) gaps.push([curve, curve.samples[at - 1], curve.samples[at]]);
        }
      }
    });
    for (let halvings = 0; gaps.length; halvings++) {
      const halves: Gap[] = [];
      const isLast = halvings === MOST_HALVINGS || (this.probesLeft -= gaps.length) < 0;
      sweep(() => {
        for (const [curve, before, after] of gaps) {
          const middle = sampleOf(curve, (before.at + after.at) / 2);
          if (!curve.bends(before, middle.values, after)) continue;
          curve.samples.push(middle);
          this.isRough ||= isLast && halvings < MOST_HALVINGS;
          if (isLast) middle.isJump = after.isJump = halvings === MOST_HALVINGS;
          else halves.push([curve, before, middle], [curve, middle, after]);
        }
      });
      gaps = halves.sort((a, b) => a[1].at - b[1].at);
    }

    return curves.map((curve) => {
      const keys = curve.fit();
      for (const key of keys) key[0] = timeAt(key[0]);
      if (begin) keys.unshift([0, keys[0][1]]);
      if (end < duration) keys.push([duration, keys.at(-1)![1]]);
      return [curve.slot, curve.channels, keys];
    });
  }
}

/** Fits what a finite run does to the nodes of stage 0, from its start to its end, and changes nothing. */
export function bake({ runner, header }: Engine, id: number): BakedRun {
  const run = runner.runs[id];
  const parts = partsOf(runner, run.firstTrack).filter(({ curves }) => curves.length);
  const count = parts.reduce((sum, { curves }) => sum + curves.length, 0);
  const mostSamples = Math.min(MOST_SAMPLES, Math.ceil(SAMPLES_IN_ALL / count));
  const baker = new Baker(runner, run.duration, mostSamples);
  const { isScrubbed } = run;
  run.isScrubbed = true;
  const curves = parts.flatMap((part) => baker.bake(part));
  run.isScrubbed = isScrubbed;
  return { seq: header[SEQ], run: id, curves, isRough: baker.isRough };
}
