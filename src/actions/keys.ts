import type { Channel } from '../channels.js';

/** Elements, batches and rows, whose channels the type checker cannot know. */
type Open =
  | { readonly nodeType: number }
  | { readonly count: number; readonly values: object }
  | { readonly batch: object; readonly index: number };

/** Class instances may be matched by an adapter, which gives them the known channels. */
type KeysOf<T> = T extends Open
  ? string
  : T extends Iterable<infer Item extends object>
    ? KeysOf<Item>
    : T extends ArrayLike<number>
      ? `${number}`
      : [keyof T] extends [never]
        ? string
        : T extends Record<string, unknown>
          ? Extract<keyof T, string> | ('scaleX' extends keyof T ? 'scale' : never)
          : Extract<keyof T, string> | Channel | 'frame' | 'scale';

type Fitting<T, Key extends string> = string extends Key
  ? unknown
  : [Key] extends [KeysOf<T>]
    ? unknown
    : { readonly targetLacks: Exclude<Key, KeysOf<T>> };

/** What a target must be to take these keys. The last two serve where `T` is generic, as `this` is. */
export type Having<T, Key extends string> = NoInfer<Fitting<T, Key> | Open | Record<Key, number>>;
