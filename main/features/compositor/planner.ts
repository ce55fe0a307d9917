import { HORIZON_SECONDS } from '../../../src/fit/plan.js';
import type { KeyframePlan, Motion, PlanTarget } from '../../../src/protocol/messages.js';
import { resolveReady, setRoute, type Kernel, type Run } from '../../kernel/seams.js';
import type { Compositor } from './compositor.js';
import { motionAt } from './native-animation.js';
import {
  PROPERTY_MASKS,
  channelsOf,
  maskOfProperty,
  nativeTolerance,
  paintChannels,
  propertyId,
  slotOfProperty,
} from './native-properties.js';

/** How long `ready` and callbacks wait for a frame, since a page that is out of sight renders none. */
const FRAME_TIMEOUT_MS = 500;
/** Plans that are due this much later than the first are renewed with it, so that the page is woken seldom. */
const RENEWED_TOGETHER_MS = 2000;
/** An animation whose pace was changed is planned again once the pace has stayed the same for this long. */
const SETTLED_MS = 250;
/** A timeline that is this far behind has missed a frame. */
const STALE_MS = 20;

/** Whether a plan shows nothing that a motion does not, going by the keys of both and the points between. */
function agrees(motion: Motion, plan: KeyframePlan): boolean {
  if (motion.mask !== plan.mask || motion.after !== 'rest' || plan.after !== 'rest') return false;
  if (String(channelsOf(motion)) !== String(channelsOf(plan))) return false;
  const tolerances = channelsOf(plan).map(nativeTolerance);
  return [motion, plan].every(({ keys, clock, unit }) =>
    keys.every(([time], index) =>
      [time, (time + (keys[index + 1]?.[0] ?? time)) / 2].every((at) => {
        // A plan is true only at its ticks: it cuts a corner that lies between two.
        const ticks = Math.max(Math.round((clock + at * unit - plan.clock) / plan.unit), 0);
        const when = plan.clock + ticks * plan.unit;
        const planned = motionAt(plan, when);
        return motionAt(motion, when).every(
          (value, channel) => Math.abs(value - planned[channel]) <= tolerances[channel] / 2,
        );
      }),
    ),
  );
}

/** Asks the engine for the plans that the compositor lacks, and shows those that differ from what is playing. */
export class Planner {
  private renewal: ReturnType<typeof setTimeout> | undefined;
  private settling: ReturnType<typeof setTimeout> | undefined;
  private readonly stretched = new Set<number>();
  private stretchedAt = 0;
  /** The properties whose latest plan is to be continued, each with the clock at which that is due. */
  private readonly continued = new Map<number, number>();
  /** The runs of which a plan has been shown. */
  private readonly planned = new WeakSet<Run>();
  /** The last time of the document's timeline that was found to be stale, and when that was found. */
  private staleTimeline = NaN;
  private staleSince = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly compositor: Compositor,
  ) {
    kernel.observe({
      received: ({ plans }) => plans?.length && this.receive(plans),
      eventLimit: (run) =>
        compositor.animations.size ? this.styledClock - this.lagOf(run) : Infinity,
      changesDone: () => {
        this.requestPlans();
        if (compositor.hasNewMotion) this.awaitFrame();
      },
    });
    compositor.onStretched = (id) => {
      this.stretched.add(id);
      this.stretchedAt = performance.now();
      this.settling ??= setTimeout(this.replanStretched, SETTLED_MS);
    };
  }

  /** The clock that computed styles have reached, which is that of the last frame. A callback waits for them. */
  private get styledClock(): number {
    if (document.hidden) return Infinity;
    const timeline = Number(document.timeline.currentTime);
    const now = performance.now();
    // The wait counts from when it begins. A stall before that says nothing of whether a frame will come.
    if (timeline !== this.staleTimeline && now - timeline > STALE_MS) {
      this.staleTimeline = timeline;
      this.staleSince = now;
    }
    const hasGivenUp = timeline === this.staleTimeline && now - this.staleSince > FRAME_TIMEOUT_MS;
    return this.kernel.clock.line.at(hasGivenUp ? now : timeline);
  }

  /** A plan cuts the corners between its ticks, so it may reach a step's end value up to a tick late. */
  private lagOf(run: Run | undefined): number {
    const isPlanned = run?.route.timeSource && run.activity && this.planned.has(run);
    return isPlanned ? this.kernel.clock.line.scale : 0;
  }

  /** Keys are fitted to ticks, so slow motion needs more of them, and fast motion needs them further ahead. */
  private readonly replanStretched = (): void => {
    const wait = this.stretchedAt + SETTLED_MS - performance.now();
    this.settling = wait > 1 ? setTimeout(this.replanStretched, wait) : undefined;
    if (!this.settling) {
      for (const id of this.stretched) this.compositor.unplanned.add(id);
      this.stretched.clear();
    }
    this.renew();
  };

  private requestPlans(): void {
    const { compositor } = this;
    const { animations, unplanned, router } = compositor;
    if (!animations.size && (this.renewal ?? this.settling)) {
      clearTimeout(this.renewal);
      clearTimeout(this.settling);
      this.renewal = this.settling = undefined;
      this.stretched.clear();
    }
    if (!unplanned.size) return;
    // Elements that the same nodes move, as a timeline's are, share one forecast.
    const requests = new Map<string, { refs: number[]; plans: PlanTarget[] }>();
    for (const id of unplanned) {
      if (!animations.has(id)) continue;
      const slot = slotOfProperty(id);
      const mask = maskOfProperty(id);
      const claims = router.obstacle(slot, mask) ? [] : compositor.claimsOn(id);
      this.continued.delete(id);
      const key =
        mask + claims.map(({ run, named }) => (named ? ` r${run.id}` : ` ${slot}`)).join();
      const request = requests.get(key) ?? {
        refs: [...new Set(claims.flatMap(({ run, named }) => (named ? run.refs : slot)))],
        plans: [],
      };
      requests.set(key, request);
      const others = paintChannels(
        mask,
        compositor.claimsOn(id).map(({ channels }) => channels),
      );
      request.plans.push({ slot, mask: compositor.claimedMask(id), others });
      // A plan that is on its way lacks this change, and would take back its head start.
      animations.get(id)!.validFrom = this.kernel.connection.seq;
    }
    unplanned.clear();
    for (const { refs, plans } of requests.values())
      this.kernel.connection.commands.forecast(refs, plans);
  }

  private receive(plans: readonly KeyframePlan[]): void {
    const { compositor } = this;
    const now = this.kernel.clock.now();
    // Elements that move alike share their keys.
    const verdicts = new Map<Motion['keys'], [motion: Motion, agrees: boolean]>();
    const agreesOnce = (motion: Motion, plan: KeyframePlan): boolean => {
      const [other, verdict] = verdicts.get(plan.keys) ?? [];
      if (other?.keys === motion.keys && other.clock === motion.clock && other.unit === motion.unit)
        return verdict!;
      verdicts.set(plan.keys, [motion, agrees(motion, plan)]);
      return verdicts.get(plan.keys)![1];
    };
    for (const plan of plans) {
      const id = propertyId(plan.slot, Math.max(PROPERTY_MASKS.indexOf(plan.mask), 0));
      const animation = compositor.animations.get(id);
      if (!animation || plan.seq < animation.plannedSeq) continue;
      animation.plannedSeq = plan.seq;
      const { motion, mask, isPlaying, validFrom } = animation;
      if (plan.seq < validFrom) continue;
      compositor.noteRates(id, animation);
      if (plan.keys.length < 2) {
        // The motion is over, and a head start may have ended somewhere else.
        if (plan.keys.length) {
          animation.motion = plan;
          animation.mask = plan.mask & compositor.claimedMask(id);
        }
        animation.cancel();
        animation.mask = 0;
      } else if (!(motion && isPlaying && mask === plan.mask && agreesOnce(motion, plan))) {
        animation.show(plan, plan.mask & compositor.claimedMask(id));
        for (const { run } of compositor.claimsOn(id)) this.planned.add(run);
      }
      const until = plan.until ?? plan.clock + (plan.keys.at(-1)?.[0] ?? 0) * plan.unit;
      if (plan.after !== 'more') this.continued.delete(id);
      else this.continued.set(id, (Math.min(plan.clock, now) + until) / 2);
    }
    this.renew();
    this.awaitFrame();
  }

  /** Renews the plans that are to be continued and have been shown to half, and waits for the next to be. */
  private readonly renew = (): void => {
    const { animations, unplanned } = this.compositor;
    const { line } = this.kernel.clock;
    const now = performance.now();
    const dueTimes: [id: number, time: number][] = [];
    for (const [id, clock] of this.continued) {
      const animation = animations.get(id);
      if (!animation) this.continued.delete(id);
      else if (animation.plannedSeq >= animation.validFrom && line.scale)
        dueTimes.push([id, line.timeOf(clock)]);
    }
    const isDue = dueTimes.some(([, time]) => time <= now + 1);
    let next = Infinity;
    for (const [id, time] of dueTimes) {
      if (isDue && time < now + RENEWED_TOGETHER_MS) unplanned.add(id);
      else next = Math.min(next, time);
    }
    clearTimeout(this.renewal);
    this.renewal =
      next < Infinity
        ? setTimeout(this.renew, Math.min(next - now, HORIZON_SECONDS * 1000))
        : undefined;
    this.requestPlans();
  };

  /** An animation reaches the compositor only with the next frame that the page renders. */
  private awaitFrame(): void {
    const { kernel } = this;
    const { loading, animations } = this.compositor;
    this.compositor.hasNewMotion = false;
    const isPlanned = (run: Run, id: number): boolean =>
      (animations.get(id)?.plannedSeq ?? Infinity) >= run.firstSeq;
    const runs = [...loading].filter(([run, ids]) => ids.every((id) => isPlanned(run, id)));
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
