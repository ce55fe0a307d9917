import type { ManualClock } from './manual-clock.js';

/** It is given the manual clock of each runtime that is made while it is installed. */
export type InstalledClock = (clock: ManualClock) => void;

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
