import { checkAmount } from '../../src/actions/per-row.js';
import { checkFunction, checkNumber, checkType, refuse } from '../../src/check.js';
import { checkOptions } from '../../src/options.js';
import { INSIDE, type Starter } from '../kernel/runs/inside.js';
import type { RunRequest } from '../kernel/runs/prepared-run.js';
import type { Playback, RunOptionsByRow, RuntimeOptions, Scope } from './types.js';

const CHOICES = {
  clock: ['realtime', 'manual'],
  transport: ['auto', 'shared', 'message', 'inline'],
  whenHidden: ['continue', 'pause'],
  reducedMotion: ['user', 'always', 'never'],
} as const;

const RUNTIME_OPTIONS = [
  'tickRate',
  'adapters',
  'worker',
  'onError',
  'autoApply',
  'compositor',
  'gapless',
  ...Object.keys(CHOICES),
];

const RUN_OPTIONS = [
  'tag',
  'replace',
  'stagger',
  'paused',
  'keep',
  'signal',
  'onUpdate',
  'reducedMotion',
  'compositor',
  'drive',
  'when',
];

/** What to write for the options that other libraries have. */
const ADVICE = {
  delay: 'sequence(delay(seconds), action)',
  duration: "the seconds as the builder's first argument",
  ease: 'ease(action, easing)',
  easing: 'ease(action, easing)',
  repeat: 'repeat(action, times) or repeatForever(action)',
  loop: 'repeat(action, times) or repeatForever(action)',
  yoyo: 'yoyo(action)',
  onStart: 'sequence(callFunc(callback), action)',
  onComplete: 'playback.finished.then(callback), or sequence(action, callFunc(callback))',
  scrollTrigger: '"drive" or "when", with tickwright/scroll',
  overwrite: 'a "tag" and "replace: true"',
};

function checkChoice(
  where: string,
  name: string,
  value: unknown,
  choices: readonly unknown[],
): void {
  if (value !== undefined && !choices.includes(value))
    refuse(where, name, `one of ${choices.join(', ')}`, value);
}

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
  } = checkOptions(where, options, RUNTIME_OPTIONS, undefined, new Set());
  if (!(checkNumber(where, 'tickRate', tickRate) >= 1 && tickRate <= 1000))
    refuse(where, 'tickRate', 'from 1 to 1000', tickRate);
  for (const [name, choices] of Object.entries(CHOICES))
    checkChoice(where, name, options[name as keyof typeof CHOICES], choices);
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
  warned: Set<string>,
  options: RunOptionsByRow<never> = {},
): Omit<RunRequest, 'scope' | 'targets' | 'action'> {
  const { tag, replace, stagger, paused, keep, signal, onUpdate, reducedMotion, compositor } =
    checkOptions(where, options, RUN_OPTIONS, ADVICE, warned);
  checkChoice(where, 'reducedMotion', reducedMotion, CHOICES.reducedMotion);
  checkType(where, 'compositor', compositor, 'boolean');
  checkType(where, 'tag', tag, 'string');
  checkType(where, 'onUpdate', onUpdate, 'function');
  const isAmount = stagger !== undefined && typeof stagger !== 'function';
  const delays = isAmount ? checkAmount(where, 'stagger', stagger, 0) : stagger;
  if (signal !== undefined && !signal?.addEventListener)
    refuse(where, 'signal', 'an AbortSignal', signal);
  if (replace && tag === undefined)
    refuse(where, 'tag', 'given with "replace"', tag, 'It says which runs to replace.');
  const settings = { tag, keep, onUpdate, reducedMotion, compositor, paused: !!paused, speed: 1 };
  return { where, settings, stagger: delays, replace, signal };
}

/** What starts a run in the kernel's place, if its options have a `drive` or a `when`. */
export function starterOf(
  where: string,
  { drive, when }: RunOptionsByRow<never> = {},
): Starter<Scope, Playback> | undefined {
  const given = drive ?? when;
  if (given === undefined) return undefined;
  const name = given === drive ? 'drive' : 'when';
  if (drive && when) refuse(where, 'when', 'left out where "drive" is given', when);
  if (given?.option !== name || !(INSIDE in given))
    refuse(where, name, `what ${drive ? 'scroll' : 'inView'}() returns`, given);
  return given[INSIDE] as Starter<Scope, Playback>;
}
