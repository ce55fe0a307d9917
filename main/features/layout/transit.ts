import type { Action } from '../../../src/actions/action.js';
import type { Playback, Scope } from '../../api/types.js';
import type { Styled } from '../dom/style.js';
import type { ScopeInside } from '../common/inside.js';
import { isLive } from '../common/playback-group.js';

const transits = /* @__PURE__ */ new WeakMap<Element, Transit>();

/** An element's entrance and any exits that interrupt it. They share a scope, so that an exit's end undoes them all. */
class Transit {
  entrance: Playback | undefined;
  exit: Playback | undefined;
  /** Starts the entrance again. */
  replay: (() => Playback) | undefined;

  constructor(readonly scope: Scope & { revert(): void }) {}
}

function begin({ handle }: ScopeInside, element: Element): Transit {
  return transits.set(element, new Transit(handle.scope())).get(element)!;
}

export function playEntrance(
  inside: ScopeInside,
  element: Styled,
  action: Action,
  delay: number,
): Playback {
  const { exit } = transits.get(element) ?? {};
  if (isLive(exit)) return exit;
  const transit = begin(inside, element);
  transit.replay = () => playEntrance(inside, element, action, delay);
  return (transit.entrance = transit.scope.run(element, action as Action<never>, {
    stagger: () => delay,
  }));
}

/** Plays an exit from the values shown. However it ends, the element then has its own values back. */
export function playExit(
  inside: ScopeInside,
  element: Styled,
  action: Action,
  delay: number,
): Playback {
  const last = transits.get(element);
  if (isLive(last?.exit)) {
    last.exit.speed = 1;
    return last.exit;
  }
  const transit = isLive(last?.entrance) ? last : begin(inside, element);
  const { scope, entrance, replay } = transit;
  const entered = entrance?.time ?? 0;
  entrance?.stop();
  const exit = (transit.exit = scope.run(element, action as Action<never>, {
    stagger: () => delay,
  }));
  void exit.finished.then((how) => {
    if (inside.kernel.closed) return;
    scope.revert();
    if (how === 'finished' && exit.speed < 0) replay?.().seek(entered);
  });
  return exit;
}

/** Plays an element's exit backwards, and then the rest of any entrance that it interrupted. */
export function turnBack(element: Element): void {
  const { exit } = transits.get(element) ?? {};
  if (isLive(exit)) exit.speed = -1;
}
