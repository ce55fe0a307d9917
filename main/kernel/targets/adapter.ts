import type { Role } from '../../../src/actions/action.js';
import type { Channel } from '../../../src/channels.js';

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

/**
 * The seam for targets whose values are text, as elements' are. Such an adapter turns text into numbers on
 * channels of its own making, and its `write` turns the numbers back.
 */
export interface StyledAdapter<T extends object = object> extends Adapter<T> {
  /**
   * Turns a value given to `to`, `by`, `from`, `keyframes`, `springTo` or `set` into numbers on one
   * or more channels, and throws, naming `key`, if it cannot be animated. Called for CSS text and
   * for every key that is not a known channel.
   */
  translate(target: T, key: string, value: number | string, role: Role): Record<string, number>;
  /** Makes the writes that `write` has only queued. A target that throws does not keep the others from being written. */
  flush(onError: (target: T, error: unknown) => void): void;
  /** A runtime has given the target a slot. Each call is followed by one of `release`. */
  retain(target: T): void;
  release(target: T): void;
  /** Makes a call that reads targets, and takes back what `translate` changed if the call throws. */
  inOnePass<Result>(call: () => Result): Result;
  /** Whether a target that is given a slot now has its transforms jump to their ends. */
  reducesMotion(): boolean;
}
