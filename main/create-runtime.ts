import { toError } from '../src/check.js';
import { checkRuntimeOptions } from './api/options.js';
import { createRuntimeHandle, type RuntimeParts } from './api/runtime.js';
import type { Runtime, RuntimeOptions } from './api/types.js';
import { installBatches } from './features/batch/batch.js';
import { Compositor } from './features/compositor/compositor.js';
import { elementAdapterFor, installDom } from './features/dom/dom.js';
import { pauseWhileHidden } from './features/hidden-page.js';
import { installedClock } from './features/manual-clock/installed-clock.js';
import { ManualClock, steppingCalls } from './features/manual-clock/manual-clock.js';
import { installRevert } from './features/revert.js';
import { installRevival } from './features/revival.js';
import { installTimers } from './features/timers.js';
import { loadInlineEngine } from './kernel/connection/own-engine.js';
import { sharingObstacle, spawnWorker } from './kernel/connection/spawn.js';
import { Kernel } from './kernel/runs/kernel.js';
import { failKernel } from './kernel/runs/release.js';
import { rehearse } from './rehearse.js';

type LateCode = typeof import('./loaded-late.js');

/** Starting a worker would hold up the frame that answers a click or a key, so that frame gets this long first. */
const RESPONSE_MS = 30;

/**
 * Makes a runtime and starts its engine. It returns at once, and commands wait for the engine.
 * @example
 * const runtime = createRuntime();
 * await runtime.run(card, sequence(moveBy(0.4, { x: 120 }), fadeOut(0.2))).finished;
 */
export function createRuntime(options: RuntimeOptions = {}): Runtime {
  return assemble(options, true);
}

/** A runtime that never starts an engine. */
export function createIdleRuntime(): Runtime {
  return assemble({}, false);
}

// A bundler drops this line, with the module, from an app that makes no runtime.
globalThis.requestIdleCallback?.(() => installedClock ?? rehearse(createIdleRuntime()));

function assemble(options: RuntimeOptions, hasEngine: boolean): Runtime {
  checkRuntimeOptions(options);
  // The copy keeps later changes to the user's object from reaching the runtime.
  options = { ...options };
  if (installedClock) {
    options.clock = 'manual';
    options.gapless ??= installedClock.gapless;
  }
  const { transport = 'auto', autoApply = true } = options;
  const wantsSharing = transport === 'auto' || transport === 'shared';
  const obstacle = wantsSharing ? sharingObstacle() : undefined;
  const shared = wantsSharing && !obstacle;
  const status: RuntimeParts['status'] = {
    transport: 'pending',
    fallbackReason: transport === 'auto' ? obstacle : undefined,
  };

  const kernel = new Kernel(options, elementAdapterFor(options));
  kernel.connection.sharesMemory = shared;
  let late: LateCode;
  const compositor = new Compositor(kernel, options);
  installDom(kernel);
  installRevival(kernel);
  installRevert(kernel);
  if (options.whenHidden === 'pause') pauseWhileHidden(kernel);
  const schedule = installTimers(kernel);
  const batch = installBatches(kernel, () => late.RowWriter);

  async function startEngine(): Promise<void> {
    if (transport === 'shared' && obstacle)
      throw new Error(`createRuntime: transport 'shared' cannot be used: ${obstacle}. Use 'auto'.`);
    const input = globalThis.event as UIEvent | undefined;
    if (input?.isTrusted && input.view) {
      await new Promise((resolve) => setTimeout(resolve, RESPONSE_MS));
      if (kernel.closed) return;
    }
    // The engine is asked for first, so that the two downloads go on side by side. `connect` hears of a failure.
    const spawned = transport === 'inline' ? undefined : spawnWorker(options.worker);
    if (!spawned) loadInlineEngine().catch(() => {});
    kernel.observe({
      closed: () => !late && spawned?.worker?.terminate(),
    });
    late = await import('./loaded-late.js').catch((cause: unknown) => {
      throw new Error(`Part of Tickwright did not load: ${toError(cause).message}`, { cause });
    });
    if (kernel.closed) return;
    new late.Planner(kernel, compositor);
    if (!kernel.manual) {
      new late.Scrubber(kernel, compositor.sketches);
      new late.Restlessness(kernel, compositor.router);
    }
    const presenter = new late.Presenter(kernel, autoApply);
    // Runs that were started meanwhile may need frames before the engine answers.
    kernel.noteChangesDone();
    const mayFallBack = transport === 'auto' && !options.worker;
    const fellBack = (reason: string): string => (status.fallbackReason = reason);
    const link = await late.connect(
      kernel,
      presenter,
      spawned,
      options.worker,
      shared,
      mayFallBack && fellBack,
    );
    status.transport = link.transport;
    kernel.connection.attach(link);
  }

  const ready = new Promise<void>((resolve, reject) => {
    // Being disposed first is no failure.
    kernel.observe({ closed: resolve });
    if (!hasEngine) return;
    startEngine().then(resolve, (error: unknown) => {
      reject(error);
      failKernel(kernel, error);
    });
  });
  // A failure is reported, so nobody has to await `ready`.
  ready.catch(() => {});

  const clock = kernel.manual ? new ManualClock(kernel, ready, () => late.Stepper) : undefined;
  if (clock && hasEngine) installedClock?.add(clock);
  const parts = { ready, schedule, batch, autoApply, status, ...steppingCalls(clock) };
  return createRuntimeHandle(kernel, parts);
}
