import * as family from './families.js';

/**
 * The input and the result of `Curve.apply`. A fraction passed to a call that is not inlined would
 * be boxed.
 */
export const progress = /* @__PURE__ */ new Float64Array(1);

/**
 * The index of the stop that ends the segment in which `progress[0]` lies. The first `count` stops
 * must rise, and the result is kept within 1..count - 1.
 */
export function segmentEnd(stops: readonly number[], count: number): number {
  let low = 1;
  let high = count - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stops[middle] <= progress[0]) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** An easing, ready to evaluate. */
export class Curve {
  private readonly mirrored: boolean;
  private readonly family: number;
  private readonly shape: number;
  private readonly args: readonly number[];
  /** Whether its changes are jumps, which must not be interpolated. */
  readonly hasJumps: boolean;
  readonly isLinear: boolean;
  /** The whole power that it raises to, or 0 if it is of another family. */
  readonly power: number;
  /** With a `power`, the progress up to which it eases in. */
  readonly pivot: number;

  constructor(readonly params: readonly number[]) {
    this.mirrored = !!params[0];
    this.family = params[1] | 0;
    this.shape = params[2] | 0;
    this.args = params.slice(3);
    this.hasJumps = this.family === family.CSS_STEPS;
    this.isLinear = this.family === family.LINEAR;
    this.power = this.family > family.QUINT || this.mirrored ? 0 : this.family - family.QUAD + 2;
    this.pivot = this.shape === family.IN ? 1 : this.shape === family.OUT ? 0 : 0.5;
  }

  /** Eases `progress[0]`, which is within 0..1, in place. Named curves are exact at both ends. */
  apply(): void {
    if (this.isLinear) return;
    if (this.mirrored) progress[0] = 1 - progress[0];
    const t = progress[0];
    if (this.family === family.CSS_STEPS) this.steps();
    else if (this.family === family.POINTS) this.points();
    else if (t <= 0 || t >= 1) progress[0] = t <= 0 ? 0 : 1;
    else if (this.family === family.CSS_BEZIER) this.bezier();
    else if (this.shape === family.IN) this.easeIn();
    else if (this.shape === family.OUT && this.family === family.POWER)
      progress[0] = t ** (1 / this.args[0]);
    else if (this.shape === family.OUT) {
      progress[0] = 1 - t;
      this.easeIn();
      progress[0] = 1 - progress[0];
    } else {
      progress[0] = t < 0.5 ? 2 * t : 2 - 2 * t;
      this.easeIn();
      progress[0] = t < 0.5 ? progress[0] / 2 : 1 - progress[0] / 2;
    }
    if (this.mirrored) progress[0] = 1 - progress[0];
  }

  /** Eases `values` from `first` up to `end`, in place. Those outside 0..1 may become anything. */
  applyAll(values: Float64Array, first: number, end: number): void {
    const { shape, power, pivot } = this;
    if (!power) {
      for (let index = first; index < end; index++) {
        progress[0] = values[index];
        this.apply();
        values[index] = progress[0];
      }
      return;
    }
    // The whole powers are the commonest easings, and cost less here than a call of `apply` would.
    const scale = shape === family.IN_OUT ? 2 : 1;
    for (let index = first; index < end; index++) {
      const t = values[index];
      const u = t < pivot ? t : 1 - t;
      let raised = u * u * scale;
      if (power > 2) raised *= u * scale;
      if (power > 3) raised *= u * scale;
      if (power > 4) raised *= u * scale;
      values[index] = t < pivot ? raised : 1 - raised;
    }
  }

  private easeIn(): void {
    const t = progress[0];
    switch (this.family) {
      case family.QUAD:
        progress[0] = t * t;
        break;
      case family.CUBIC:
        progress[0] = t * t * t;
        break;
      case family.QUART:
        progress[0] = t * t * t * t;
        break;
      case family.QUINT:
        progress[0] = t * t * t * t * t;
        break;
      case family.SINE:
        progress[0] = 1 - Math.cos((t * Math.PI) / 2);
        break;
      case family.EXPO:
        progress[0] = Math.exp(10 * Math.LN2 * (t - 1));
        break;
      case family.CIRC:
        progress[0] = 1 - Math.sqrt(1 - t * t);
        break;
      case family.BACK: {
        const pull = this.args[0] * (this.shape === family.IN_OUT ? 1.525 : 1);
        progress[0] = t * t * ((pull + 1) * t - pull);
        break;
      }
      case family.ELASTIC:
        progress[0] =
          Math.exp(10 * Math.LN2 * (t - 1)) * Math.cos((2 * Math.PI * (t - 1)) / this.args[0]);
        break;
      case family.BOUNCE: {
        // Four parabolas, each a quarter as deep as the one before.
        const u = 2.75 * (1 - t);
        const middle = u < 1 ? 0 : u < 2 ? 1.5 : u < 2.5 ? 2.25 : 2.625;
        const depth = u < 1 ? 1 : u < 2 ? 0.25 : u < 2.5 ? 0.0625 : 0.015625;
        progress[0] = depth - (u - middle) * (u - middle);
        break;
      }
      default:
        progress[0] = t ** this.args[0];
    }
  }

  private steps(): void {
    const { args } = this;
    const jumps = args[0] + args[1] + args[2] - 1;
    progress[0] = Math.min(Math.floor(progress[0] * args[0] + 1e-9) + args[1], jumps) / jumps;
  }

  private points(): void {
    const { args } = this;
    const count = args.length >> 1;
    const end = segmentEnd(args, count);
    const width = args[end] - args[end - 1];
    const part = width ? (progress[0] - args[end - 1]) / width : 1;
    const eased = args[count + end - 1] * (1 - part) + args[count + end] * part;
    // A function such as 1 - cos(πt/2) ends a rounding error short of 1.
    progress[0] = Math.abs(eased - 1) < 1e-12 ? 1 : eased;
  }

  /** Solves for x by Newton's method, kept inside a shrinking bracket, since the slope may be 0. */
  private bezier(): void {
    const { args } = this;
    const x = progress[0];
    const c = 3 * args[0];
    const b = 3 * args[2] - 2 * c;
    const a = 1 - b - c;
    let low = 0;
    let high = 1;
    let u = x;
    for (let round = 0; round < 48; round++) {
      const miss = ((a * u + b) * u + c) * u - x;
      if (Math.abs(miss) < 1e-13) break;
      if (miss > 0) high = u;
      else low = u;
      u -= miss / ((3 * a * u + 2 * b) * u + c);
      if (!(u > low && u < high)) u = (low + high) / 2;
    }
    progress[0] = 3 * u * (1 - u) * ((1 - u) * args[1] + u * args[3]) + u * u * u;
  }
}

const common: Curve[] = [];
let latest: Curve;
let latestParams: readonly number[] = [];

/**
 * The curve for an easing's numbers. Lanes compare curves by identity, so equal ones are the same
 * object if they take no arguments, or if they are asked for one after the other.
 */
export function curveFor(params: readonly number[]): Curve {
  if (params.length > 3) {
    const { length } = latestParams;
    if (params.length !== length || params.some((param, index) => param !== latestParams[index]))
      latest = new Curve((latestParams = params));
    return latest;
  }
  return (common[params[1] * 6 + params[2] * 2 + params[0]] ??= new Curve(params));
}
