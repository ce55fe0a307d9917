import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { RuntimeOptions } from '../../api/types.js';
import { STYLED, eachClaim, setRoute, type Kernel } from '../../kernel/seams.js';
import type { Compositor } from './compositor.js';
import { Router } from './route.js';

/**
 * The part of the compositor that cannot wait: a playback knows its route as soon as `run` returns. It
 * returns what starts the rest, which has nothing to do before the engine answers, and loads beside the worker.
 */
export function installRouting(
  kernel: Kernel,
  options: RuntimeOptions,
): (compositorClass: typeof Compositor) => void {
  const { objects } = kernel.stores;
  const router = new Router(kernel, options);
  let compositor: Compositor | undefined;

  kernel.observe({
    started(run) {
      if (!objects.styledCount) return;
      eachClaim(kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
        if (store === objects && objects.kinds[slot] === STYLED)
          router.setMoving(objects.targetAt(slot), true, channels.mask);
      });
      if (compositor) return compositor.start(run);
      const { reason, properties } = router.split(run);
      if (reason || properties.length)
        setRoute(kernel, run, { name: reason ? 'stream' : 'pending', reason });
    },
    releasing(store, slot) {
      if (store === objects && objects.kinds[slot] === STYLED)
        router.setMoving(objects.targetAt(slot), store.claimsOn(slot).length > 1);
    },
    willSet: (target, { mask }) => router.tellOthers(target, mask),
  });

  return (compositorClass) => {
    compositor = new compositorClass(kernel, router);
    for (const run of objects.styledCount ? kernel.runs.byId : []) if (run) compositor.start(run);
  };
}
