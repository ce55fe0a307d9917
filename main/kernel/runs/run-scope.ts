import { refuseLimit } from '../../../src/check.js';
import { LIMITS } from '../../../src/limits.js';
import { WeakList } from '../../../src/weak-list.js';

/** It is given the scope that is being reverted: its own, or one around that. */
export type CleanUp = (reverted: RunScope) => void;

function ignore(): void {}

/** The state of a scope. The runtime is the outermost one. */
export class RunScope {
  timeScale = 1;
  paused = false;
  /** A pause that is not the user's, and that `resume` does not lift. */
  suspended = false;
  /** Whether this very scope has been disposed. The runtime's is set when it closes. */
  disposed = false;
  private readonly depth: number;
  private pausedTargets: WeakSet<object> | undefined = undefined;
  private cleanUps: CleanUp[] = [];
  /** The nested scopes that have had a clean-up, in them or further in. One that its user drops can still be collected. */
  private nested: WeakList<RunScope> | undefined = undefined;
  private knownToParent = false;
  /** What waits for the disposal of this scope, or of one inside it. None of it leads back to a scope by itself. */
  private disposals: Set<() => void> | undefined = undefined;

  constructor(readonly parent?: RunScope) {
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > LIMITS.nesting) refuseLimit('scope', 'nesting');
  }

  /** The product of the time scales inside the runtime's own, which the engine's clock applies. */
  get rate(): number {
    return this.parent ? this.parent.rate * this.timeScale : 1;
  }

  /** Whether this scope or one around it is paused. */
  get isPaused(): boolean {
    return this.paused || this.suspended || !!this.parent?.isPaused;
  }

  /** Whether this scope, one around it or the runtime has been disposed. */
  get isDisposed(): boolean {
    return this.disposed || !!this.parent?.isDisposed;
  }

  /** Whether calls must leave their targets alone. The runtime's own end does not count, since `set` outlives that. */
  get isInert(): boolean {
    return !!this.parent && (this.disposed || this.parent.isInert);
  }

  /** Whether this scope or one around it has ever paused a single target. */
  get pausesTargets(): boolean {
    return !!this.pausedTargets || !!this.parent?.pausesTargets;
  }

  isTargetPaused(target: object | undefined): boolean {
    return !!target && (!!this.pausedTargets?.has(target) || !!this.parent?.isTargetPaused(target));
  }

  setTargetPaused(target: object, paused: boolean): void {
    (this.pausedTargets ??= new WeakSet())[paused ? 'add' : 'delete'](target);
  }

  contains(other: RunScope | undefined): boolean {
    while (other && other.depth > this.depth) other = other.parent;
    return other === this;
  }

  /** The seam for what a scope owns: `cleanUp` is called once, when this scope or one around it is reverted. */
  addCleanUp(cleanUp: CleanUp): void {
    this.cleanUps.push(cleanUp);
    this.joinParent();
  }

  /**
   * The seam for what ends with a scope: `listener` is called once, when `isDisposed` has become true and the runs have
   * stopped, which may be at once. The scopes around keep it until then, or until the function returned is called.
   */
  onDispose(listener: () => void): () => void {
    if (this.isDisposed) return (listener(), ignore);
    const sets = this.disposalsOutwards();
    const forget = (): void => sets.forEach((set) => set.delete(tell));
    const tell = (): void => (forget(), listener());
    for (const set of sets) set.add(tell);
    return forget;
  }

  private disposalsOutwards(): Set<() => void>[] {
    return [(this.disposals ??= new Set()), ...(this.parent?.disposalsOutwards() ?? [])];
  }

  /** Calls what waits for the disposal, oldest first. */
  tellDisposed(reporter: { report(error: unknown): void }): void {
    for (const tell of this.disposals ?? []) {
      try {
        tell();
      } catch (error) {
        reporter.report(error);
      }
    }
  }

  private joinParent(): void {
    const { parent } = this;
    // The runtime itself is never reverted, so it keeps no list.
    if (this.knownToParent || !parent?.parent) return;
    this.knownToParent = true;
    (parent.nested ??= new WeakList()).add(this);
    parent.joinParent();
  }

  /** Calls the clean-ups of the nested scopes and then its own, newest first. */
  cleanUp(reverted: RunScope = this): void {
    const { nested, cleanUps } = this;
    this.nested = undefined;
    this.cleanUps = [];
    for (const scope of nested?.newestFirst() ?? []) {
      scope.knownToParent = false;
      scope.cleanUp(reverted);
    }
    for (const cleanUp of cleanUps.reverse()) cleanUp(reverted);
  }
}
