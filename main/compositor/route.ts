import { OPACITY, channelName } from '../../src/channels.js';
import { CUSTOM, FOLLOW, LOOK_AT } from '../../src/protocol/ops.js';
import type { Core } from '../core.js';
import type { Run } from '../runs/run.js';
import { channelsOf } from '../runs/survey.js';
import { ELEMENT } from '../targets/object-slots.js';

/** The channels of each property that a compositor animates: transform, then opacity. */
export const PROPERTIES = [(1 << OPACITY) - 1, 1 << OPACITY] as const;
const BOTH = (2 << OPACITY) - 1;

/** Why some channels of the element in a slot cannot be handed over, if they cannot. */
export function obstacle(core: Core, slot: number, channels: number): string | undefined {
  const { options, objects, programs } = core;
  if (core.manual) return 'the clock is manual';
  if (options.compositor === false) return '"compositor" is false';
  if (options.autoApply === false) return '"autoApply" is false';
  if (!('animate' in objects.targetAt(slot))) return 'the element has no animate()';
  for (const { run, footprint, program } of objects.claimsOn(slot)) {
    const surveys = program < 0 ? run.surveys : [programs.surveys[program]];
    const ops = surveys.reduce((all, survey) => all | (survey?.ops ?? 0), 0);
    // Running a node ahead runs all its actions, and a user's code may not give the same twice.
    if (ops & (1 << CUSTOM)) return 'a custom action on the element cannot be computed ahead';
    if (!(footprint.mask & channels)) continue;
    if (ops & ((1 << FOLLOW) | (1 << LOOK_AT))) return 'follow and lookAt cannot be computed ahead';
    if (run.extras?.onUpdate) return 'onUpdate needs every frame';
  }
  return undefined;
}

/**
 * Decides a run's route. It is handed over in full if there is no `reason`; with one, it is
 * streamed, though not the properties in `handed`, each a slot × 2 + an index of PROPERTIES.
 */
export function routeOf(core: Core, run: Run): { reason: string | undefined; handed: number[] } {
  const handed: number[] = [];
  let reason: string | undefined;
  let mixed = false;
  run.eachClaim((slots, slot, { footprint: { mask, others } }) => {
    if (slots.stage || core.objects.kinds[slot] !== ELEMENT) {
      mixed ||= !!(mask || others.length);
      return;
    }
    PROPERTIES.forEach((channels, index) => {
      if (!(mask & channels)) return;
      const why = obstacle(core, slot, channels);
      if (why) reason ??= why;
      else handed.push(2 * slot + index);
    });
    const [other] = channelsOf({ mask: mask & ~BOTH, others });
    if (other) reason ??= `"${channelName(other)}" is neither a transform nor opacity`;
  });
  if (handed.length && mixed) reason ??= 'not all its targets are elements';
  if (handed.length && run.extras?.onUpdate) reason ??= 'onUpdate needs every frame';
  return { reason, handed };
}
