import { checkObject, isObject, refuse } from '../../../src/check.js';
import { STAGE_SIZE } from '../../../src/protocol/commands.js';
import type { Claim } from './claim.js';
import { StoredTarget } from './stored-target.js';
import { PLAIN, type ObjectStore } from './object-store.js';
import type { FixedStore, TargetStore } from './store.js';

export function slotOf(ref: number): number {
  return ref % STAGE_SIZE;
}

/** A runtime's stores. It finds the one that a target or a ref belongs to. */
export class Stores<C extends Claim> {
  /** By stage. A stage's number is never used again, since frames of a closed one may still be on their way. */
  readonly byStage: [ObjectStore<C>, ...(FixedStore<C> | undefined)[]];
  /** The stores beyond stage 0 that are open. */
  readonly fixed = new Set<FixedStore<C>>();
  /** Counts the calls that may have changed what a target shows, so that a reader can tell whether to read again. */
  revision = 0;
  /** The screen hears of each new store, before anything in it is claimed. */
  onAdd: ((store: FixedStore<C>) => void) | undefined;

  constructor(readonly objects: ObjectStore<C>) {
    this.byStage = [objects];
  }

  /** How many nodes all the stores have. */
  get size(): number {
    let size = this.objects.size;
    for (const store of this.fixed) size += store.size;
    return size;
  }

  /** The store of a ref, unless it has been closed. */
  at(ref: number): TargetStore<C> | undefined {
    return this.byStage[Math.floor(ref / STAGE_SIZE)];
  }

  /** The store of a target, unless that is closed or another runtime's. */
  find(target: object): TargetStore<C> | undefined {
    if (!(target instanceof StoredTarget)) return this.objects;
    const store = ownStoreOf<C>(target);
    return this.byStage[store.stage] === store ? store : undefined;
  }

  /** The store of a target. It throws if that is closed or another runtime's. */
  storeOf(where: string, target: object): TargetStore<C> {
    return this.find(target) ?? ownStoreOf<C>(target as StoredTarget).refuseClosed(where, target);
  }

  /** The store that a target stands for the whole of, if it does. It throws as `storeOf` does. */
  wholeStoreOf(where: string, target: object): FixedStore<C> | undefined {
    return isWhole(target) ? (this.storeOf(where, target) as FixedStore<C>) : undefined;
  }

  /** The ref of a target that has a slot. */
  refOf(target: object): number {
    const store = this.storeOf('run', target);
    return store.refOf(store.find(target) as number);
  }

  /** The store's `stage` must be the length of `byStage`. */
  add(store: FixedStore<C>): void {
    this.byStage.push(store);
    this.fixed.add(store);
    this.onAdd?.(store);
  }

  close(store: FixedStore<C>): void {
    this.byStage[store.stage] = undefined as never;
    this.fixed.delete(store);
    this.revision++;
  }

  /**
   * The targets that a user means. An iterable is a list of them, unless it is running as a target
   * itself, an adapter takes it, or it holds numbers, as a vector does.
   */
  listOf(where: string, given: object): readonly object[] {
    const { objects } = this;
    const single =
      !(Symbol.iterator in checkObject(where, 'target', given)) ||
      objects.kindOf(given) !== PLAIN ||
      objects.find(given) !== undefined;
    if (single) return [given];
    const items: unknown[] = Array.from(given as Iterable<unknown>);
    if (typeof items[0] === 'number') return [given];
    for (const item of items)
      if (!isObject(item) || isWhole(item))
        refuse(where, 'targets', 'objects, elements or rows', item);
    return items as object[];
  }

  checkNotList(where: string, target: object): void {
    if (this.listOf(where, target)[0] !== target)
      refuse(
        where,
        'target',
        'one target, not a list',
        target,
        'Give targeted() an array of them.',
      );
  }
}

function ownStoreOf<C extends Claim>(target: StoredTarget): FixedStore<C> {
  return StoredTarget.storeOf(target) as FixedStore<C>;
}

/** Whether a target stands for all the nodes of a store. */
export function isWhole(target: object): boolean {
  return (
    target instanceof StoredTarget && ownStoreOf(target).whole === StoredTarget.identityOf(target)
  );
}
