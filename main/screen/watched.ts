import type { Kernel } from '../kernel/runs/kernel.js';
import { channelsIn } from '../kernel/targets/channel-set.js';

/** Tells the engine where user code has moved the targets that are followed or looked at. */
export function sendWatched({ stores: { objects }, connection }: Kernel): void {
  for (const [slot, sent] of objects.watched) {
    const target = objects.targetAt(slot);
    let mask = 0;
    for (const { channels } of objects.claimsOn(slot)) mask |= channels.reads;
    if (!mask) objects.watched.delete(slot);
    try {
      for (const channel of objects.checkLost(slot) ? [] : channelsIn(mask)) {
        // The engine has the value of a claimed channel, and is told it again once the claim has gone.
        const value = objects.isClaimed(slot, channel)
          ? NaN
          : objects.read('follow', target, channel);
        // The target's getter may have ended its runs, and another target may have the slot by now.
        if (objects.find(target) !== slot) break;
        if (!Number.isNaN(value) && value !== sent[channel])
          connection.commands.load(slot, 1 << channel, Float64Array.of(value));
        sent[channel] = value;
      }
    } catch (error) {
      objects.lose(target, error);
    }
  }
}
