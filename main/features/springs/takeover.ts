import type { Recipe } from '../../../src/actions/action.js';
import { MIX, SPAWN, SPRING, TARGETED } from '../../../src/protocol/ops.js';
import {
  eachOlderClaim,
  indicesOf,
  infoOf,
  isDelayed,
  recipeAt,
  startsAtOnce,
  writes,
  writtenChannels,
  type ActionFeature,
  type ActionInfo,
  type ChannelSet,
  type Kernel,
  type PreparedRun,
  type Store,
} from '../../kernel/seams.js';

function isOnlySprings({ ops }: ActionInfo): boolean {
  return ops.has(SPRING) && ops.list.every((op) => [SPRING, MIX, SPAWN, TARGETED].includes(op));
}

function beginsWithSpring({ op, children }: Recipe): boolean {
  return op === SPRING || (op === SPAWN ? children : children.slice(0, 1)).some(beginsWithSpring);
}

/** Whether newer springs take every channel that older ones write. Each action is given with its own target. */
function supersedes(
  newer: ActionInfo,
  newerTarget: object | undefined,
  older: ActionInfo,
  olderTarget: object | undefined,
): boolean {
  const takes = ([target, channels]: [object | undefined, ChannelSet]): boolean => {
    const taken = target === newerTarget ? newer : newer.namedTargets?.get(target as object);
    return writtenChannels(channels).every((channel) => taken && writes(taken, channel));
  };
  return (
    isOnlySprings(newer) &&
    isOnlySprings(older) &&
    takes([olderTarget, older]) &&
    [...(older.namedTargets ?? [])].every(takes)
  );
}

function isMoving(store: Store | undefined, slot: number | undefined, set: ChannelSet): boolean {
  return slot !== undefined && !!store?.someClaim(slot, set, ({ run }) => !run.paused);
}

/** Whether a run begins with a spring on something that is moving. */
function takesOver({ stores }: Kernel, prepared: PreparedRun): boolean {
  const isTargetMoving = (target: object, channels: ChannelSet): boolean => {
    const store = stores.find(target);
    return isMoving(store, store?.find(target), channels);
  };
  const { targets, wholeStore, recipes, delays } = prepared;
  const springsFirst = recipes.map(beginsWithSpring);
  for (const index of indicesOf(prepared)) {
    if (!springsFirst[Math.min(index, recipes.length - 1)] || isDelayed(prepared, index)) continue;
    const info = infoOf(recipeAt(prepared, index));
    if (targets ? isTargetMoving(targets[index], info) : isMoving(wholeStore, index, info))
      return true;
  }
  if (delays || !springsFirst[0]) return false;
  return recipes.some((recipe) =>
    [...(infoOf(recipe).namedTargets ?? [])].some((named) => isTargetMoving(...named)),
  );
}

/** How a spring takes over from the runs before it: it ends older springs, and keeps the velocity that it finds. */
export const springTakeover: ActionFeature = (kernel) => {
  /** The own target of played springs, by the first target that they name. Sharing it, each finds the last one's velocity. */
  const standIns = new WeakMap<object, object>();

  function shareStandIn(prepared: PreparedRun): void {
    const [recipe] = prepared.recipes;
    const [first] = infoOf(recipe).namedTargets?.keys() ?? [];
    if (!first || !beginsWithSpring(recipe)) return;
    if (!standIns.has(first)) standIns.set(first, {});
    prepared.targets = [standIns.get(first) as object];
  }

  return {
    beforeLaunch(prepared) {
      if (!prepared.request.targets) shareStandIn(prepared);
      eachOlderClaim(kernel, prepared, ({ run, channels, named }, ref, index, target) => {
        if (!startsAtOnce(prepared, index) || run.settings.keep) return;
        const newer = infoOf(recipeAt(prepared, index));
        const older = named ? run.channels : channels;
        if (supersedes(newer, prepared.targets?.[index], older, named ? undefined : target))
          prepared.handOvers.push([run, ref]);
      });
      prepared.takesOver = takesOver(kernel, prepared);
    },
  };
};
