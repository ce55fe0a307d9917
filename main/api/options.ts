import { checkAmount } from '../../src/actions/per-row.js';
import { checkFunction, checkNumber, checkObject, checkType, refuse } from '../../src/check.js';
import type { RunRequest } from '../kernel/runs/prepared-run.js';
import type { RunOptionsByRow, RuntimeOptions } from './types.js';

const CHOICES = {
  clock: ['realtime', 'manual'],
  transport: ['auto', 'shared', 'message', 'inline'],
  whenHidden: ['continue', 'pause'],
  reducedMotion: ['user', 'always', 'never'],
} as const;

export function checkRuntimeOptions(options: RuntimeOptions): void {
  const where = 'createRuntime';
  const {
    tickRate = 60,
    adapters = [],
    worker,
    onError,
    autoApply,
    compositor,
    gapless,
  } = checkObject(where, 'options', options);
  if (!(checkNumber(where, 'tickRate', tickRate) >= 1 && tickRate <= 1000))
    refuse(where, 'tickRate', 'from 1 to 1000', tickRate);
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES)) {
    const value = options[name as keyof typeof CHOICES];
    if (value !== undefined && !choices.includes(value))
      refuse(where, name, `one of ${choices.join(', ')}`, value);
  }
  checkType(where, 'worker', worker, 'function');
  checkType(where, 'onError', onError, 'function');
  checkType(where, 'autoApply', autoApply, 'boolean');
  checkType(where, 'compositor', compositor, 'boolean');
  checkType(where, 'gapless', gapless, 'boolean');
  if (!Array.isArray(adapters) || adapters.length > 250)
    refuse(where, 'adapters', 'an array of at most 250', adapters);
  for (const adapter of adapters as readonly Record<string, unknown>[]) {
    for (const method of ['matches', 'read', 'write'])
      checkFunction(where, `adapters[].${method}`, adapter?.[method]);
  }
}

/** Checks a run's options, reads each once, and returns them as the kernel takes them. */
export function readRunOptions(
  where: string,
  options: RunOptionsByRow<never> = {},
): Omit<RunRequest, 'scope' | 'targets' | 'action'> {
  const { tag, replace, stagger, paused, keep, signal, onUpdate } = checkObject(
    where,
    'options',
    options,
  );
  checkType(where, 'tag', tag, 'string');
  checkType(where, 'onUpdate', onUpdate, 'function');
  const isAmount = stagger !== undefined && typeof stagger !== 'function';
  const delays = isAmount ? checkAmount(where, 'stagger', stagger, 0) : stagger;
  if (signal !== undefined && !signal?.addEventListener)
    refuse(where, 'signal', 'an AbortSignal', signal);
  if (replace && tag === undefined)
    refuse(where, 'tag', 'given with "replace"', tag, 'It says which runs to replace.');
  const settings = { tag, keep, onUpdate, paused: !!paused, speed: 1 };
  return { where, settings, stagger: delays, replace, signal };
}
