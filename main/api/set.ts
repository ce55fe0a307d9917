import {
  PerRow,
  amountAt,
  checkAmount,
  checkRowCount,
  settlerFor,
  type Amount,
} from '../../src/actions/per-row.js';
import { translateAll } from '../../src/actions/property.js';
import { FIRST_OTHER, channelId } from '../../src/channels.js';
import { checkNumber, checkObject } from '../../src/check.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { setValues, stopLostTargets } from '../kernel/runs/release.js';
import type { RunScope } from '../kernel/runs/run-scope.js';
import { channelSetOf, type ChannelSet } from '../kernel/targets/channel-set.js';
import { StartValues, type ChannelValues } from '../kernel/targets/store.js';
import type { Target, ValuesByRow } from './types.js';

const WHERE = 'set';

function checkValues(
  { stores }: Kernel,
  scope: RunScope,
  target: Target,
  values: ValuesByRow,
  index: number,
  count: number,
  settle: (amount: Amount) => Amount,
): ChannelValues {
  const store = stores.storeOf(WHERE, target);
  const given = new Map<number, number>();
  for (const [key, entry] of Object.entries(checkObject(WHERE, 'values', values))) {
    const channel = channelId(WHERE, key);
    const rows = entry instanceof PerRow ? settle(checkAmount(WHERE, key, entry)) : undefined;
    if (rows) checkRowCount(WHERE, key, rows, count);
    const value = rows ? amountAt(rows, index) : entry;
    const amount =
      typeof value === 'string'
        ? value
        : checkNumber(WHERE, key, key === 'visible' && value === !!value ? +value : value);
    const parts =
      channel < FIRST_OTHER && typeof amount === 'number'
        ? [[channel, amount]]
        : translateAll(WHERE, [[key, amount]], store.translatorFor(WHERE, target, index), 'set');
    for (const [id, part] of parts) given.set(id, part as number);
  }
  const channels = channelSetOf(given.keys());
  // An object's known channel is about to be overwritten, so its value matters only to a nested scope's revert.
  if (!store.whole && !scope.parent) channels.mask = 0;
  store.readStart(WHERE, target, channels, new StartValues());
  return given;
}

/** `scope.set`. It checks the values for every target before it writes any. */
export function set(kernel: Kernel, scope: RunScope, targets: Target, values: ValuesByRow): void {
  if (scope.isInert) return;
  const { stores, observers } = kernel;
  const announce = (target: object, channels: ChannelSet): void => {
    for (const willChange of observers.willChange) willChange(scope, target, channels);
  };
  const whole = stores.wholeStoreOf(WHERE, targets)?.prepareSet(values);
  if (whole) {
    announce(targets, whole.channels);
    return whole.apply();
  }
  const list = stores.listOf(WHERE, targets);
  const settle = settlerFor(stores, list.length);
  stores.objects.styled.inOnePass(() => {
    const checked = list.map((target, index) =>
      checkValues(kernel, scope, target, values, index, list.length, settle),
    );
    checked.forEach((given, index) => {
      announce(list[index], channelSetOf(given.keys()));
      setValues(kernel, list[index], given);
    });
  });
  if (!kernel.screen?.showing) stopLostTargets(kernel);
}
