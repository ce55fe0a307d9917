import { channelName } from '../../../src/channels.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { CUSTOM, FOLLOW, LOOK_AT, STREAMED } from '../../../src/protocol/ops.js';
import type { RuntimeOptions } from '../../api/types.js';
import {
  STYLED,
  channelsIn,
  eachClaim,
  writesAny,
  type Kernel,
  type Run,
  type RunClaim,
} from '../../kernel/seams.js';
import {
  PROPERTY_MASKS,
  bitOf,
  isPaint,
  maskOf,
  paintObstacle,
  propertyId,
} from './native-properties.js';

const NEEDS_FRAMES = 'onUpdate needs every frame';

/** An element with more runs than this is streamed, since each of them would have its keyframes made again. */
export const MOST_RUNS = 64;

/** For each element, the routers of the runtimes that have a run on it. */
const routersByElement = /* @__PURE__ */ new WeakMap<object, Set<Router>>();

/** Decides which properties of one runtime's elements may go to the compositor. */
export class Router {
  /** Hears that an element's obstacles may have changed. Another runtime is going to write the channels of `mask`. */
  decideAgain: ((slot: number, mask: number) => void) | undefined;
  /** The elements that are streamed for as long as they keep being restarted. */
  readonly restless = new Set<object>();

  constructor(
    private readonly kernel: Kernel,
    private readonly options: RuntimeOptions,
  ) {}

  /** Notes whether this runtime has a run on an element. It tells the other runtimes that have one, with any `newMask` that it has claimed. */
  setMoving(element: object, moving: boolean, newMask = 0): void {
    const routers = routersByElement.get(element) ?? new Set<Router>();
    routersByElement.set(element, routers);
    routers[moving ? 'add' : 'delete'](this);
    this.tellOthers(element, newMask);
  }

  tellOthers(element: object, mask: number): void {
    for (const other of this.othersOn(element))
      other.decideAgain?.(other.kernel.stores.objects.find(element) as number, mask);
  }

  private othersOn(element: object): Router[] {
    const routers = routersByElement.get(element);
    if (!routers || routers.size === +routers.has(this)) return [];
    return [...routers].filter((router) => router !== this);
  }

  /** Says why a property of the element in a slot cannot go to the compositor, if it cannot. */
  obstacle(slot: number, mask: number): string | undefined {
    const { kernel, options } = this;
    const { objects } = kernel.stores;
    const element = objects.targetAt(slot);
    if (kernel.manual) return 'the clock is manual';
    if (objects.claimCount(slot) > MOST_RUNS) return `the element has more than ${MOST_RUNS} runs`;
    for (const { run, channels } of objects.claimsOn(slot))
      if (run.settings.driver?.obstacle && maskOf(channels) & mask)
        return run.settings.driver.obstacle;
    if (this.restless.has(element)) return 'many elements are restarted on every frame';
    const isUnwanted = ({ run, channels }: RunClaim): boolean =>
      !!(maskOf(channels) & mask) && (run.settings.compositor ?? options.compositor) === false;
    if (objects.claimsOn(slot).some(isUnwanted)) return '"compositor" is false';
    if (options.autoApply === false) return '"autoApply" is false';
    if (!('animate' in element)) return 'the element has no animate()';
    for (const { run, channels, named } of objects.claimsOn(slot)) {
      const has = (op: number): boolean => (named ? run.hasOp(op) : channels.ops.has(op));
      // Running a node ahead runs all its actions, and a user's code may not give the same twice.
      if (has(CUSTOM)) return 'a custom action on the element cannot be computed ahead';
      if (!(maskOf(channels) & mask)) continue;
      if (has(FOLLOW) || has(LOOK_AT)) return 'follow and lookAt cannot be computed ahead';
      if (STREAMED.some(has)) return 'chase, shake and punch are not computed ahead';
      if (run.settings.onUpdate) return NEEDS_FRAMES;
    }
    // One animation covers the whole property, and no engine knows what another is going to do to it.
    const contested = this.othersOn(element).some(({ kernel: { stores } }) =>
      stores.objects
        .claimsOn(stores.objects.find(element))
        .some(({ channels }) => maskOf(channels) & mask),
    );
    if (contested) return 'another runtime moves the element';
    return isPaint(mask) ? paintObstacle(element, mask) : undefined;
  }

  /**
   * Lists the properties of a run that can go to the compositor. With a `reason`, some other part of
   * the run is streamed.
   */
  split(run: Run): { reason: string | undefined; properties: number[] } {
    const { objects } = this.kernel.stores;
    const properties: number[] = [];
    let reason: string | undefined;
    let movesOthers = false;
    eachClaim(this.kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
      if (store !== objects || objects.kinds[slot] !== STYLED) {
        movesOthers ||= writesAny(channels);
        return;
      }
      const claimed = maskOf(channels);
      PROPERTY_MASKS.forEach((mask, index) => {
        if (!(claimed & mask)) return;
        const obstacle = this.obstacle(slot, mask);
        if (obstacle) reason ??= obstacle;
        else properties.push(propertyId(slot, index));
      });
      const other = channelsIn(channels.mask, channels.others).find((channel) =>
        PROPERTY_MASKS.every((mask) => !(bitOf(channel) & mask)),
      );
      const name = other && channelName(other).replace(/#\w+$/, '');
      if (name) reason ??= `"${name}" is neither a transform nor opacity`;
    });
    if (properties.length && movesOthers) reason ??= 'not all its targets are elements';
    if (properties.length && run.settings.onUpdate) reason ??= NEEDS_FRAMES;
    return { reason, properties };
  }
}
