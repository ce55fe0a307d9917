import { channelId } from '../../src/channels.js';
import { checkObject } from '../../src/check.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { writes } from '../kernel/targets/channel-set.js';
import { PLAIN, STYLED } from '../kernel/targets/object-store.js';
import type { Target } from './types.js';

/** Whether the styled adapter has a say in what a target's keys mean. */
function mayHoldText({ stores }: Kernel, target: Target): boolean {
  const kind = stores.find(target) === stores.objects && stores.objects.kindOf(target);
  return kind === PLAIN || kind === STYLED;
}

function channelOf(kernel: Kernel, where: string, target: Target, key: string): number {
  const { stores } = kernel;
  const id = channelId(where, key);
  const store = stores.storeOf(where, checkObject(where, 'target', target));
  const ofText = mayHoldText(kernel, target) && stores.objects.styled.channelFor(target, key);
  if (ofText) return channelId(where, ofText);
  if (key !== 'scale') return id;
  return channelId(
    where,
    Object.keys(store.translatorFor(where, target, 0).translate(key, 1, 'goal'))[0],
  );
}

/** `scope.get`. */
export function get(kernel: Kernel, target: Target, key: string): number {
  const { stores } = kernel;
  const channel = channelOf(kernel, 'get', target, key);
  const shown = mayHoldText(kernel, target)
    ? stores.objects.styled.shownNumber(target, key)
    : undefined;
  return shown ?? stores.storeOf('get', target).read('get', target, channel);
}

/** `scope.velocity`. */
export function velocity(kernel: Kernel, target: Target, key: string): number {
  const where = 'velocity';
  const channel = channelOf(kernel, where, target, key);
  const store = kernel.stores.storeOf(where, target);
  // This throws for a channel that the target lacks.
  store.read(where, target, channel);
  const slot = store.find(target);
  const isMoving = store
    .claimsOn(slot)
    .some(
      ({ run, channels, named }) =>
        writes(channels, channel) &&
        run.activity &&
        run.rate &&
        !run.keepsFramesOff(named ? undefined : store.refOf(slot!)),
    );
  if (!isMoving) return 0;
  for (const velocityOf of kernel.observers.velocityOf) {
    const shown = velocityOf(store, slot!, channel);
    if (shown !== undefined) return shown;
  }
  return kernel.screen?.velocityOf(store.stage, slot!, channel) ?? 0;
}
