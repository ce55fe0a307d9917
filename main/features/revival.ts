import { stopRunsOn, type Kernel } from '../kernel/seams.js';

/** Lets a destroyed target be used again, if its adapter allows that. The runs that it had stay ended. */
export function installRevival(kernel: Kernel): void {
  const { objects } = kernel.stores;
  if (!objects.adapters.some((adapter) => !!adapter.revive)) return;
  kernel.observe({
    willChange(_, target) {
      const adapter = objects.adapterOf(target);
      if (!adapter.revive || !adapter.destroyed?.(target)) return;
      stopRunsOn(kernel, target);
      adapter.revive(target);
    },
  });
}
