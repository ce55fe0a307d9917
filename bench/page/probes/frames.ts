// The steps of a trial on many targets. The driver calls them in order, and reads the browser's
// own counters in between.
import { chargeSince, meter, nextFrame } from '../meter.js';
import { frameCheck, fullCheck } from '../movement.js';
import { pick, type Prepare, type TickStats, type Trial } from '../trial.js';

/** A phase lasts until both have passed, so a slow contender is given few frames. */
interface Span {
  seconds: number;
  frames: number;
}

const PATIENCE_MS = 30_000;

const scenes = import.meta.glob<Prepare>('../scenes/*.ts', { import: 'prepare' });

let trial: Trial;
let frameMoved: () => boolean;
let checkAllMoved: () => Promise<void>;

async function eachFrame(span: Span, visit?: () => void): Promise<number> {
  const end = performance.now() + span.seconds * 1000;
  let frames = 0;
  for (; frames < span.frames || performance.now() < end; frames++) {
    await nextFrame();
    visit?.();
  }
  return frames;
}

export async function prepare(scene: string, contender: string, count: number): Promise<void> {
  const prepareScene = await pick(scenes, `../scenes/${scene}.ts`)();
  trial = await prepareScene(contender, count);
  frameMoved = frameCheck(trial.watched);
  checkAllMoved = fullCheck(trial.watched);
}

/** Main-thread ms in the calls, and in all up to the first frame that moves everything. */
export async function start(): Promise<{ startMs: number; untilMovingMs: number }> {
  meter.timing = true;
  meter.busyMs = 0;
  const began = performance.now();
  trial.start();
  await chargeSince(began);
  const startMs = meter.busyMs;
  do {
    if (performance.now() - began > PATIENCE_MS) throw new Error('The targets never all moved.');
    await nextFrame();
  } while (!frameMoved());
  meter.timing = false;
  return { startMs, untilMovingMs: meter.busyMs };
}

/** Lets frames pass with no measuring code in them, and counts them and the ticks. */
export async function coast(span: Span): Promise<{ frames: number; ticks: number }> {
  const ticks = (): number => trial.stats?.().ticks ?? 0;
  const before = ticks();
  const frames = await eachFrame(span);
  return { frames, ticks: ticks() - before };
}

export interface Samples {
  /** Main-thread ms for each frame that moved. */
  frameMs: number[];
  tickMs: number[];
  frames: number;
  /** Those that led up to the timed ones too. */
  framesPassed: number;
  seconds: number;
  before: TickStats | undefined;
  after: TickStats | undefined;
}

export async function sample(span: Span): Promise<Samples> {
  const frameMs: number[] = [];
  const tickMs: number[] = [];
  meter.timing = true;
  // The first frame's charges may straddle the switch, so sampling begins after the second.
  const leadIn = await eachFrame({ seconds: 0, frames: 2 }, frameMoved);
  meter.busyMs = 0;
  const before = trial.stats?.();
  const began = performance.now();
  let after = before;
  const frames = await eachFrame(span, () => {
    // A frame that moved nothing is not a cheap frame: its time goes to the next one that moves.
    if (frameMoved()) {
      frameMs.push(meter.busyMs);
      meter.busyMs = 0;
    }
    const stats = trial.stats?.();
    if (stats && stats.ticks !== after?.ticks) tickMs.push(stats.tickMs);
    after = stats;
  });
  meter.timing = false;
  if (frameMs.length === 0) throw new Error(`None of ${frames} frames moved the targets.`);
  const seconds = (performance.now() - began) / 1000;
  return { frameMs, tickMs, frames, framesPassed: leadIn + frames, seconds, before, after };
}

export async function verify(): Promise<void> {
  await checkAllMoved();
  trial.verify?.();
}
