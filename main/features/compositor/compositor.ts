import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { RuntimeOptions } from '../../api/types.js';
import {
  EVERY_CHANNEL,
  STYLED,
  eachClaim,
  setRoute,
  type Kernel,
  type Run,
  type RunClaim,
  type Store,
} from '../../kernel/seams.js';
import { headStart, plainStartOf, type LatestFit } from './head-start.js';
import { NativeAnimation } from './native-animation.js';
import {
  PROPERTY_MASKS,
  bitOf,
  keyOfProperty,
  maskOf,
  maskOfProperty,
  propertyId,
  slotOfProperty,
} from './native-properties.js';
import { MOST_RUNS, Router } from './route.js';
import { Sketches, type Sketch } from './sketches.js';

/**
 * Keeps elements' transforms, opacities and paints on the compositor. When a task has changed the future of one, the
 * page shows at once as much of that as it can work out. The `Planner`, which is loaded later, gets the rest
 * from the engine.
 */
export class Compositor {
  /** By property id. */
  readonly animations = new Map<number, NativeAnimation>();
  readonly router: Router;
  readonly sketches: Sketches;
  /** The properties that need a new plan from the engine. */
  readonly unplanned = new Set<number>();
  /** The runs that the engine has not planned yet, each with the properties that it waits for. */
  readonly loading = new Map<Run, number[]>();
  /** Whether a motion that needs no further plan has been shown, and the `Planner` has yet to wait for its frame. */
  hasNewMotion = false;
  /** Hears that an animation is being played at another pace than it was planned for. */
  onStretched: ((id: number) => void) | undefined;
  /** The properties whose future this task has changed, each with the runs that their motion does not hold. */
  private readonly changed = new Map<number, Set<Run>>();
  private readonly latestFits = new Map<number, LatestFit>();

  constructor(
    private readonly kernel: Kernel,
    options: RuntimeOptions,
  ) {
    const { objects } = kernel.stores;
    const router = (this.router = new Router(kernel, options));
    this.sketches = new Sketches(kernel);
    kernel.observe({
      started: (run) => objects.styledCount && this.start(run),
      retimed: (run, ref) => this.retime(run, ref),
      invalidated: (store, slot, channels) =>
        this.animations.size && this.interrupt(store, slot, maskOf(channels)),
      velocityOf: (store, slot, channel) => this.velocityOf(store, slot, channel),
      willSet: (target, channels) => router.tellOthers(target, maskOf(channels)),
      releasing(store, slot) {
        if (store === objects && objects.kinds[slot] === STYLED)
          router.setMoving(objects.targetAt(slot), store.claimCount(slot) > 1);
      },
      released: (store, slot, { channels }, how) =>
        this.animations.size && this.release(store, slot, maskOf(channels), how === 'finished'),
      ending: (run) => void this.loading.delete(run),
      changesDone: () => this.update(),
    });
    router.decideAgain = (slot, mask) => {
      this.interrupt(objects, slot, mask);
      for (const index of PROPERTY_MASKS.keys()) this.noteChange(propertyId(slot, index));
    };
  }

  private noteChange(id: number, run?: Run): void {
    const runs = this.changed.get(id) ?? new Set();
    this.changed.set(id, run ? runs.add(run) : runs);
    // A `set` of a channel that no run claims sends no command, so nothing else would lead to an update.
    this.kernel.connection.queueFlush();
  }

  private start(run: Run): void {
    const { kernel } = this;
    const { objects } = kernel.stores;
    eachClaim(kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
      if (store !== objects || objects.kinds[slot] !== STYLED) return;
      this.router.setMoving(objects.targetAt(slot), true, maskOf(channels));
      this.sketches.noteOverlap(slot, channels, run);
      if (store.claimCount(slot) > MOST_RUNS) this.giveUp(slot);
      // The run may be an obstacle to what its element was doing.
      this.eachAnimation(store, slot, EVERY_CHANNEL, (_, id) => this.noteChange(id));
    });
    for (const id of this.route(run, true)) this.noteChange(id, run);
  }

  /** Streams an element at once and keeps no account of it, since that walks all its runs at each change. */
  private giveUp(slot: number): void {
    const { objects } = this.kernel.stores;
    this.eachAnimation(objects, slot, EVERY_CHANNEL, (animation, id) => {
      animation.cancel();
      this.animations.delete(id);
      this.noteChange(id);
      this.hasNewMotion = true;
    });
  }

  /** Decides a run's route, and lists its properties that are on the compositor. */
  private route(run: Run, isNew: boolean): number[] {
    const { kernel, animations } = this;
    const { driver } = run.settings;
    if (driver?.obstacle) {
      driver.reconsider();
      return [];
    }
    const { reason, properties } = this.router.split(run);
    for (const id of properties) {
      if (animations.has(id)) continue;
      const element = kernel.stores.objects.targetAt(slotOfProperty(id)) as Element;
      animations.set(
        id,
        new NativeAnimation(kernel, element, keyOfProperty(id), kernel.connection.seq),
      );
      this.noteChange(id);
    }
    const isNative = properties.length > 0;
    // A run that has no element keeps the route that all such runs share.
    if (isNew && !isNative && !reason) return properties;
    if (isNew && isNative) this.loading.set(run, properties);
    const loading = this.loading.has(run);
    const name = reason || !isNative ? 'stream' : loading ? 'pending' : 'compositor';
    setRoute(kernel, run, {
      name,
      reason,
      loading,
      timeSource: isNative ? kernel.clock.now : undefined,
    });
    return properties;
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

  private velocityOf(store: Store, slot: number, channel: number): number | undefined {
    let velocity: number | undefined;
    this.eachAnimation(
      store,
      slot,
      bitOf(channel),
      (animation) => (velocity = animation.velocityOf(channel)),
    );
    return velocity;
  }

  /** Leaves some channels of an element where they are, and voids the plans that were asked for so far. */
  private interrupt(store: Store, slot: number, mask: number): void {
    this.eachAnimation(store, slot, mask, (animation, id) => {
      animation.cancel();
      animation.mask &= ~mask;
      animation.validFrom = this.kernel.connection.seq;
      this.noteChange(id);
      for (const { run, channels } of this.claimsOn(id))
        if (maskOf(channels) & mask) this.noteChange(id, run);
    });
  }

  private retime(run: Run | undefined, ref: number): void {
    const { kernel, animations } = this;
    if (!run) {
      for (const [id, animation] of animations) {
        animation.align();
        const { motion } = animation;
        // A motion that goes to its end needs no new keys unless the ticks have changed their length.
        if (motion?.after !== 'rest' || motion.unit !== kernel.clock.line.scale)
          this.onStretched?.(id);
      }
      return;
    }
    if (!animations.size) return;
    eachClaim(kernel, run, ref, (store, slot, { channels }) =>
      this.eachAnimation(store, slot, maskOf(channels), (animation, id) => {
        const { motion, rates } = animation;
        const ratio = run.rate / (rates.get(run) ?? NaN);
        const holds = !run.rate || !run.activity || run.keepsFramesOff(store.refOf(slot));
        if (holds || ratio < 0) return this.interrupt(store, slot, maskOf(channels));
        // A plan that is on its way was made for the old rate. The animation plays on until there is another.
        const wasPlanned = animation.plannedSeq >= animation.validFrom;
        animation.validFrom = kernel.connection.seq;
        const isAlone = this.claimsOn(id).length === 1 && !run.controls.awaitsValues;
        if (!motion || !animation.isPlaying || !ratio || !isAlone) return this.noteChange(id, run);
        const now = kernel.clock.now();
        animation.motion = {
          ...motion,
          clock: now + (motion.clock - now) / ratio,
          unit: motion.unit / ratio,
        };
        rates.set(run, run.rate);
        animation.align();
        if (wasPlanned) animation.plannedSeq = animation.validFrom;
        else this.unplanned.add(id);
        this.onStretched?.(id);
      }),
    );
  }

  /** A claim on the channels of `mask` has gone. If its run has `finished`, a frame has brought its end values. */
  private release(store: Store, slot: number, mask: number, finished: boolean): void {
    this.eachAnimation(store, slot, EVERY_CHANNEL, (animation, id) => {
      const claimed = this.claimedMask(id);
      const ended = finished ? animation.mask & mask & ~claimed : 0;
      animation.mask &= ~ended;
      const unclaimed = animation.mask & ~claimed;
      if (!claimed) animation.cancel();
      else if (unclaimed) this.interrupt(store, slot, unclaimed);
      else if (finished) {
        animation.commit();
        // Computed styles keep the time of the last frame, at which these channels had not arrived.
        if (ended && animation.isPlaying) animation.show(animation.motion!, animation.mask);
      }
      if (claimed) this.noteChange(id);
      else this.animations.delete(id);
    });
  }

  claimsOn(id: number): RunClaim[] {
    const claims = this.kernel.stores.objects.claimsOn(slotOfProperty(id));
    return claims.filter(({ channels }) => maskOf(channels) & maskOfProperty(id));
  }

  claimedMask(id: number): number {
    return (
      this.claimsOn(id).reduce((all, { channels }) => all | maskOf(channels), 0) &
      maskOfProperty(id)
    );
  }

  /** Notes the rates that a property's new motion was made for. */
  noteRates(id: number, animation: NativeAnimation): void {
    for (const { run } of this.claimsOn(id)) animation.rates.set(run, run.rate);
  }

  /** Decides routes again where anything has changed, and shows what the page can of the change. */
  private update(): void {
    const { kernel, animations, changed } = this;
    if (!changed.size) return;
    const affected = new Set<Run>();
    for (const id of changed.keys()) for (const { run } of this.claimsOn(id)) affected.add(run);
    for (const run of affected) this.route(run, false);
    for (const [id, runs] of changed) {
      const animation = animations.get(id);
      if (!animation) continue;
      const slot = slotOfProperty(id);
      this.unplanned.add(id);
      animation.plannedSeq = Math.min(animation.plannedSeq, kernel.connection.seq - 1);
      if (this.router.obstacle(slot, maskOfProperty(id)))
        this.interrupt(kernel.stores.objects, slot, maskOfProperty(id));
      else this.showHeadStart(id, animation, this.usableSketches(slot, animation, runs));
    }
    changed.clear();
    this.latestFits.clear();
    if (animations.size) kernel.connection.commands.keepClock();
  }

  /** The sketches of `runs` on an element that are moving, and that are either exact or new. */
  private usableSketches(slot: number, animation: NativeAnimation, runs: Set<Run>): Sketch[] {
    return this.sketches.on(slot).filter(({ run, isExact, isReduced }) => {
      const isNew = run.firstSeq === this.kernel.connection.seq && !animation.rates.has(run);
      const isMoving = run.activity && run.rate && !run.controls.isFinishing;
      return runs.has(run) && (isExact || isNew) && isMoving && !isReduced && !run.group?.overruns;
    });
  }

  private showHeadStart(id: number, animation: NativeAnimation, sketches: Sketch[]): void {
    const { kernel } = this;
    const { link, seq } = kernel.connection;
    // The clock has waited for something to show it.
    if (sketches.length && !link) kernel.clock.setPace(false);
    const isAllThereIs =
      plainStartOf(animation, sketches, maskOfProperty(id)) &&
      sketches[0].isExact &&
      this.claimsOn(id).length === 1;
    const motion = sketches.length
      ? headStart(
          kernel,
          animation,
          slotOfProperty(id),
          sketches,
          maskOfProperty(id),
          this.latestFits,
        )
      : undefined;
    if (motion) animation.show(motion, motion.mask);
    else if (animation.motion && animation.mask && !animation.isPlaying)
      animation.show(animation.motion, animation.mask);
    for (const { run } of sketches) animation.rates.set(run, run.rate);
    // The engine's plan would be the same, and waiting for it is a third of the cost of a start.
    if (motion && isAllThereIs && sketches[0].run.firstSeq === seq) {
      this.unplanned.delete(id);
      animation.plannedSeq = animation.validFrom = seq;
      this.hasNewMotion = true;
    }
  }
}
