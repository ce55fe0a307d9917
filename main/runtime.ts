import { channelId } from '../src/channels.js';
import {
  checkCount,
  checkFunction,
  checkNumber,
  checkObject,
  checkType,
  refuse,
} from '../src/check.js';
import { BYTES, DROPPED, TICKS, TICK_MS } from '../src/protocol/frame.js';
import { BatchSlots } from './batch/batch-slots.js';
import { Core } from './core.js';
import { connect, sharingObstacle } from './link/connect.js';
import { Group } from './scope.js';
import { Stepper } from './stepper.js';
import type { Batch, Runtime, RuntimeOptions, Stats, Target } from './types.js';

const WHERE = 'createRuntime';

const CHOICES = {
  clock: ['realtime', 'manual'],
  transport: ['auto', 'shared', 'message', 'inline'],
  whenHidden: ['continue', 'pause'],
  reducedMotion: ['user', 'always', 'never'],
} as const;

function checkOptions(options: RuntimeOptions): void {
  const {
    tickRate = 60,
    adapters = [],
    worker,
    onError,
    autoApply,
    compositor,
  } = checkObject(WHERE, 'options', options);
  if (!(checkNumber(WHERE, 'tickRate', tickRate) >= 1 && tickRate <= 1000))
    refuse(WHERE, 'tickRate', 'from 1 to 1000', tickRate);
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES)) {
    const value = options[name as keyof typeof CHOICES];
    if (value !== undefined && !choices.includes(value))
      refuse(WHERE, name, `one of ${choices.join(', ')}`, value);
  }
  checkType(WHERE, 'worker', worker, 'function');
  checkType(WHERE, 'onError', onError, 'function');
  checkType(WHERE, 'autoApply', autoApply, 'boolean');
  checkType(WHERE, 'compositor', compositor, 'boolean');
  if (!Array.isArray(adapters) || adapters.length > 250)
    refuse(WHERE, 'adapters', 'an array of at most 250', adapters);
  for (const adapter of adapters as readonly Record<string, unknown>[]) {
    for (const method of ['matches', 'read', 'write'])
      checkFunction(WHERE, `adapters[].${method}`, adapter?.[method]);
  }
}

/** The outermost scope, and the engine under it. Only the members of `Runtime` are public. */
export class Root extends Group implements Runtime {
  readonly ready: Promise<void>;
  transport: Runtime['transport'] = 'pending';
  declare [Symbol.dispose]: () => void;
  private readonly life = new AbortController();
  readonly stepper: Stepper;
  private readonly shared: boolean;
  private fallbackReason: string | undefined;

  constructor(options: RuntimeOptions) {
    super(new Core(options));
    const { core } = this;
    const { transport = 'auto' } = options;
    const { signal } = this.life;
    const obstacle = sharingObstacle();
    this.shared = !obstacle && (transport === 'auto' || transport === 'shared');
    if (transport === 'auto') this.fallbackReason = obstacle;
    const settings = { tickRate: core.tickRate, manual: core.manual, shared: this.shared };
    this.ready = connect(
      options,
      settings,
      core,
      signal,
      (reason) => (this.fallbackReason = reason),
    ).then(
      (link) => {
        this.transport = link.transport;
        core.attach(link);
      },
      (error: unknown) => {
        // Being disposed first is no failure.
        if (core.closed) return;
        core.fail(error);
        throw error;
      },
    );
    // A failure has been reported, so nobody has to await `ready`.
    this.stepper = new Stepper(
      core,
      this.ready.catch(() => {}),
    );
    if (Symbol.dispose) this[Symbol.dispose] = () => this.dispose();
    const page = globalThis.document as Document | undefined;
    if (!page || core.manual) return;
    const noteVisibility = (): void => {
      core.suspended = options.whenHidden === 'pause' && page.hidden;
      this.retime();
      core.presenter.loop.insist();
    };
    core.suspended = options.whenHidden === 'pause' && page.hidden;
    page.addEventListener('visibilitychange', noteVisibility);
    signal.addEventListener('abort', () =>
      page.removeEventListener('visibilitychange', noteVisibility),
    );
  }

  get(target: Target, channel: string): number {
    const id = channelId('get', channel);
    return this.core.read(checkObject('get', 'target', target), id);
  }

  batch(count: number, initial: Readonly<Record<string, number | Float32Array>>): Batch {
    return new BatchSlots(this.core, count, initial, this.shared).handle;
  }

  apply(now = performance.now()): boolean {
    const { core } = this;
    if (!(Math.abs(now) < Infinity)) checkNumber('apply', 'now', now);
    // What was written since the last call is news only to a loop that does all the applying.
    if (core.options.autoApply !== false) this.takeWritten();
    if (!core.manual) {
      core.presenter.loop.noteFrame();
      core.presenter.show(now);
    }
    return this.takeWritten();
  }

  private takeWritten(): boolean {
    const { core } = this;
    let wrote = false;
    for (let stage = 0; stage < core.stages.length; stage++) {
      const slots = core.stages[stage];
      wrote ||= !!slots?.wrote;
      if (slots) slots.wrote = false;
    }
    return wrote;
  }

  private manualStepper(where: string): Stepper {
    if (this.core.manual) return this.stepper;
    return refuse(
      where,
      'clock',
      "'manual'",
      'realtime',
      "Use createRuntime({ clock: 'manual' }).",
    );
  }

  step(ticks = 1): Promise<void> {
    return this.manualStepper('step').step(checkCount('step', 'ticks', ticks));
  }

  advance(seconds: number): Promise<void> {
    const stepper = this.manualStepper('advance');
    return stepper.step(stepper.ticksFor(checkNumber('advance', 'seconds', seconds, 0)), true);
  }

  stats(): Stats {
    const { core } = this;
    const header = core.objects.reader.newest?.f64;
    return {
      nodes: core.stages.reduce((count, slots) => count + (slots?.size ?? 0), 0),
      playbacks: core.runs.playbackCount,
      ticks: header?.[TICKS] ?? 0,
      droppedTicks: header?.[DROPPED] ?? 0,
      tickMs: header?.[TICK_MS] ?? 0,
      applyMs: core.presenter.applyMs,
      bytes: header?.[BYTES] ?? 0,
      fallbackReason: this.fallbackReason,
    };
  }

  dispose(): void {
    this.core.close();
    this.life.abort();
  }
}

/** While a test clock is installed: hears of each new runtime, and makes its clock manual. */
export const testHook: { adopt?: (runtime: Root) => void } = {};

/**
 * Makes a runtime and starts its engine. It returns at once, and commands wait for the engine.
 * @example
 * const runtime = createRuntime();
 * await runtime.run(card, sequence(moveBy(0.4, { x: 120 }), fadeOut(0.2))).finished;
 */
export function createRuntime(options: RuntimeOptions = {}): Runtime {
  checkOptions(options);
  const runtime = new Root({ ...options, ...(testHook.adopt && { clock: 'manual' }) });
  testHook.adopt?.(runtime);
  return runtime;
}
