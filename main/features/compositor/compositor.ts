import { HORIZON_SECONDS } from '../../../src/fit/plan.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { KeyframePlan, Report } from '../../../src/protocol/messages.js';
import {
  EVERY_CHANNEL,
  eachClaim,
  resolveReady,
  setRoute,
  type Kernel,
  type Run,
  type RunClaim,
  type Store,
} from '../../kernel/seams.js';
import { CompositorClock } from './compositor-clock.js';
import { NativeAnimation } from './native-animation.js';
import { PROPERTY_MASKS, propertyId, type Router } from './route.js';

/** How long `ready` waits for a frame, since a hidden page renders none. */
const FRAME_TIMEOUT_MS = 500;
/** Plans that are this much younger than the oldest are renewed with it, so that the page is woken seldom. */
const RENEWED_TOGETHER_MS = 2000;

// These two take a `propertyId` apart.
const slotOfProperty = (id: number): number => id >> 1;
const maskOfProperty = (id: number): number => PROPERTY_MASKS[id & 1];

/**
 * Keeps elements' transforms and opacities on the compositor. Whatever changes the future of one asks
 * the engine for a new plan. Until that comes, a run that was only added leaves the old animation
 * playing, and any other change stops the element where it is.
 */
export class Compositor {
  private readonly clock: CompositorClock;
  /** By property id. */
  private readonly animations = new Map<number, NativeAnimation>();
  /** The properties whose route must be decided again, and that need a new plan. */
  private readonly stale = new Set<number>();
  /** The runs that are not on the compositor yet, each with the properties that it waits for. */
  private readonly loading = new Map<Run, number[]>();
  private renewal: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly router: Router,
  ) {
    this.clock = new CompositorClock(kernel);
    kernel.observe({
      retimed: (run, ref) => this.freeze(run, ref),
      invalidated: (store, slot, { mask }) => this.eachAnimation(store, slot, mask, this.cancel),
      released: (store, slot, { channels }, how) =>
        this.release(store, slot, channels.mask, how === 'finished'),
      ending: (run) => void this.loading.delete(run),
      received: (report) => this.receive(report),
      eventLimit: () => (this.animations.size ? this.clock.styledTime : Infinity),
      changesDone: () => this.requestPlans(),
    });
    router.onOtherRuntime = (slot, mask) => {
      this.eachAnimation(kernel.stores.objects, slot, mask, this.cancel);
      this.stale.add(propertyId(slot, 0)).add(propertyId(slot, 1));
      kernel.connection.queueFlush();
    };
  }

  /** A run has claimed its targets. */
  start(run: Run): void {
    this.route(run, true);
    // The run may also be an obstacle to what its elements were doing.
    eachClaim(this.kernel, run, ALL_TARGETS, (store, slot) =>
      this.eachAnimation(store, slot, EVERY_CHANNEL, (_, id) => this.stale.add(id)),
    );
  }

  private route(run: Run, isNew: boolean): void {
    const { kernel, animations, clock } = this;
    const { reason, properties } = this.router.split(run);
    for (const id of properties) {
      if (animations.has(id)) continue;
      const element = kernel.stores.objects.targetAt(slotOfProperty(id)) as Element;
      const name = maskOfProperty(id) === PROPERTY_MASKS[0] ? 'transform' : 'opacity';
      animations.set(id, new NativeAnimation(element, name, kernel.connection.seq, clock.now));
      this.stale.add(id);
    }
    const isNative = properties.length > 0;
    // A run that has no element keeps the route that all such runs share.
    if (isNew && !isNative && !reason && run.route.name === 'stream' && !run.route.reason) return;
    if (isNew && isNative) this.loading.set(run, properties);
    const loading = this.loading.has(run);
    const name = reason || !isNative ? 'stream' : loading ? 'pending' : 'compositor';
    setRoute(kernel, run, { name, reason, loading, timeSource: isNative ? clock.read : undefined });
  }

  private eachAnimation(
    store: Store,
    slot: number,
    mask: number,
    visit: (animation: NativeAnimation, id: number) => void,
  ): void {
    if (!this.animations.size || store !== this.kernel.stores.objects) return;
    PROPERTY_MASKS.forEach((channels, index) => {
      const id = propertyId(slot, index);
      const animation = mask & channels && this.animations.get(id);
      if (animation) visit(animation, id);
    });
  }

  /** Takes an animation off its element, and voids the plans that were asked for so far. */
  private readonly cancel = (animation: NativeAnimation, id: number): void => {
    const { connection } = this.kernel;
    animation.cancel();
    animation.validFrom = connection.seq;
    // A `set` of a channel that no run claims sends no command, so nothing else would lead to a new plan.
    connection.queueFlush();
    this.stale.add(id);
  };

  /** Stops the elements of a run, or with none all elements, until their new plans come. */
  private freeze(run: Run | undefined, ref: number): void {
    if (!this.animations.size) return;
    const freeze = (animation: NativeAnimation, id: number): void => {
      animation.freeze();
      this.stale.add(id);
    };
    if (!run) return this.animations.forEach(freeze);
    eachClaim(this.kernel, run, ref, (store, slot, { channels }) =>
      this.eachAnimation(store, slot, channels.mask, freeze),
    );
  }

  /** A claim on the channels of `mask` has gone. If its run has `finished`, a frame has brought its end values. */
  private release(store: Store, slot: number, mask: number, finished: boolean): void {
    this.eachAnimation(store, slot, EVERY_CHANNEL, (animation, id) => {
      const claimed = this.claimedMask(id);
      if (finished) animation.mask &= claimed | ~mask;
      if (!claimed || animation.mask & ~claimed) this.cancel(animation, id);
      else if (finished) animation.commit();
      if (claimed) this.stale.add(id);
      else this.animations.delete(id);
    });
  }

  private claimsOn(id: number): RunClaim[] {
    const claims = this.kernel.stores.objects.claimsOn(slotOfProperty(id));
    return claims.filter(({ channels }) => channels.mask & maskOfProperty(id));
  }

  private claimedMask(id: number): number {
    return (
      this.claimsOn(id).reduce((all, { channels }) => all | channels.mask, 0) & maskOfProperty(id)
    );
  }

  /** Decides routes again where anything has changed, and asks the engine for plans. */
  private requestPlans(): void {
    const { animations, stale } = this;
    if (!stale.size) return;
    for (const run of new Set([...stale].flatMap((id) => this.claimsOn(id).map(({ run }) => run))))
      this.route(run, false);
    // Elements that the same nodes move, as a timeline's are, share one forecast.
    const requests = new Map<string, { refs: number[]; plans: [slot: number, mask: number][] }>();
    for (const id of stale) {
      const animation = animations.get(id);
      if (!animation) continue;
      const slot = slotOfProperty(id);
      const mask = maskOfProperty(id);
      const blocked = this.router.obstacle(slot, mask);
      if (blocked) this.cancel(animation, id);
      const claims = blocked ? [] : this.claimsOn(id);
      const key =
        mask + claims.map(({ run, named }) => (named ? ` r${run.id}` : ` ${slot}`)).join();
      const request = requests.get(key) ?? {
        refs: [...new Set(claims.flatMap(({ run, named }) => (named ? run.refs : slot)))],
        plans: [],
      };
      requests.set(key, request);
      request.plans.push([slot, this.claimedMask(id)]);
    }
    stale.clear();
    for (const { refs, plans } of requests.values())
      this.kernel.connection.commands.forecast(refs, plans);
    if (!animations.size) clearTimeout(this.renewal);
  }

  private receive({ plans, late }: Report): void {
    if (late) this.renew(() => true);
    if (!plans?.length) return;
    const { origin } = this.clock;
    for (const plan of plans) {
      const id = propertyId(plan.slot, +(plan.mask === PROPERTY_MASKS[1]));
      const animation = this.animations.get(id);
      if (!animation || plan.seq < animation.answeredSeq) continue;
      animation.answeredSeq = plan.seq;
      if (plan.seq < animation.validFrom) continue;
      if (plan.keys.length < 2) animation.cancel();
      else {
        animation.mask = plan.mask & this.claimedMask(id);
        animation.show(plan, plan.time - origin);
      }
    }
    this.scheduleRenewal();
    this.awaitFrame();
  }

  private renew(isDue: (plan: KeyframePlan) => boolean): void {
    for (const [id, { plan }] of this.animations) if (plan && isDue(plan)) this.stale.add(id);
    this.requestPlans();
  }

  /** A plan that is to be continued is renewed when half of it has been shown. */
  private scheduleRenewal(): void {
    clearTimeout(this.renewal);
    let oldest = Infinity;
    for (const { plan } of this.animations.values())
      if (plan?.after === 'more') oldest = Math.min(oldest, plan.time);
    if (oldest === Infinity) return;
    this.renewal = setTimeout(
      () =>
        this.renew(({ after, time }) => after === 'more' && time < oldest + RENEWED_TOGETHER_MS),
      oldest + HORIZON_SECONDS * 500 - this.clock.now(),
    );
  }

  /** An animation reaches the compositor only with the next frame that the page renders. */
  private awaitFrame(): void {
    const { kernel, loading } = this;
    const isAnswered = (run: Run, id: number): boolean =>
      (this.animations.get(id)?.answeredSeq ?? Infinity) >= run.firstSeq;
    const runs = [...loading].filter(([run, ids]) => ids.every((id) => isAnswered(run, id)));
    if (!runs.length) return;
    const arrive = (): void => {
      clearTimeout(timeout);
      cancelAnimationFrame(frame);
      for (const [run] of runs) {
        if (!loading.delete(run)) continue;
        const name = run.route.name === 'pending' ? 'compositor' : run.route.name;
        setRoute(kernel, run, { ...run.route, name, loading: false });
      }
      resolveReady(kernel);
    };
    const timeout = setTimeout(arrive, document.hidden ? 0 : FRAME_TIMEOUT_MS);
    const frame = requestAnimationFrame(() => setTimeout(arrive));
  }
}
