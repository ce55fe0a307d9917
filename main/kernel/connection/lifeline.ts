type Release = () => void;

const abandoned = /* @__PURE__ */ new FinalizationRegistry<Set<Release>>(releaseAll);

function releaseAll(releases: Set<Release>): void {
  for (const release of releases) release();
  releases.clear();
}

// A closure holds every variable that any closure of its function uses, so these two are made apart from all others.

function callerOf<Value>(listener: WeakRef<(value: Value) => void>): (value: Value) => void {
  return (value) => listener.deref()?.(value);
}

function removerOf(source: EventTarget, type: string, listener: EventListener): Release {
  return () => source.removeEventListener(type, listener);
}

/**
 * Joins a runtime to what outlives it: the page, ports and its worker. None of those keeps the runtime alive, so one
 * that its user has dropped is collected, and lets go of them as it would in `dispose`.
 */
export class Lifeline {
  private readonly listeners = new Set<unknown>();
  private readonly releases = new Set<Release>();

  constructor() {
    abandoned.register(this, this.releases);
  }

  /** Returns what calls `listener` for as long as the runtime lives. */
  weak<Value>(listener: (value: Value) => void): (value: Value) => void {
    this.listeners.add(listener);
    return callerOf(new WeakRef(listener));
  }

  listen(source: EventTarget | null | undefined, type: string, listener: () => void): void {
    if (!source) return;
    const weak = this.weak(listener);
    source.addEventListener(type, weak);
    this.own(removerOf(source, type, weak));
  }

  /** Has `release` called when the runtime is disposed or collected. It must not lead back to the runtime. */
  own(release: Release): void {
    this.releases.add(release);
  }

  /** Takes back a listener or a release. */
  forget(given: (value: never) => void): void {
    this.listeners.delete(given);
    this.releases.delete(given as Release);
  }

  end(): void {
    releaseAll(this.releases);
  }
}
