/** The most additions that are remembered. An app makes a few hundred, and only generated actions come near this. */
const MOST_REMEMBERED = 1024;
let remembered = 0;

/**
 * A set of ops that never changes. Adding the same op to a set gives the same set again, so the many actions
 * of one shape that a loop builds allocate none, and can be compared by identity.
 */
export class OpSet {
  /** By op. */
  private readonly larger = new Map<number, OpSet>();

  constructor(readonly list: readonly number[]) {}

  has(op: number): boolean {
    return this.list.includes(op);
  }

  with(op: number): OpSet {
    const known = this.larger.get(op);
    if (known) return known;
    const set = this.has(op) ? this : new OpSet([...this.list, op]);
    if (remembered++ < MOST_REMEMBERED) this.larger.set(op, set);
    return set;
  }
}

export const NO_OPS = /* @__PURE__ */ new OpSet([]);
