import { OTHER_CHANNELS } from '../src/engine/cells.js';
import type { Engine } from '../src/engine/engine.js';
import { lookBack } from '../src/engine/forecast.js';
import { HORIZON_SECONDS } from '../src/fit/plan.js';
import { STAGE_SIZE, type CommandReader } from '../src/protocol/commands.js';
import { SEQ } from '../src/protocol/frame.js';
import type { KeyframePlan, PlanTarget, PlannedChannel } from '../src/protocol/messages.js';
import {
  keyframesOf,
  lapsToClose,
  plannedChannels,
  record,
  sharpness,
} from './forecast-samples.js';
import type { Recording } from './forecast-samples.js';
import { commonPeriod, isWhole, timingOf } from './forecast-timing.js';

/** After this long, the requests that are left wait for the next tick. */
const SLICE_MS = 25;
/**
 * Plans that were asked for together are sent together, since each report costs the page a frame;
 * but they wait for no more slices than this.
 */
const MOST_SLICES = 24;
/** The part of each tolerance that fitting may use. The remainder is for the browser's rounding. */
const FRACTION_ON_TICKS = 0.9;
/** That part where samples are not on the ticks, which leaves room for error between them. */
const FRACTION_OFF_TICKS = 0.6;
/** A long simple move is tried with this many samples, so its plan costs the same at any length. */
const SIMPLE_MOVE_SAMPLES = 64;
/** A loop that would need more samples than this is planned one horizon at a time instead. */
const MOST_SAMPLES = 8192;

interface Request {
  readonly seq: number;
  /** The nodes to run ahead. */
  readonly refs: number[];
  readonly targets: PlanTarget[];
}

/** Recordings, and how they are to be fitted and played. `wait` and `spacing` are in ticks. */
interface SampledMotion {
  readonly recordings: Recording[];
  readonly wait: number;
  readonly spacing: number;
  /** The index of the last sample to fit. */
  readonly last: number;
  readonly toleranceFraction: number;
  readonly after: KeyframePlan['after'];
}

/** Answers the page's requests for keyframes, by running the engine ahead. */
export class Forecaster {
  /** The plans that are ready to be sent. */
  readonly plans: KeyframePlan[] = [];
  /**
   * A request replaces any for the same targets, so a page that asks too fast builds no backlog.
   */
  readonly requests = new Map<string, Request>();
  /** Finished plans that wait for the others of the same command message. */
  private readonly waiting: KeyframePlan[] = [];
  private slices = 0;

  constructor(private readonly engine: Engine) {}

  /** How far a tick moves the clock. At a time scale of 0, plans are made for when time goes on. */
  private get tick(): number {
    return this.engine.timeScale || 1;
  }

  /** Reads the operands of a FORECAST command. */
  addRequest(reader: CommandReader): void {
    const refs = reader.list(() => reader.number());
    const targets = reader.list((): PlanTarget => {
      const [slot, mask] = [reader.integer(), reader.integer()];
      const others = reader.list((): PlannedChannel => [reader.integer(), reader.number()]);
      return { slot, mask, others: others.length ? others : undefined };
    });
    const [stage] = this.engine.runner.stages;
    // The page may have taken these values from keyframes, and must get the exact ones again.
    for (const target of targets) {
      const { slot } = target;
      stage.wake(slot);
      for (const [channel] of plannedChannels(target))
        stage.cells.touch(slot, channel, stage.cells.find(slot, channel));
    }
    const id = targets.map(({ slot, mask }) => [slot, mask]).join();
    this.requests.delete(id);
    this.requests.set(id, { seq: this.engine.header[SEQ], refs, targets });
  }

  /**
   * Answers requests for one slice of time. The plans begin at `since`, which no command is dated
   * after. The newest go first, so that a hover does not wait behind a large animation.
   */
  answerRequests(since: number): void {
    const { requests } = this;
    const deadline = performance.now() + SLICE_MS;
    for (const [id, request] of [...requests].reverse()) {
      requests.delete(id);
      this.answer(request, since);
      if (performance.now() > deadline) break;
    }
    this.slices = requests.size ? (this.slices + 1) % MOST_SLICES : 0;
    const unanswered = new Set(this.slices ? Array.from(requests.values(), ({ seq }) => seq) : []);
    for (const plan of this.waiting.splice(0))
      (unanswered.has(plan.seq) ? this.waiting : this.plans).push(plan);
  }

  private answer({ seq, refs, targets }: Request, since: number): void {
    const { runner } = this.engine;
    const orderOf = (ref: number): number => runner.stageOf(ref).order[ref % STAGE_SIZE];
    const stageOf = (ref: number): number => Math.floor(ref / STAGE_SIZE);
    const ordered = refs
      .filter((ref) => runner.stageOf(ref))
      .sort((a, b) => stageOf(a) - stageOf(b) || orderOf(a) - orderOf(b));
    const { recordings, wait, spacing, last, toleranceFraction, after } = lookBack(
      runner,
      ordered,
      since,
      () => this.sampleMotion(ordered, targets),
    );
    const clock = Math.min(since, runner.clock) + wait * this.tick;
    targets.forEach((target, index) => {
      const keys = keyframesOf(recordings[index], last, toleranceFraction);
      this.waiting.push({ ...target, seq, clock, unit: spacing * this.tick, keys, after });
    });
  }

  /**
   * Samples the motion in the first way that suits it: as one period of a loop, as a few samples of
   * one long simple move, or tick by tick up to the horizon.
   */
  private sampleMotion(refs: readonly number[], targets: readonly PlanTarget[]): SampledMotion {
    const { engine } = this;
    const { tick } = this;
    const horizon = Math.ceil(HORIZON_SECONDS * engine.runner.tickRate);
    const timing = timingOf(
      engine,
      refs,
      targets.reduce((all, { mask, others }) => all | (others ? OTHER_CHANNELS : mask), 0),
      tick,
    );
    const sample = (wait: number, spacing: number, count: number): Recording[] =>
      record(engine, refs, targets, wait * tick, spacing * tick, count);

    for (let period = commonPeriod(timing, horizon); period && period <= horizon;) {
      const wait = timing.loops[0].start;
      let last = Math.ceil(period - 1e-6);
      let recordings = sample(wait, period / last, 2 * last);
      const laps = lapsToClose(recordings, last);
      if (laps !== 1) {
        period *= laps;
        continue;
      }
      const onTicks = isWhole(wait) && isWhole(period);
      // Unless `onTicks`, ticks fall anywhere in a lap, so samples must be close enough for its
      // corners.
      const finer = onTicks ? 1 : Math.ceil(2 * sharpness(recordings));
      if (last * finer > MOST_SAMPLES) break;
      if (finer > 1) recordings = sample(wait, period / (last *= finer), last);
      const toleranceFraction = onTicks ? FRACTION_ON_TICKS : FRACTION_OFF_TICKS;
      return { recordings, wait, spacing: period / last, last, toleranceFraction, after: 'loop' };
    }

    const [wait, ...others] = timing.simpleMoveStarts;
    const spacing = (timing.end - wait) / SIMPLE_MOVE_SAMPLES;
    if (spacing > 2 && !others.length && !timing.loops.length) {
      const recordings = sample(wait, spacing, SIMPLE_MOVE_SAMPLES);
      // Between samples, a curve strays by at most half its bend.
      if (sharpness(recordings) / 2 <= FRACTION_ON_TICKS - FRACTION_OFF_TICKS)
        return {
          recordings,
          wait,
          spacing,
          last: SIMPLE_MOVE_SAMPLES,
          toleranceFraction: FRACTION_OFF_TICKS,
          after: 'rest',
        };
    }

    const end = timing.loops.length ? Infinity : Math.ceil(timing.end);
    const last = Math.min(end, horizon);
    const after = end > last ? 'more' : 'rest';
    return {
      recordings: sample(0, 1, last),
      wait: 0,
      spacing: 1,
      last,
      toleranceFraction: FRACTION_ON_TICKS,
      after,
    };
  }
}
