const SELF = /* @__PURE__ */ Symbol('tickwright');

/**
 * An object that users hold. Its state is in private fields, so that only its public members show. A Proxy
 * around it, such as Vue's, has no private fields, and `unwrap` finds the object behind the Proxy.
 */
export class Handle {
  constructor() {
    // A Proxy is not allowed to give another value for a property that can never change.
    Object.defineProperty(this, SELF, { value: this });
  }
}

export function unwrap<T extends Handle>(handle: T): T {
  return Object.getOwnPropertyDescriptor(handle, SELF)?.value as T;
}

/** A target that lives in a store of a feature's own, or stands for the whole of one. */
export class StoredTarget extends Handle {
  readonly #store: object;

  constructor(store: object) {
    super();
    this.#store = store;
  }

  static storeOf(target: StoredTarget): object {
    return (#store in target ? target : unwrap<StoredTarget>(target)).#store;
  }
}

/** The one object that stands for a target, however many Proxies of it a user has. */
export function identityOf(target: object): object {
  return target instanceof StoredTarget ? unwrap(target) : target;
}
