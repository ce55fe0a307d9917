import { OTHER_CHANNELS } from '../src/engine/cells.js';
import type { Engine } from '../src/engine/engine.js';
import { lookBack } from '../src/engine/forecast.js';
import { HORIZON_SECONDS } from '../src/fit/plan.js';
import { STAGE_SIZE, type CommandReader } from '../src/protocol/commands.js';
import { SEQ } from '../src/protocol/frame.js';
import type { KeyframePlan, Motion, PlanTarget, PlannedChannel } from '../src/protocol/messages.js';
import {
  keyframesOf,
  lapsToClose,
  plannedChannels,
  record,
  sharpness,
} from './forecast-samples.js';
import type { Recording } from './forecast-samples.js';
import { likenessOf } from './forecast-likeness.js';
import { recordWindows } from './forecast-windows.js';
import { commonPeriod, isWhole, timingOf, type MotionTiming } from './forecast-timing.js';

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

/** A request with this many targets records each only while it moves. */
const FEWEST_IN_WINDOWS = 16;

/** A plan whose samples have been taken. */
interface Unfitted {
  readonly seq: number;
  readonly slot: number;
  readonly fit: () => Motion;
  /** How many requests were waiting when it was sampled. Any more are newer, and go first. */
  readonly olderRequests: number;
}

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
  private readonly requests = new Map<string, Request>();
  /** The requests' keys, oldest first. A request that was replaced leaves its key here. */
  private readonly order: string[] = [];
  /** Oldest first. */
  private readonly unfitted: Unfitted[] = [];
  /** By command message, how many requests and unfitted plans it has left. */
  private readonly unanswered = new Map<number, number>();
  /** Finished plans that wait for the others of the same command message. */
  private readonly waiting = new Map<number, KeyframePlan[]>();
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
    const seq = this.engine.header[SEQ];
    const replaced = this.requests.get(id);
    if (replaced) this.count(replaced.seq, -1);
    this.count(seq, 1);
    this.requests.set(id, { seq, refs, targets });
    this.order.push(id);
  }

  /** Whether any plan that was asked for has yet to be made. */
  get isBusy(): boolean {
    return this.requests.size > 0 || this.unfitted.length > 0;
  }

  /**
   * Answers requests for one slice of time. The plans begin at `since`, which no command is dated
   * after. The newest go first, so that a hover does not wait behind a large animation.
   */
  answerRequests(since: number): void {
    const { requests, unfitted, unanswered } = this;
    const deadline = performance.now() + SLICE_MS;
    /** By likeness. The tracks move on between slices, so it holds for one only. */
    const motions = new Map<string, Motion>();
    do {
      const isRequestNewer = this.order.length > (unfitted.at(-1)?.olderRequests ?? 0);
      if (isRequestNewer) this.answerNewest(since, motions);
      else if (unfitted.length) this.fitNext();
      if (!requests.size) this.order.length = 0;
    } while (this.isBusy && performance.now() < deadline);
    this.slices = this.isBusy ? (this.slices + 1) % MOST_SLICES : 0;
    for (const [seq, plans] of this.waiting) {
      if (this.slices && unanswered.has(seq)) continue;
      for (const plan of plans) this.plans.push(plan);
      this.waiting.delete(seq);
    }
  }

  private count(seq: number, change: number): void {
    const count = (this.unanswered.get(seq) ?? 0) + change;
    if (count) this.unanswered.set(seq, count);
    else this.unanswered.delete(seq);
  }

  private addPlan(seq: number, slot: number, motion: Motion): void {
    const plan = { ...motion, seq, slot };
    if (!this.waiting.get(seq)?.push(plan)) this.waiting.set(seq, [plan]);
  }

  private fitNext(): void {
    const { seq, slot, fit } = this.unfitted.pop()!;
    this.addPlan(seq, slot, fit());
    this.count(seq, -1);
  }

  private answerNewest(since: number, motions: Map<string, Motion>): void {
    const id = this.order.pop()!;
    const request = this.requests.get(id);
    if (!request) return;
    this.requests.delete(id);
    const { seq, refs, targets } = request;
    this.count(seq, -1);
    if (targets.length > 1) return this.answerTogether(request, since);
    const [target] = targets;
    const isOwn = refs.length === 1 && refs[0] === target.slot;
    const likeness = isOwn ? likenessOf(this.engine, target) : undefined;
    const motion = motions.get(likeness ?? '') ?? this.plan(request, since);
    if (likeness) motions.set(likeness, motion);
    this.addPlan(seq, target.slot, motion);
  }

  /** Lets `look` see a request's nodes as they were at `since`. It is given them in the order of a tick. */
  private lookAt<Result>(refs: number[], since: number, look: (refs: number[]) => Result): Result {
    const { runner } = this.engine;
    const orderOf = (ref: number): number => runner.stageOf(ref).order[ref % STAGE_SIZE];
    const stageOf = (ref: number): number => Math.floor(ref / STAGE_SIZE);
    const ordered = refs
      .filter((ref) => runner.stageOf(ref))
      .sort((a, b) => stageOf(a) - stageOf(b) || orderOf(a) - orderOf(b));
    return lookBack(runner, ordered, since, () => look(ordered));
  }

  private plan({ refs, targets }: Request, since: number): Motion {
    const sampled = this.lookAt(refs, since, (ordered) => this.sampleMotion(ordered, targets));
    return this.fitterOf(sampled, since)(targets[0], sampled.recordings[0]);
  }

  /** Returns what fits a recording. That may be called later, when the clock has moved on. */
  private fitterOf(
    { wait, spacing, last, toleranceFraction, after }: Omit<SampledMotion, 'recordings'>,
    since: number,
  ): (target: PlanTarget, recording: Recording) => Motion {
    const clock = Math.min(since, this.engine.runner.clock) + wait * this.tick;
    const unit = spacing * this.tick;
    return ({ mask, others }, recording) => {
      const keys = keyframesOf(recording, last, toleranceFraction);
      return { mask, others, clock, unit, keys, after };
    };
  }

  /** Runs the nodes ahead once for all a request's targets, and leaves the fitting of each for later. */
  private answerTogether({ seq, refs, targets }: Request, since: number): void {
    const fits = this.lookAt(refs, since, (ordered) => {
      const timing = this.timingOf(ordered, targets);
      if (targets.length < FEWEST_IN_WINDOWS || commonPeriod(timing, this.horizon)) {
        const sampled = this.sampleMotion(ordered, targets, timing);
        const fit = this.fitterOf(sampled, since);
        return targets.map((target, at) => () => fit(target, sampled.recordings[at]));
      }
      const { last, after } = this.reachOf(timing);
      return recordWindows(this.engine, ordered, targets, this.tick, last).map((window, at) => {
        const sampling = { wait: window.first, spacing: 1, last: window.last, after };
        const fit = this.fitterOf({ ...sampling, toleranceFraction: FRACTION_ON_TICKS }, since);
        const until = Math.min(since, this.engine.runner.clock) + last * this.tick;
        return () => ({ ...fit(targets[at], window.recording), until });
      });
    });
    this.count(seq, fits.length);
    const olderRequests = this.order.length;
    fits.forEach((fit, at) =>
      this.unfitted.push({ seq, slot: targets[at].slot, fit, olderRequests }),
    );
  }

  private get horizon(): number {
    return Math.ceil(HORIZON_SECONDS * this.engine.runner.tickRate);
  }

  private timingOf(refs: readonly number[], targets: readonly PlanTarget[]): MotionTiming {
    const mask = targets.reduce((all, each) => all | (each.others ? OTHER_CHANNELS : each.mask), 0);
    return timingOf(this.engine, refs, mask, this.tick);
  }

  /** How many ticks a plan that goes tick by tick covers, and what follows them. */
  private reachOf(timing: MotionTiming): Pick<SampledMotion, 'last' | 'after'> {
    const end = timing.loops.length ? Infinity : Math.ceil(timing.end);
    return { last: Math.min(end, this.horizon), after: end > this.horizon ? 'more' : 'rest' };
  }

  /**
   * Samples the motion in the first way that suits it: as one period of a loop, as a few samples of
   * one long simple move, or tick by tick up to the horizon.
   */
  private sampleMotion(
    refs: readonly number[],
    targets: readonly PlanTarget[],
    timing = this.timingOf(refs, targets),
  ): SampledMotion {
    const { engine, tick, horizon } = this;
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

    const { last, after } = this.reachOf(timing);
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
