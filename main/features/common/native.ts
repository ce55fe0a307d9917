import { cssEasing, type FittedKeyframe } from '../../../src/fit/key.js';
import { resolveReady, setRoute, type Kernel, type Route, type Run } from '../../kernel/seams.js';

/** How long `ready` waits for a frame, since a page that is out of sight renders none. */
const FRAME_TIMEOUT_MS = 500;

/** Makes keyframes of fitted keys. `styleAt` is given each key's values and index. */
export function keyframesOf(
  keys: readonly FittedKeyframe[],
  styleAt: (values: number[], index: number) => Keyframe,
): Keyframe[] {
  return keys.map(([time, values, ease], index) => ({
    ...styleAt(values, index),
    offset: time / keys.at(-1)![0],
    easing: ease ? cssEasing(ease) : 'linear',
  }));
}

/** Gives a run the route of the animations that have just been made for it. It is ready once a frame has been rendered. */
export function routeAfterFrame(kernel: Kernel, run: Run, route: Route): void {
  setRoute(kernel, run, { ...route, loading: true });
  const arrive = (): void => {
    clearTimeout(timeout);
    setRoute(kernel, run, { ...run.route, loading: false });
    resolveReady(kernel);
  };
  const timeout = setTimeout(arrive, FRAME_TIMEOUT_MS);
  requestAnimationFrame(() => setTimeout(arrive));
}
