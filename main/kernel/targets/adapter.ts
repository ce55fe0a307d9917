import type { Given, Translator } from '../../../src/actions/action.js';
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

/** What the package's own adapters may have besides. */
export interface BuiltInAdapter<T extends object = object> extends Adapter<T> {
  /** With this, a destroyed target can be read, and used again. It is called then, once the older runs have stopped. */
  revive?(target: T): void;
  /** The `tintChannels` of the target's translator. */
  tintChannelsOf?(target: T): readonly string[] | undefined;
}

/** Whether transforms jump to their ends: as the user prefers, always or never. */
export type ReducedMotion = 'user' | 'always' | 'never';

/**
 * The seam for values that are text: all of those of the targets that it matches, and those of a plain object's
 * keys that it takes. Such an adapter turns text into numbers on channels of its own making, and its `write` turns
 * the numbers back. On a plain object, the name of such a channel passes `isTextChannel`.
 */
export interface StyledAdapter extends Adapter {
  /** Its translator throws, naming the key, for a value that cannot be animated. `row` is the target's index in its run. */
  translatorFor(target: object, row: number): Translator;
  /** Whether a key of a plain object needs this adapter, as it is or for these values. */
  takesText(target: object, key: string, values: readonly Given[]): boolean;
  /** The number that a user's key shows, if the key stands for text. */
  shownNumber(target: object, key: string): number | undefined;
  /** The channel of the first number of a user's key, if the adapter makes one for it. */
  channelFor(target: object, key: string): string | undefined;
  /** Makes the writes that `write` has only queued. A value that is refused does not keep the others from being written. */
  flush(
    onError: (target: object, error: unknown, isRefused: (channel: string) => boolean) => void,
  ): void;
  /** Makes a call that reads and starts targets, in which their styles are taken to stay as they are. */
  inOnePass<Result>(call: () => Result): Result;
  /** Whether a run that starts now has reduced motion. Its own `choice` comes before the runtime's. */
  reducesMotion(choice?: ReducedMotion): boolean;
}

export function isTextChannel(name: string): boolean {
  return name[0] === '.' && /#\w+$/.test(name);
}
