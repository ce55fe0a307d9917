import { CHANNELS } from '../../../src/channels.js';
import type { Adapter } from './adapter.js';

/** For any object that no other adapter matches: its channels are its properties. */
export const plainAdapter: Adapter<Record<string, unknown>> = {
  matches: () => true,

  read(target, channel) {
    const value = target[channel];
    // A value that is not a number is returned as it is, so that the caller can refuse it by name.
    return channel === 'visible' && typeof value === 'boolean'
      ? +value
      : (value as number | undefined);
  },

  write(target, values, changed) {
    for (const name of CHANNELS)
      if (changed[name]) target[name] = name === 'visible' ? !!values[name] : values[name];
    for (const name of changed.others) target[name] = values[name];
  },
};
