import { fitCurve } from '../../../src/sketch/fit-curve.js';
import {
  apply,
  armsOf,
  parentOf,
  partsOf,
  unapply,
  type Spaces,
  type Vector,
} from '../dom/geometry.js';
import { keyframesOf } from '../common/native.js';
import type { Origin } from './changes.js';
import { NO_OFFSET, plus, type Place } from './place.js';
import type { Timing } from './timing.js';

/** Keyframes keep within this many pixels, and within this part of a scale. */
const PIXELS = 0.2;
const SCALE = 0.002;
/** A spring that overshoots does not turn an element inside out. */
const LEAST_SCALE = 0.02;
const MEDIA = 'img, video, canvas, svg, picture, iframe';

const isTurned = ({ rotate, transform }: CSSStyleDeclaration): boolean => {
  const { b, c } = new DOMMatrix(transform);
  return rotate !== 'none' || !!(b || c);
};

/** Whether an element's content can be scaled back. Text and inline boxes take no transform. */
function canScale(element: Element): boolean {
  if (
    element.shadowRoot ||
    element.matches('input, textarea, select') ||
    isTurned(getComputedStyle(element))
  )
    return false;
  return [...element.childNodes].every((node) => {
    if (node.nodeType !== 1) return node.nodeType !== 3 || !node.nodeValue!.trim();
    const { display, rotate } = getComputedStyle(node as Element);
    return (
      rotate === 'none' &&
      (!/^(inline|contents)$/.test(display) || (node as Element).matches(MEDIA))
    );
  });
}

/**
 * One element's way from where it was shown to its new place. The way is worked out on screen, and then turned
 * into `translate` and `scale`, which leaves `transform` to other runs. Those undo what its ancestors' do.
 */
export class Mover {
  readonly animations: Animation[] = [];
  /** How far it starts from its place. */
  start = NO_OFFSET;
  /** The velocity that it has beyond that of its timing. */
  private extra = NO_OFFSET;
  delay = 0;
  /** Whether a change of size is shown by scaling. Otherwise it is laid out at each size. */
  scales = false;
  /** How far the sizes at the start, its own and others', take it from its place in the layout. */
  shift = NO_OFFSET;
  /** The nearest ancestor that has a mover. */
  outer: Mover | undefined;
  private readonly frame: DOMMatrix;

  constructor(
    readonly element: Element,
    readonly place: Place,
    private readonly size: Vector,
    readonly timing: Timing,
    readonly isTracked: boolean,
    spaces: Spaces,
  ) {
    this.frame = spaces.inside(parentOf(element));
  }

  get isResized(): boolean {
    return [2, 3].some((at) => Math.abs(this.start[at]) > 0.5 || Math.abs(this.extra[at]) > 1);
  }

  /** Call it once `outer` has been set, and has been aimed. */
  aim(origin: Origin | undefined): void {
    const { element, outer, place } = this;
    if (!origin) {
      // What is new keeps its place from the corner of what it is in.
      const [x, y] = outer ? outer.cornerOf(outer.start, 0) : [0, 0];
      this.start = [x, y, 0, 0];
      return;
    }
    this.start = plus(origin.place, place, -1);
    let { velocity } = origin;
    const isMedia = element.matches(MEDIA);
    const keepsShape =
      Math.abs(origin.place[2] / place[2] / (origin.place[3] / place[3]) - 1) < 0.01;
    if (!this.isTracked && !(isMedia && keepsShape)) {
      // A child has its new size from the start, and its text begins where it was.
      const anchor = { center: 0.5, right: 1, end: 1 }[getComputedStyle(element).textAlign] ?? 0;
      this.start = [...this.cornerOf(this.start, anchor), 0, 0];
      velocity = [velocity[0], velocity[1], 0, 0];
    }
    if (origin.velocity.some(Boolean)) this.extra = plus(velocity, this.start, -this.timing.slope);
    this.scales =
      this.isResized &&
      (isMedia ? keepsShape && !isTurned(getComputedStyle(element)) : canScale(element));
  }

  /** How far an offset takes a point on the top edge, `anchor` of the way along. */
  private cornerOf([x, y, width, height]: Place, anchor: number): Vector {
    const { a, b, c, d } = this.frame;
    const [across, down] = [
      ((anchor - 0.5) * width) / Math.hypot(a, b),
      (-0.5 * height) / Math.hypot(c, d),
    ];
    const [right, lower] = apply(this.frame, [across || 0, down || 0]);
    return [x + right, y + lower];
  }

  readonly offsetAt = (time: number): Place => {
    const { timing, start, extra, delay } = this;
    const [left, drift] = [
      timing.left(time - delay),
      extra === NO_OFFSET ? 0 : timing.drift(time - delay),
    ];
    return start.map((offset, at) => offset * left + extra[at] * drift);
  };

  private ratiosOf(offset: Place): number[] {
    return [2, 3].map((at) =>
      this.place[at] ? Math.max(1 + offset[at] / this.place[at], LEAST_SCALE) : 1,
    );
  }

  /** Where its centre is to be shown, where the layout has it, and its scale on screen. */
  private poseAt(time: number): [shown: Place, laidOut: Place, scale: number[]] {
    const offset = this.offsetAt(time);
    const laidOut = plus(this.place, this.shift, this.timing.left(time - this.delay));
    return [plus(this.place, offset), laidOut, this.scales ? this.ratiosOf(offset) : [1, 1]];
  }

  get end(): number {
    return Math.max(this.delay + this.timing.duration, this.outer?.end ?? 0);
  }

  private play(
    valuesAt: (time: number) => number[],
    tolerances: number[],
    styleAt: (values: number[]) => Keyframe,
  ): void {
    const { end } = this;
    // The fitter counts in sixtieths of a second.
    const keys = fitCurve((ticks) => valuesAt(ticks / 60), tolerances, end * 60, 2);
    this.animations.push(
      this.element.animate(keyframesOf(keys, styleAt), { duration: end * 1000, fill: 'backwards' }),
    );
  }

  /** Reads what it needs, and returns what lays the element out at each size. Its margins keep the room that it takes. */
  planSize(): () => void {
    const { marginLeft, marginRight, marginBottom } = getComputedStyle(this.element);
    const { size } = this;
    return () =>
      this.play(
        (time) => this.ratiosOf(this.offsetAt(time)).map((ratio, at) => ratio * size[at]),
        [PIXELS, PIXELS],
        ([width, height]) => ({
          boxSizing: 'border-box',
          minWidth: `${width}px`,
          maxWidth: `${width}px`,
          minHeight: `${height}px`,
          maxHeight: `${height}px`,
          marginLeft,
          marginRight: `calc(${marginRight} + ${size[0] - width}px)`,
          marginBottom: `calc(${marginBottom} + ${size[1] - height}px)`,
        }),
      );
  }

  /** Reads what it needs, and returns what starts the element's move. */
  planMove(): () => void {
    const { element, outer, frame, size } = this;
    const { translate, scale, borderRadius } = getComputedStyle(element);
    const [ownX = '0px', ownY = '0px', ownZ = ''] = partsOf(translate);
    const [scaleX = 1, scaleY = scaleX] = partsOf(scale).map(Number);
    const isScaled = this.scales || !!outer?.scales;
    const arm = isScaled ? armsOf(element)[1] : [0, 0];

    const valuesAt = (time: number): number[] => {
      const [shown, laidOut, wanted] = this.poseAt(time);
      const [outerShown, outerLaidOut, given] = outer?.poseAt(time) ?? [
        NO_OFFSET,
        NO_OFFSET,
        [1, 1],
      ];
      let way = plus(shown, outerShown, -1);
      if (outer?.scales) {
        const [x, y] = unapply(outer.frame, [way[0], way[1]]);
        way = apply(outer.frame, [x / given[0], y / given[1]]);
      }
      const [x, y] = unapply(
        frame,
        [0, 1].map((at) => way[at] + outerLaidOut[at] - laidOut[at]) as [number, number],
      );
      const [across, down] = [wanted[0] / given[0], wanted[1] / given[1]];
      // A scale about the transform origin moves the centre.
      return [x - (across - 1) * scaleX * arm[0], y - (down - 1) * scaleY * arm[1], across, down];
    };

    const [, , ...scales] = valuesAt(0);
    const zoom =
      Math.max(1, Math.hypot(frame.a, frame.b)) * Math.max(1, ...(outer?.poseAt(0)[2] ?? []));
    const tolerances = [
      PIXELS / zoom,
      PIXELS / zoom,
      ...scales.map((first, at) => Math.min(SCALE * Math.min(first, 1), PIXELS / zoom / size[at])),
    ];
    return () => {
      this.play(valuesAt, tolerances, ([x, y, across, down]) => ({
        translate: `calc(${ownX} + ${x}px) calc(${ownY} + ${y}px) ${ownZ}`,
        ...(isScaled && { scale: `${scaleX * across} ${scaleY * down}` }),
      }));
      const radius = Math.min(+borderRadius.replace(/px$/, ''), size[0] / 2, size[1] / 2);
      // The corners have an effect of their own, since the compositor would leave the whole of a shared one alone.
      if (this.scales && radius) {
        const radiiAt = (time: number): number[] =>
          this.poseAt(time)[2].map((ratio) => radius / ratio);
        this.play(radiiAt, [0.5, 0.5], ([x, y]) => ({ borderRadius: `${x}px / ${y}px` }));
      }
    };
  }
}
