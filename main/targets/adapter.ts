import type { Role } from '../../src/actions/action.js';
import type { Channel } from '../../src/channels.js';

/**
 * Which channels a frame changed on one target: a flag for each known channel, and the names of
 * any others.
 * @example if (changed.x) sprite.left = values.x;
 */
export type Changed = Readonly<Record<Channel, boolean>> & { readonly others: readonly string[] };

/**
 * A frame's values for one target, by channel. Only the changed ones mean anything, and the object
 * is used again for the next target. `visible` is 0 or 1.
 * @example for (const name of changed.others) sprite[name] = values[name];
 */
export type FrameValues = Readonly<Record<Channel, number> & Record<string, number>>;

/**
 * Teaches a runtime one kind of target. Channels are in seconds, degrees, opacity 0..1 and colour
 * 0..255, whatever the target's own units.
 * @example
 * const dialAdapter: Adapter<Dial> = {
 *   matches: (target) => target instanceof Dial,
 *   read: (dial, channel) => (channel === 'rotation' ? dial.turns * 360 : undefined),
 *   write(dial, values, changed) {
 *     if (changed.rotation) dial.turns = values.rotation / 360;
 *   },
 * };
 */
export interface Adapter<T extends object = object> {
  matches(target: object): boolean;
  /**
   * The channel's present value, or `undefined` if the target has none. A known channel then starts
   * from its default and is written all the same, except `scaleZ`; any other is refused.
   */
  read(target: T, channel: string): number | undefined;
  /** Writes a target's changed channels. Called once a frame for each target that changed. */
  write(target: T, values: FrameValues, changed: Changed): void;
  /** Takes the target out of its scene, for `removeSelf`. */
  remove?(target: T): void;
  /** Asked before each write. A destroyed target is not written, and its runs stop. */
  destroyed?(target: T): boolean;
}

/** What the element adapter needs beyond the public interface. */
export interface StyledAdapter<T extends object = object> extends Adapter<T> {
  /**
   * Turns a value given to `to`, `by`, `from`, `keyframes`, `springTo` or `set` into numbers on one
   * or more channels, and throws, naming `key`, if it cannot be animated. Called for CSS text and
   * for every key that is not a known channel.
   */
  translate(target: T, key: string, value: number | string, role: Role): Record<string, number>;
  /** Called after all of a frame's `write`s, and after a `set`: the only place that writes the DOM. */
  flush(): void;
  /** Called when no run holds the target any more. */
  release(target: T): void;
  /** Returns what puts these channels back as they are now, inline styles included. */
  remember(target: T, channels: readonly string[]): () => void;
}
