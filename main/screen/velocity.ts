import { FIRST_OTHER, countChannels } from '../../src/channels.js';
import {
  COMMAND_TIMES,
  COMMAND_TIME_WORDS,
  DENSE,
  DENSE_HEAD_WORDS,
  END,
  HEADER_WORDS,
  channelsPerRecord,
  headWords,
  type Frame,
} from '../../src/protocol/frame.js';

/** A channel's index among those of a section, or -1. */
function indexIn(key: number, channel: number): number {
  if (key < 0) return key === -channel ? 0 : -1;
  return channel < FIRST_OTHER && key & (1 << channel)
    ? countChannels(key & ((1 << channel) - 1))
    : -1;
}

/** What a frame's tick has added smoothly to one channel of one slot. */
export function changeIn({ f64, f32, i32 }: Frame, slot: number, channel: number): number {
  let change = 0;
  for (let at = HEADER_WORDS; at < f64[END];) {
    const [key, count] = [i32[2 * at], i32[2 * at + 1]];
    if (key === DENSE) {
      const row = slot - i32[2 * at + 2];
      const value = 2 * (at + DENSE_HEAD_WORDS) + row;
      if (i32[2 * at + 3] === channel && row >= 0 && row < count)
        change = f32[value] - f32[value + count];
      at += DENSE_HEAD_WORDS + count;
      continue;
    }
    const channels = channelsPerRecord(key);
    const stride = key === COMMAND_TIMES ? COMMAND_TIME_WORDS : headWords(channels) + channels;
    const index = indexIn(key, channel);
    const end = ++at + count * stride;
    for (; index >= 0 && at < end; at += stride)
      if (i32[2 * at] === slot) change = f32[2 * at + 1 + index];
    at = end;
  }
  return change || 0;
}
