import { HORIZON_SECONDS } from '../../src/fit/plan.js';
import type { KeyframePlan } from '../../src/protocol/messages.js';
import { ALL_TARGETS, FORECAST } from '../../src/protocol/commands.js';
import type { Report } from '../../src/protocol/messages.js';
import type { Core } from '../core.js';
import { dropTransitions } from '../dom/transitions.js';
import type { Run } from '../runs/run.js';
import type { Claim, Slots } from '../targets/slots.js';
import { Cover } from './cover.js';
import { PROPERTIES, obstacle, routeOf } from './route.js';

/** One task sees one time, so that what it reads is what it stops, unless the task is this long. */
const LONG_TASK_MS = 50;
/** How long `ready` waits for a frame, since a hidden page renders none. */
const FRAME_PATIENCE_MS = 500;

/**
 * Keeps elements' transforms and opacities on the compositor. Whatever changes one's future asks
 * the engine for a new plan. Until that comes, a run that was only added leaves the old animation
 * playing, and any other change holds the element where it is.
 */
export class Compositor {
  /** The runs that are not on the compositor yet, with the keys of the covers that they wait for. */
  readonly pending = new Map<Run, number[]>();
  /** The runs whose time is the compositor's, which does not lag behind the engine's as frames do. */
  readonly handed = new WeakSet<Run>();
  /** By key: a slot × 2 + an index of PROPERTIES. */
  private readonly covers = new Map<number, Cover>();
  /** The keys of the covers that need a new plan. */
  private readonly stale = new Set<number>();
  private renewal: ReturnType<typeof setTimeout> | undefined;
  private taskTime = 0;

  constructor(private readonly core: Core) {}

  /** The engine's time that the compositor is showing. */
  readonly now = (): number => {
    const { reader } = this.core.objects;
    const now = performance.now();
    if (!this.taskTime || now - this.taskTime > LONG_TASK_MS) {
      this.taskTime = now;
      queueMicrotask(() => (this.taskTime = 0));
    }
    return Math.max(reader.engineTime(this.taskTime), reader.shown);
  };

  /**
   * The engine's time that computed styles have reached. They keep the time of the last frame, so a
   * callback waits for them, though not for long: there may be no more frames.
   */
  get styledTime(): number {
    if (!this.covers.size || document.hidden) return Infinity;
    const timeline = Number(document.timeline.currentTime);
    return this.core.objects.reader.engineTime(
      Math.max(timeline, performance.now() - LONG_TASK_MS),
    );
  }

  /** A run has claimed its targets. */
  start(run: Run): void {
    if (!this.core.objects.hadElements) return;
    const handed = this.decide(run);
    if (handed.length) this.pending.set(run, handed);
    if (run.route !== 'stream') run.route = 'pending';
    // It may also be an obstacle to what its elements were doing.
    run.eachClaim((slots, slot) => this.each(slots, slot, -1, (_, key) => this.stale.add(key)));
  }

  private decide(run: Run): number[] {
    const { core, covers } = this;
    const { reason, handed } = routeOf(core, run);
    for (const key of handed) {
      if (covers.has(key)) continue;
      const element = core.objects.targetAt(key >> 1) as Element;
      const name = key & 1 ? 'opacity' : 'transform';
      covers.set(key, new Cover(element, name, core.outbox.seq, this.now));
      this.stale.add(key);
    }
    if (reason || run.extras) run.more.routeReason = reason;
    this.handed[handed.length ? 'add' : 'delete'](run);
    run.route =
      reason || !handed.length ? 'stream' : this.pending.has(run) ? 'pending' : 'compositor';
    return handed;
  }

  private each(
    slots: Slots,
    slot: number,
    mask: number,
    visit: (cover: Cover, key: number) => void,
  ): void {
    if (slots.stage || !this.covers.size) return;
    PROPERTIES.forEach((channels, index) => {
      const cover = mask & channels && this.covers.get(2 * slot + index);
      if (cover) visit(cover, 2 * slot + index);
    });
  }

  private readonly annul = (cover: Cover, key: number): void => {
    cover.lift();
    cover.validFrom = this.core.outbox.seq;
    // A `set` of a channel that no run holds sends no command, so nothing else would ask.
    if (!this.stale.size) queueMicrotask(() => this.ask());
    this.stale.add(key);
  };

  /** Nothing computed so far may show on these channels. */
  cut(slots: Slots, slot: number, mask: number): void {
    this.each(slots, slot, mask, this.annul);
  }

  /** A run's time will pass differently, on one of its targets or on all. With no run, every run's will. */
  retime(run?: Run, only = ALL_TARGETS): void {
    if (!this.covers.size) return;
    const hold = (cover: Cover, key: number): void => {
      cover.hold();
      this.stale.add(key);
    };
    if (!run) this.covers.forEach(hold);
    run?.eachClaim(
      (slots, slot, { footprint }) => this.each(slots, slot, footprint.mask, hold),
      only,
    );
  }

  /** A claim has gone. If its run has `finished`, a frame has brought its end values. */
  leave(slots: Slots, slot: number, mask: number, finished: boolean): void {
    this.each(slots, slot, -1, (cover, key) => {
      const held = this.heldOn(key);
      if (finished) cover.mask &= held | ~mask;
      if (!held || cover.mask & ~held) this.annul(cover, key);
      else if (finished) cover.commit();
      if (held) this.stale.add(key);
      else this.covers.delete(key);
    });
  }

  private claimsOn(key: number): Claim[] {
    const claims = this.core.objects.claimsOn(key >> 1);
    return claims.filter(({ footprint }) => footprint.mask & PROPERTIES[key & 1]);
  }

  private heldOn(key: number): number {
    return (
      this.claimsOn(key).reduce((all, { footprint }) => all | footprint.mask, 0) &
      PROPERTIES[key & 1]
    );
  }

  /** Decides routes again where anything has changed, and asks for plans. Call it just before commands go. */
  ask(): void {
    const { core, covers, stale } = this;
    dropTransitions();
    if (!stale.size) return;
    const runs = new Set([...stale].flatMap((key) => this.claimsOn(key).map(({ run }) => run)));
    for (const run of runs) {
      this.decide(run);
      core.runs.noteChange(run);
    }
    // Elements that the same nodes move, as a timeline's are, share one forecast.
    const requests = new Map<string, [owners: number[], subjects: number[]]>();
    for (const key of stale) {
      const cover = covers.get(key);
      if (!cover) continue;
      const slot = key >> 1;
      const blocked = obstacle(core, slot, PROPERTIES[key & 1]);
      if (blocked) this.annul(cover, key);
      const claims = blocked ? [] : this.claimsOn(key);
      const name =
        (key & 1) +
        claims.map(({ run, program }) => (program < 0 ? ` r${run.id}` : ` ${slot}`)).join();
      if (!requests.has(name)) {
        const owners = claims.flatMap(({ run, program }) => (program < 0 ? run.refs : slot));
        requests.set(name, [[...new Set(owners)], []]);
      }
      requests.get(name)![1].push(slot, this.heldOn(key));
    }
    stale.clear();
    for (const [owners, subjects] of requests.values()) {
      for (const number of [FORECAST, owners.length, ...owners, subjects.length / 2, ...subjects])
        core.outbox.commands.push(number);
    }
    if (!covers.size) clearTimeout(this.renewal);
  }

  receive({ plans, late }: Report): void {
    const { covers, core } = this;
    if (late) this.renew(() => true);
    if (!plans?.length) return;
    const origin = core.objects.reader.engineTime(0);
    for (const plan of plans) {
      const key = 2 * plan.slot + +(plan.mask === PROPERTIES[1]);
      const cover = covers.get(key);
      if (!cover || plan.seq < cover.answered) continue;
      cover.answered = plan.seq;
      if (plan.seq < cover.validFrom) continue;
      if (plan.keys.length < 2) cover.lift();
      else {
        cover.mask = plan.mask & this.heldOn(key);
        cover.show(plan, plan.time - origin);
      }
    }
    this.scheduleRenewal();
    this.awaitFrame();
  }

  private renew(due: (plan: KeyframePlan) => boolean): void {
    for (const [key, { plan }] of this.covers) if (plan && due(plan)) this.stale.add(key);
    this.ask();
  }

  private scheduleRenewal(): void {
    clearTimeout(this.renewal);
    let oldest = Infinity;
    for (const { plan } of this.covers.values())
      if (plan?.after === 'more') oldest = Math.min(oldest, plan.time);
    if (oldest === Infinity) return;
    // Those that are nearly as old go along, so that the page is woken seldom.
    this.renewal = setTimeout(
      () => this.renew(({ after, time }) => after === 'more' && time < oldest + 2000),
      oldest + HORIZON_SECONDS * 500 - this.now(),
    );
  }

  /** An animation reaches the compositor only with the next frame that the page renders. */
  private awaitFrame(): void {
    const { core, pending } = this;
    const answered = (run: Run, key: number): boolean =>
      (this.covers.get(key)?.answered ?? Infinity) >= run.firstSeq;
    const runs = [...pending].filter(([run, keys]) => keys.every((key) => answered(run, key)));
    if (!runs.length) return;
    const arrive = (): void => {
      clearTimeout(patience);
      cancelAnimationFrame(frame);
      for (const [run] of runs)
        if (pending.delete(run) && run.route === 'pending') run.route = 'compositor';
      core.runs.resolveShown();
    };
    const patience = setTimeout(arrive, document.hidden ? 0 : FRAME_PATIENCE_MS);
    const frame = requestAnimationFrame(() => setTimeout(arrive));
  }
}
