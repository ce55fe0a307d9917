import { recipeOf, type Action } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { channelName, defaultOf } from '../../src/channels.js';
import { checkNumber, checkObject, checkPositive, refuse } from '../../src/check.js';
import { Engine } from '../../src/engine/engine.js';
import { LatestFrame } from '../../src/engine/frame-writer.js';
import { CALLED, EVENT_SIZE, KIND } from '../../src/protocol/events.js';
import { END, SERIAL } from '../../src/protocol/frame.js';
import { elementAdapterFor, installDom } from '../features/dom/dom.js';
import type { Link } from '../kernel/connection/link.js';
import { infoOf } from '../kernel/runs/action-info.js';
import { Kernel } from '../kernel/runs/kernel.js';
import { closeKernel } from '../kernel/runs/release.js';
import { DEFAULT_SETTINGS } from '../kernel/runs/run.js';
import { startRun } from '../kernel/runs/start.js';
import { writtenChannels } from '../kernel/targets/channel-set.js';
import { Presenter } from '../screen/presenter.js';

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
function linkDirectly(kernel: Kernel, onCall: () => void): Link {
  const presenter = new Presenter(kernel, true);
  const sink = new SeenFrame();
  const ignore = (): void => {};
  const engine = new Engine(kernel.tickRate, {
    definitions: new Map(),
    openSink: () => sink,
    closeSink: ignore,
    handleCommand: ignore,
    requestTick: ignore,
    reportError: ignore,
  });
  return {
    transport: 'inline',
    send(message) {
      engine.apply(message);
      engine.tick();
      const { events, errors } = engine.runner.log.take();
      for (let at = 0; at < events.length; at += EVENT_SIZE)
        if (events[at + KIND] === CALLED) onCall();
      const { buffer } = sink.frame.i32.slice(0, 2 * sink.frame.f64[END]);
      presenter.receive({
        seq: message.seq,
        frames: [[0, buffer]],
        patches: [],
        events,
        errors,
        problems: [],
      });
    },
    acknowledge: ignore,
    setWaiting: ignore,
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
  const onError = (error: Error): void => void errors.push(error);
  const kernel = new Kernel({ tickRate, clock: 'manual', onError }, elementAdapterFor({}));
  installDom(kernel);
  const target = { ...checkObject(where, 'start', start) } as Record<string, unknown>;
  const run = startRun(kernel, {
    where: 'run',
    scope: kernel.rootScope,
    targets: target,
    action,
    settings: DEFAULT_SETTINGS,
  });
  // Channels that the action has not changed yet are in the trace too.
  for (const channel of writtenChannels(infoOf(recipe))) {
    const name = channelName(channel);
    if (name !== 'scaleZ' && defaultOf(channel) !== undefined)
      target[name] ??= name === 'visible' || kernel.stores.objects.read(where, target, channel);
  }
  const frames: { time: number; values: Snapshot<Start> }[] = [];
  const calls: number[] = [];
  kernel.connection.link = linkDirectly(kernel, () => calls.push(frames.length / tickRate));
  while (!errors.length && (frames.length <= ticks || (seconds === undefined && !run.outcome))) {
    kernel.connection.flush({ ticks: 1, startFirst: false });
    frames.push({ time: frames.length / tickRate, values: { ...target } as Snapshot<Start> });
  }
  closeKernel(kernel);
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
