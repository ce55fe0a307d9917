import { CHANNELS } from '../../../src/channels.js';
import { isTextChannel, type Adapter } from './adapter.js';
import { changedOf } from './changed.js';

/** For any object that no other adapter matches: its channels are its properties, except those of its text. */
export function plainAdapter(styled: Adapter): Adapter<Record<string, unknown>> {
  return {
    matches: () => true,

    read(target, channel) {
      if (isTextChannel(channel)) return styled.read(target, channel);
      const value = target[channel];
      // A value that is not a number is returned as it is, so that the caller can refuse it by name.
      return channel === 'visible' && typeof value === 'boolean'
        ? +value
        : (value as number | undefined);
    },

    write(target, values, changed) {
      for (const name of CHANNELS)
        if (changed[name]) target[name] = name === 'visible' ? !!values[name] : values[name];
      for (const name of changed.others) if (!isTextChannel(name)) target[name] = values[name];
      const ofText = changed.others.filter(isTextChannel);
      if (ofText.length) styled.write(target, values, changedOf(0, ofText));
    },
  };
}
