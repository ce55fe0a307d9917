import { changeSettings, driveTo, type Driver, type Kernel, type Run } from '../../kernel/seams.js';
import { Cover } from './cover.js';
import { coverObstacle } from './coverable.js';
import type { Sight } from './sight.js';
import { pageOf, watch, type Watcher } from './watch.js';

/** A native trigger is set up within this many viewports, since each animation costs the browser a layer. */
const REACH = 4;

/** Holds one run until an element is in view. Meanwhile, the browser has a copy of it to start by itself. */
export class Reveal implements Driver, Watcher {
  private run!: Run;
  private sight: Sight = { distance: Infinity };
  private isInView = false;
  /** The page's offset when `sight` was found. */
  private offset = 0;
  private cover: Cover | undefined;
  private armedAt = NaN;
  private release!: () => void;

  constructor(
    private readonly kernel: Kernel,
    private readonly element: Element,
    private readonly look: () => Sight,
    private readonly once: boolean,
  ) {}

  hold(run: Run): void {
    const unwatch = watch(this.element, this);
    // An ancestor's transform or a change of `display` can bring it into view with no scroll.
    const arrivals = new IntersectionObserver(
      () => {
        this.read(true);
        this.write();
      },
      { threshold: [0, 0.25, 0.5, 0.75, 1] },
    );
    arrivals.observe(this.element);
    this.run = run;
    this.release = () => {
      unwatch();
      arrivals.disconnect();
      this.disarm();
    };
    this.kernel.runs.whenEnded(run, this.release);
  }

  reconsider(): void {
    if (this.run?.isPausedByUser) this.disarm();
  }

  read(isStale: boolean): void {
    const { scrollTop } = pageOf(this.element);
    const { range, distance } = this.sight;
    // While only the page's scroll keeps it out, that tells whether it is worth a look.
    const isFar = range && Math.abs(scrollTop - this.offset) < distance - 1;
    if (isFar && !isStale) return;
    this.sight = this.look();
    this.offset = scrollTop;
  }

  write(): void {
    const { kernel, run, once } = this;
    const played = Math.max(
      0,
      ...(this.cover?.animations ?? []).map((each) => Number(each.currentTime)),
    );
    const isInView = this.sight.distance <= 0 || played > 0;
    const speed = Math.abs(run.settings.speed);
    if (isInView && !this.isInView) {
      // The run goes on from where the browser has got to with its copy.
      if (played) driveTo(kernel, run, Math.min(played / 1000, run.duration));
      if (once) this.release();
      else this.disarm();
      changeSettings(kernel, run, { driver: undefined, speed });
    } else if (!isInView && this.isInView) {
      changeSettings(kernel, run, run.duration < Infinity ? { speed: -speed } : { driver: this });
    } else if (!isInView) {
      if (run.controls.phase === 'resting') changeSettings(kernel, run, { driver: this, speed });
      if (run.settings.driver) this.arm();
    }
    this.isInView = isInView;
  }

  private arm(): void {
    const { kernel, run, element } = this;
    // The DOM's types lack this class. The build keeps the names in a type that is written out in a cast.
    const { TimelineTrigger } = globalThis as {
      TimelineTrigger?: new (ranges: object[]) => {
        addAnimation(animation: Animation, onEnter: string, onExit: string): void;
        removeAnimation(animation: Animation): void;
      };
    };
    const { range: [start, end] = [NaN, NaN], distance } = this.sight;
    if (Math.abs(start - this.armedAt) < 1) return;
    this.disarm();
    const source = pageOf(element);
    const isReduced = kernel.stores.objects.styled.reducesMotion(run.settings.reducedMotion);
    const rate = run.rate * kernel.rootScope.timeScale;
    const isWanted = start < end && distance < REACH * source.clientHeight && rate > 0;
    if (
      !TimelineTrigger ||
      !isWanted ||
      isReduced ||
      run.isPausedByUser ||
      coverObstacle(kernel, run)
    )
      return;
    const timeline = new ScrollTimeline({ source });
    const trigger = new TimelineTrigger([
      { timeline, activationRangeStart: `${start}px`, activationRangeEnd: `${end}px` },
    ]);
    this.armedAt = start;
    this.cover = new Cover(kernel, run, (target, keyframes) => {
      const animation = target.animate(keyframes(), {
        duration: run.duration * 1000,
        fill: 'both',
      });
      animation.playbackRate = rate;
      animation.pause();
      trigger.addAnimation(animation, 'play-forwards', 'none');
      // A trigger would play an animation again that has been cancelled.
      const cancel = animation.cancel.bind(animation);
      animation.cancel = () => (trigger.removeAnimation(animation), cancel());
      return animation;
    });
  }

  private disarm(): void {
    this.cover?.end();
    this.cover = undefined;
    this.armedAt = NaN;
  }
}
