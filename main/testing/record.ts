import { recipeOf, type Action } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { channelName } from '../../src/channels.js';
import { checkNumber, checkObject, checkPositive, refuse } from '../../src/check.js';
import { Engine } from '../../src/engine/engine.js';
import { LatestFrame } from '../../src/engine/frame-writer.js';
import { CALLED, EVENT_SIZE, KIND } from '../../src/protocol/events.js';
import { END, SERIAL, TIME } from '../../src/protocol/frame.js';
import { Core } from '../core.js';
import type { Link } from '../link/link.js';
import { channelsOf, surveyOf } from '../runs/survey.js';
import { Group } from '../scope.js';

const MOST_TICKS = 1_000_000;

/**
 * Settings for {@link record}.
 * @example record(repeatForever(rotateBy(1, 360)), {}, { seconds: 2, tickRate: 4 });
 */
export interface RecordOptions {
  /** Default 60. */
  tickRate?: number;
  /** How long to record. Default: until the action ends, so an endless one needs it. */
  seconds?: number;
}

type Snapshot<Start> = Readonly<Start & Record<string, number>>;

/**
 * What an action did, tick by tick.
 * @example expect(record(moveBy(1, { x: 100 }), { x: 0 }).at(0.5).x).toBe(50);
 */
export interface Trace<Start = object> {
  /** One for each tick, from time 0. */
  readonly frames: readonly { readonly time: number; readonly values: Snapshot<Start> }[];
  /** The time of the tick of each `callFunc`, in order. */
  readonly calls: readonly number[];
  /** The values at the last tick at or before a time. */
  at(time: number): Snapshot<Start>;
}

/** Every frame is shown before the next is written. */
class SeenFrame extends LatestFrame {
  override acked(): number {
    return this.frame.f64[SERIAL];
  }
}

/** An engine that answers before `send` returns. */
function linkDirectly(core: Core, onCall: () => void): Link {
  const outlet = new SeenFrame();
  const ignore = (): void => {};
  const engine = new Engine(core.tickRate, {
    definitions: new Map(),
    openSink: () => outlet,
    closeSink: ignore,
    handleCommand: ignore,
    requestTick: ignore,
    reportError: ignore,
  });
  return {
    transport: 'inline',
    send(commands) {
      engine.apply(commands, 0);
      engine.header[TIME]++;
      engine.tick();
      const { events, errors } = engine.runner.log.take();
      for (let at = 0; at < events.length; at += EVENT_SIZE)
        if (events[at + KIND] === CALLED) onCall();
      const { buffer } = outlet.frame.i32.slice(0, 2 * outlet.frame.f64[END]);
      core.receive({
        seq: commands.seq,
        frames: [[0, buffer]],
        patches: [],
        events,
        errors,
        problems: [],
      });
    },
    acknowledge: ignore,
    expect: ignore,
    close: ignore,
  };
}

/**
 * Runs an action on a copy of `start`, here and now, with the real engine. Callbacks are called, and
 * `targeted` targets are moved. An error in either is thrown.
 * @example
 * const trace = record(sequence(delay(0.9), moveBy(1, { x: 100 })), { x: 0 }, { tickRate: 4 });
 * expect(trace.at(1.25).x).toBeCloseTo(35);
 */
export function record<Start extends object>(
  action: Action,
  start: Start = {} as Start,
  options: RecordOptions = {},
): Trace<Start> {
  const where = 'record';
  const recipe = recipeOf(where, action);
  const { tickRate = 60, seconds } = checkObject(where, 'options', options);
  const length =
    seconds === undefined
      ? amountAt(recipe.duration, 0)
      : checkNumber(where, 'seconds', seconds, 0);
  const ticks = Math.ceil(length * checkPositive(where, 'tickRate', tickRate) - 1e-6);
  if (ticks > MOST_TICKS)
    refuse(
      where,
      'seconds',
      `given, and at most ${MOST_TICKS} ticks, for an action this long`,
      seconds,
    );

  const errors: Error[] = [];
  const core = new Core({ tickRate, clock: 'manual', onError: (error) => errors.push(error) });
  const target = { ...checkObject(where, 'start', start) } as Record<string, unknown>;
  const playback = new Group(core).run(target, action);
  // Channels that the action has not changed yet are in the trace too.
  for (const channel of channelsOf(surveyOf(recipe))) {
    const name = channelName(channel);
    if (name !== 'scaleZ') target[name] ??= name === 'visible' || core.read(target, channel);
  }
  const frames: { time: number; values: Snapshot<Start> }[] = [];
  const calls: number[] = [];
  core.outbox.link = linkDirectly(core, () => calls.push(frames.length / tickRate));
  while (
    !errors.length &&
    (frames.length <= ticks || (seconds === undefined && playback.state === 'running'))
  ) {
    core.outbox.flush({ ticks: 1, startFirst: false });
    frames.push({ time: frames.length / tickRate, values: { ...target } as Snapshot<Start> });
  }
  core.close();
  if (errors.length) throw errors[0];
  return {
    frames,
    calls,
    at: (time) =>
      frames[
        Math.min(
          Math.floor(checkNumber('at', 'time', time, 0) * tickRate + 1e-6),
          frames.length - 1,
        )
      ].values,
  };
}
