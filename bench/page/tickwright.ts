import { createRuntime, ease, moveBy, to } from 'tickwright';
import type { Playback, Runtime, RuntimeOptions } from 'tickwright';
import { renderLoop } from './meter.js';
import type { MotionPlan } from './motion-plan.js';
import type { Contender } from './trial.js';

export type Transport = 'shared' | 'message' | 'inline';

/** A started runtime that an application's own render loop drives. */
export async function drivenRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const runtime = createRuntime({ transport: 'shared', autoApply: false, ...options });
  await runtime.ready;
  renderLoop((now) => {
    runtime.apply(now);
  });
  return runtime;
}

/** A runtime with its default settings that has already run something, and is idle again. */
export async function warmRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  const runtime = createRuntime(options);
  await runtime.run({ x: 0 }, moveBy(0.03, { x: 1 })).finished;
  return runtime;
}

export function runPlanned(
  runtime: Runtime,
  target: object,
  plan: MotionPlan,
  index: number,
): Playback {
  const { x, y, rotation } = plan.to[index];
  return runtime.run(target, ease(to(plan.seconds[index], { x, y, rotation }), 'quadOut'));
}

/** One action and one run for each target, as the peers make one tween for each. */
export async function oneRunEach(
  targets: object[],
  plan: MotionPlan,
  options?: RuntimeOptions,
): Promise<Contender> {
  const runtime = await drivenRuntime(options);
  return {
    start() {
      for (let i = 0; i < targets.length; i++) runPlanned(runtime, targets[i], plan, i);
    },
    stats: () => runtime.stats(),
  };
}
