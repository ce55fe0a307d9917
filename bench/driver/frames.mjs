// The trial that the suites on many targets share: start, warm up, then time real frames.
import { attachWorker, countAllocation } from './heap.mjs';
import { atLeast, atMost, ratio } from './report.mjs';
import { cpuMeter } from './tab.mjs';

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

async function allocation(cdp, call, span) {
  const worker = await attachWorker(cdp);
  const stops = await Promise.all([cdp, worker].map(countAllocation));
  const { frames, ticks } = await call('coast', span);
  const [pageBytes, workerBytes] = await Promise.all(stops.map((stop) => stop()));
  return { frameBytes: pageBytes / frames, tickBytes: workerBytes / ticks };
}

function tickFigures({ tickMs, seconds, before, after }) {
  if (!before) return {};
  return {
    tickMs: median(tickMs),
    ticksPerSecond: (after.ticks - before.ticks) / seconds,
    droppedTicks: after.droppedTicks - before.droppedTicks,
    droppedAtStart: before.droppedTicks,
  };
}

/** Measures one contender in one of page/scenes. */
export async function measureFrames({ cdp, probe, smoke }, scene, { name, size }, options = {}) {
  const { warmSeconds = 0.7, seconds = 1.2, withAllocation = false } = options;
  const span = (length, frames) => ({ seconds: smoke ? length / 5 : length, frames });
  const call = probe('frames');
  await call('prepare', scene, name, size);
  await cdp.send('HeapProfiler.collectGarbage');
  const start = await call('start');
  await call('coast', span(warmSeconds, 3));
  const cpuMs = await cpuMeter(cdp);
  const samples = await call('sample', span(seconds, 7));
  const threadMs = (await cpuMs()) / samples.framesPassed;
  await call('verify');
  const { frameMs, frames } = samples;
  return {
    frameMs: median(frameMs),
    meanFrameMs: frameMs.reduce((sum, ms) => sum + ms) / frameMs.length,
    threadMs,
    frames,
    seconds: samples.seconds,
    stillFrames: frames - frameMs.length,
    ...start,
    ...tickFigures(samples),
    ...(withAllocation && (await allocation(cdp, call, span(1, 30)))),
  };
}

export const frameColumns = {
  frameMs: 'frame ms',
  meanFrameMs: 'mean',
  threadMs: 'thread',
  frames: 'frames',
  stillFrames: 'still',
  startMs: 'start ms',
  untilMovingMs: 'to moving',
  tickMs: 'tick ms',
  ticksPerSecond: 'ticks/s',
  droppedTicks: 'dropped',
  droppedAtStart: 'at start',
};

/** Each contender at each size. */
export function casesOf(names, sizes) {
  return sizes.flatMap((size) => names.map((name) => ({ name, size })));
}

/** The least `key` among the peers at one size, or NaN unless all of them were measured. */
export function bestOf(rows, peers, size, key) {
  return Math.min(...peers.map((peer) => figure(rows, peer, size, key)));
}

export function figure(rows, name, size, key) {
  return rows.find((row) => row.name === name && row.size === size)?.[key] ?? NaN;
}

/** Adds to each row how many times less its frame costs than the fastest peer's. */
export function withLead(rows, peers) {
  return rows.map((row) => ({
    ...row,
    lead: ratio(bestOf(rows, peers, row.size, 'frameMs'), row.frameMs),
  }));
}

export function movedEachFrame(rows) {
  const timed = rows.filter((row) => row.frames);
  const still = timed.length > 0 ? timed.reduce((sum, row) => sum + row.stillFrames, 0) : NaN;
  return atMost('frames in which a contender did not move', still, 0);
}

/** A tick may fall either side of the window's edge, so 60 Hz can read as a little less. */
export function holds60Hz(rows, name, size) {
  return [
    atMost(`${size}: dropped ticks`, figure(rows, name, size, 'droppedTicks'), 0),
    atLeast(`${size}: ticks a second`, figure(rows, name, size, 'ticksPerSecond'), 59),
  ];
}
