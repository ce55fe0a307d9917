import type { Runtime, Scope } from '../api/types.js';
import { insideOf } from '../features/common/inside.js';
import { lazyScope, type NoteWork, type Revertible } from './lazy-scope.js';
import { Life } from './life.js';
import { joinSharedRuntime, type SharedRuntime } from './shared-runtime.js';

/** Where the frameworks' scopes differ. */
export interface ScopeHost {
  /** Hears of a call that needs the runtime before `mount`. Unless it mounts or throws, the call is ignored. */
  readonly usedBeforeMount?: () => void;
  readonly note?: NoteWork;
  /** Gives a scope that is to stand between the runtime and the component's. It must be the same each time. */
  readonly parentIn?: (runtime: Runtime) => Scope;
}

export interface ComponentScope {
  readonly scope: Revertible;
  /** Begins the component's life, and returns what ends it. */
  readonly mount: () => () => void;
}

/** Makes the scope of one component, on a runtime of the user's or on the shared one. */
export function componentScope(
  runtime: Runtime | undefined,
  { usedBeforeMount, note = (work) => work, parentIn }: ScopeHost,
): ComponentScope {
  let phase: 'rendering' | 'mounted' | 'unmounted' = 'rendering';
  const life = new Life();
  let shared: SharedRuntime | undefined;
  let leaveRuntime: (() => void) | undefined;

  /** Has the signal abort with the runtime, which may be disposed or fail while the component is mounted. */
  function follow(used: Runtime | undefined): Runtime | undefined {
    if (!used || leaveRuntime) return used;
    leaveRuntime = insideOf('useScope', used)?.scope.onDispose(life.end);
    if (!leaveRuntime) life.end();
    return used;
  }

  function findParent(make: boolean): Scope | undefined {
    if (make && phase === 'rendering') usedBeforeMount?.();
    if (phase !== 'mounted') return undefined;
    const used = runtime ?? follow(shared!.find(make));
    return used && parentIn ? parentIn(used) : used;
  }
  const scope = lazyScope(findParent, note, life);

  function mount(): () => void {
    phase = 'mounted';
    const joined = (shared = runtime ? undefined : joinSharedRuntime());
    follow(runtime);
    return () => {
      try {
        scope.revert();
      } finally {
        phase = 'unmounted';
        leaveRuntime?.();
        life.end();
        joined?.leave();
      }
    };
  }
  return { scope, mount };
}
