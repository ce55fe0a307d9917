import type { ManualClock } from './manual-clock.js';

/** What acts on each runtime that is made while it is installed. */
export interface InstalledClock {
  /** The default for the runtime's own option. */
  readonly gapless: boolean;
  add(clock: ManualClock): void;
}

/** `installTestClock` reaches runtimes that the test never sees being made, so this one thing is global. */
export let installedClock: InstalledClock | undefined;

/** Returns what puts the previous clock back, unless another has been installed since. */
export function installClock(clock: InstalledClock): () => void {
  const previous = installedClock;
  installedClock = clock;
  return () => {
    if (installedClock === clock) installedClock = previous;
  };
}
