import { lowestChannel } from '../src/channels.js';
import type { Engine } from '../src/engine/engine.js';
import { HORIZON_SECONDS } from '../src/fit/plan.js';
import { STAGE_SIZE, type CommandReader } from '../src/protocol/commands.js';
import { SEQ, TIME } from '../src/protocol/frame.js';
import type { KeyframePlan } from '../src/protocol/messages.js';
import { commonPeriod, isWhole, rhythmOf } from './forecast-rhythm.js';
import { keysOf, lapsToClose, record, sharpness } from './forecast-samples.js';
import type { Recording, Subject } from './forecast-samples.js';

/** After this long, the requests that are left wait for the next tick. */
const SLICE_MS = 25;
/**
 * Plans that were asked for together are sent together, since each report costs the page a frame;
 * but they wait for no more slices than this.
 */
const MOST_SLICES = 24;
/** The part of each bound that fitting may use. The rest is for the browser's rounding. */
const SHARE = 0.9;
/** The same where samples are not the ticks, and the rest is also for what lies between them. */
const SHARE_BETWEEN = 0.6;
/** A long glide is tried with this many samples, so that planning it costs the same at any length. */
const GLIDE_SAMPLES = 64;
/** A loop that would need more samples than this is planned a stretch at a time instead. */
const MOST_SAMPLES = 8192;

interface Request {
  readonly seq: number;
  readonly owners: number[];
  readonly subjects: Subject[];
}

/** Recordings, and how they are to be played. `wait` and `step` are in ticks. */
interface Take {
  readonly recordings: Recording[];
  readonly wait: number;
  readonly step: number;
  readonly last: number;
  readonly share: number;
  readonly after: KeyframePlan['after'];
}

/** Answers the page's requests for keyframes, by running the engine ahead. */
export class Forecaster {
  /** The plans that are ready to be sent. */
  readonly plans: KeyframePlan[] = [];
  /** By subjects, so that a page that asks faster than it is answered builds no backlog. */
  readonly requests = new Map<string, Request>();
  private readonly held: KeyframePlan[] = [];
  private slices = 0;

  constructor(private readonly engine: Engine) {}

  /** Reads the operands of a FORECAST command. */
  ask(reader: CommandReader): void {
    const owners = reader.list(() => reader.number());
    const subjects = reader.list((): Subject => [reader.integer(), reader.integer()]);
    const [stage] = this.engine.mover.stages;
    // The page may have taken these values from keyframes, and must get the exact ones again.
    for (const [slot, mask] of subjects) {
      stage.wake(slot);
      for (let left = mask; left; left &= left - 1) {
        const channel = lowestChannel(left);
        stage.cells.touch(slot, channel, stage.cells.find(slot, channel));
      }
    }
    const key = subjects.join();
    this.requests.delete(key);
    this.requests.set(key, { seq: this.engine.header[SEQ], owners, subjects });
  }

  /** Call it only just after a tick. The newest go first, so that a hover does not queue behind a crowd. */
  work(): void {
    const { requests } = this;
    const deadline = performance.now() + SLICE_MS;
    for (const [key, request] of [...requests].reverse()) {
      requests.delete(key);
      this.answer(request);
      if (performance.now() > deadline) break;
    }
    this.slices = requests.size ? (this.slices + 1) % MOST_SLICES : 0;
    const open = new Set(this.slices ? Array.from(requests.values(), ({ seq }) => seq) : []);
    for (const plan of this.held.splice(0))
      (open.has(plan.seq) ? this.held : this.plans).push(plan);
  }

  private answer({ seq, owners, subjects }: Request): void {
    const { mover, header } = this.engine;
    const turnOf = (ref: number): number => mover.stageOf(ref).order[ref % STAGE_SIZE];
    const stageOf = (ref: number): number => Math.floor(ref / STAGE_SIZE);
    const refs = owners
      .filter((ref) => mover.stageOf(ref))
      .sort((a, b) => stageOf(a) - stageOf(b) || turnOf(a) - turnOf(b));
    const { recordings, wait, step, last, share, after } = this.take(refs, subjects);
    const tickMs = 1000 / mover.tickRate;
    subjects.forEach(([slot, mask], index) => {
      const keys = keysOf(recordings[index], last, share);
      const time = header[TIME] + wait * tickMs;
      this.held.push({ seq, slot, mask, time, unit: step * tickMs, keys, after });
    });
  }

  private take(owners: readonly number[], subjects: readonly Subject[]): Take {
    const { engine } = this;
    const horizon = Math.ceil(HORIZON_SECONDS * engine.mover.tickRate);
    const rhythm = rhythmOf(
      engine,
      owners,
      subjects.reduce((all, [, mask]) => all | mask, 0),
    );
    const sample = (wait: number, step: number, count: number): Recording[] =>
      record(engine, owners, subjects, wait, step, count);

    for (let period = commonPeriod(rhythm, horizon); period && period <= horizon;) {
      const wait = rhythm.loops[0].start;
      let last = Math.ceil(period - 1e-6);
      let recordings = sample(wait, period / last, 2 * last);
      const laps = lapsToClose(recordings, last);
      if (laps !== 1) {
        period *= laps;
        continue;
      }
      const onTicks = isWhole(wait) && isWhole(period);
      // Otherwise ticks fall anywhere in a lap, so samples must be close enough to catch its corners.
      const finer = onTicks ? 1 : Math.ceil(2 * sharpness(recordings));
      if (last * finer > MOST_SAMPLES) break;
      if (finer > 1) recordings = sample(wait, period / (last *= finer), last);
      const share = onTicks ? SHARE : SHARE_BETWEEN;
      return { recordings, wait, step: period / last, last, share, after: 'loop' };
    }

    const [wait, ...others] = rhythm.glides;
    const step = (rhythm.end - wait) / GLIDE_SAMPLES;
    if (step > 2 && !others.length && !rhythm.loops.length) {
      const recordings = sample(wait, step, GLIDE_SAMPLES);
      // Between samples, a curve strays by at most half its bend.
      if (sharpness(recordings) / 2 <= SHARE - SHARE_BETWEEN)
        return {
          recordings,
          wait,
          step,
          last: GLIDE_SAMPLES,
          share: SHARE_BETWEEN,
          after: 'rest',
        };
    }

    const end = rhythm.loops.length ? Infinity : Math.ceil(rhythm.end);
    const last = Math.min(end, horizon);
    const after = end > last ? 'more' : 'rest';
    return { recordings: sample(0, 1, last), wait: 0, step: 1, last, share: SHARE, after };
  }
}
