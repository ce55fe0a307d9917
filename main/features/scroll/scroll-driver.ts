import { resolveReady, setRoute, type Driver, type Kernel, type Run } from '../../kernel/seams.js';
import { computed } from '../dom/style.js';
import { routeAfterFrame } from '../common/native.js';
import { Cover } from './cover.js';
import { coverObstacle } from './coverable.js';
import { Playhead } from './playhead.js';
import { parseMark, resolve, spanOf, type Mark } from './range.js';
import { watch, type Watcher } from './watch.js';

/** A smoothed run closes its gap by a factor of e this many times in its `smooth` seconds. */
const DECAYS = 5;
/** It has caught up within this many pixels. A range is no shorter, so that one of no length is a switch. */
const NEAR = 0.05;

/** Takes one run to the time that its scroller is at, and keeps a cover on it where the browser can follow by itself. */
export class ScrollDriver implements Driver, Watcher {
  readonly obstacle = 'a scroll moves the element';
  private run!: Run;
  private playhead!: Playhead;
  private cover: Cover | undefined;
  private readonly marks: [start: Mark, end: Mark | undefined];
  private readonly isMirrored: boolean;
  private range = [0, NEAR];
  /** A scroll timeline has no effect while there is nothing to scroll. */
  private canScroll = false;
  /** The range that the cover was made for, and whether it was wanted. */
  private covered = '';
  private position = 0;
  /** The position that the run shows. It trails with `smooth`. */
  private shown = NaN;
  private frame = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly scroller: Element,
    private readonly isX: boolean,
    private readonly trigger: Element | undefined,
    [start, end]: unknown[],
    private readonly smooth: number,
  ) {
    const isMirrored = (this.isMirrored = isX && computed(scroller, 'direction') === 'rtl');
    this.marks = [
      parseMark('start', start, isMirrored),
      end === undefined ? end : parseMark('end', end, isMirrored),
    ];
  }

  drive(run: Run): void {
    const { kernel, scroller, trigger } = this;
    const reason = this.smooth ? '"smooth" needs every frame' : coverObstacle(kernel, run);
    this.run = run;
    this.playhead = new Playhead(kernel, run, () => this.cover?.forget());
    this.read(true);
    setRoute(kernel, run, reason ? { name: 'stream', reason } : { name: 'pending', loading: true });
    if (!reason) this.cover = new Cover(kernel, run, this.animate, this.noteShown);
    const isInside = trigger && scroller.contains(trigger);
    const unwatch = watch(isInside ? trigger : (scroller.lastElementChild ?? scroller), this);
    kernel.runs.whenEnded(run, () => {
      unwatch();
      cancelAnimationFrame(this.frame);
    });
    this.write();
  }

  private readonly animate = (element: Element, keyframes: () => Keyframe[]) => {
    if (!this.canScroll || this.run.isPausedByUser) return undefined;
    const timeline = new ScrollTimeline({ source: this.scroller, axis: this.isX ? 'x' : 'y' });
    const [rangeStart, rangeEnd] = this.range.map((offset) => `${offset}px`);
    return element.animate(keyframes(), { timeline, rangeStart, rangeEnd, fill: 'both' });
  };

  private readonly noteShown = (isWhole: boolean): void => {
    const { kernel, run } = this;
    const reason = this.cover?.obstacle ?? 'the page follows the scroll for now';
    if (isWhole && run.route.name !== 'compositor')
      routeAfterFrame(kernel, run, { name: 'compositor' });
    else if (!isWhole) setRoute(kernel, run, { name: 'stream', reason });
    resolveReady(kernel);
  };

  reconsider(): void {
    this.cover?.renew();
    // A pause lets the run's values stand, and a resume finds the scroll wherever it has got to.
    if (this.run && !this.run.isPausedByUser) this.follow();
  }

  read(isStale: boolean): void {
    const { scroller, isX, trigger, marks } = this;
    this.position = Math.abs(isX ? scroller.scrollLeft : scroller.scrollTop);
    if (!isStale) return;
    const view = isX ? scroller.clientWidth : scroller.clientHeight;
    const most = (isX ? scroller.scrollWidth : scroller.scrollHeight) - view;
    const isNamed = marks.some((mark) => mark?.onTrigger);
    const [edge, size] = isNamed ? spanOf(trigger!, scroller, isX) : [0, 0];
    const offsetAt = ({ onTrigger, onViewport }: Mark): number =>
      onTrigger
        ? (this.isMirrored ? view - edge - size : edge) +
          resolve(onTrigger, size) -
          resolve(onViewport, view)
        : resolve(onViewport, view);
    const start = offsetAt(marks[0]);
    const end = marks[1] ? offsetAt(marks[1]) + (marks[1].isRelative ? start : 0) : most;
    this.range = [start, Math.max(end, start + NEAR)];
    this.canScroll = most > 0;
  }

  write(): void {
    const { cover, range, canScroll, run } = this;
    if (run.isPausedByUser) return;
    this.follow();
    const covered = String([range.map((offset) => offset.toFixed(2)), canScroll]);
    if (covered !== this.covered) cover?.renew();
    else cover?.show();
    this.covered = covered;
  }

  private follow(): void {
    const { kernel, run, smooth, shown, position } = this;
    const isReduced = kernel.stores.objects.styled.reducesMotion(run.settings.reducedMotion);
    if (!smooth || isReduced || Number.isNaN(shown)) this.show(position);
    else if (!this.frame) this.catchUp(performance.now() - 1000 / 60);
  }

  private catchUp(since: number): void {
    this.frame = requestAnimationFrame((now) => {
      this.frame = 0;
      if (this.run.isPausedByUser) return;
      const [start, end] = this.range;
      const goal = Math.min(Math.max(this.position, start), end);
      const seconds = Math.max(now - since, 0) / 1000;
      const gap = (this.shown - goal) * Math.exp((-DECAYS * seconds) / this.smooth);
      if (Math.abs(gap) > NEAR) this.catchUp(now);
      this.show(this.frame ? goal + gap : goal);
    });
  }

  private show(position: number): void {
    const { run } = this;
    const [start, end] = this.range;
    this.shown = Math.min(Math.max(position, start), end);
    const time = ((this.shown - start) / (end - start)) * run.duration;
    this.playhead.moveTo(time, start, this.shown > start);
  }
}
