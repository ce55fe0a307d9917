const SELF = /* @__PURE__ */ Symbol('tickwright');

/**
 * A target that lives in a store of a feature's own, or stands for the whole of one. Users hold these, so
 * the store is in a private field. A Proxy, such as Vue's, has no private fields, and is unwrapped first.
 */
export class StoredTarget {
  readonly #store: object;

  constructor(store: object) {
    this.#store = store;
    // A Proxy is not allowed to give another value for a property that can never change.
    Object.defineProperty(this, SELF, { value: this });
  }

  /** The one object that stands for a target, however many Proxies of it a user has. */
  static identityOf<T extends object>(target: T): T {
    const isProxy = target instanceof StoredTarget && !(#store in target);
    return isProxy ? (Object.getOwnPropertyDescriptor(target, SELF)?.value as T) : target;
  }

  static storeOf(target: StoredTarget): object {
    return StoredTarget.identityOf(target).#store;
  }
}
