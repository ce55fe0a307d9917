import { channelName } from '../../../src/channels.js';
import { cssEasing, valuesAt } from '../../../src/fit/key.js';
import type { Motion } from '../../../src/protocol/messages.js';
import type { Kernel } from '../../kernel/seams.js';
import { locate, propertyOf } from '../dom/properties.js';
import { keyframeKey } from '../dom/style.js';
import { skipTransition } from '../dom/transitions.js';
import { bitOf, channelsOf, nativeTolerance } from './native-properties.js';

/** The values of a motion's channels at a clock, lowest channel first. */
export function motionAt({ keys, clock, unit, after }: Motion, at: number): number[] {
  const [last, end] = keys[keys.length - 1];
  const time = Math.max(at - clock, 0) / unit;
  const laps = after === 'loop' ? Math.floor(time / last) : 0;
  // A loop may gain whole turns on each lap.
  return valuesAt(keys, time - laps * last).map(
    (value, index) => value + laps * (end[index] - keys[0][1][index]),
  );
}

/** A channel's place in its property's numbers. */
const placeOf = (channel: number): number => locate(channelName(channel))![1];

/** A velocity is measured over this part of a tick. */
const MOMENT = 1e-3;

/**
 * One property of one element, and the one Web Animation that may be covering its inline
 * style. Under an animation, frames go on updating the property's numbers but write nothing.
 */
export class NativeAnimation {
  /** The latest motion that was shown. It outlives its animation for the channels of `mask`. */
  motion: Motion | undefined;
  /** The channels on which `motion` still holds. The animation says nothing of the others. */
  mask = 0;
  /** The rate that each run had when `motion` was made, by which a change of speed is measured. */
  readonly rates = new WeakMap<object, number>();
  /** The command message that the latest plan answered, or whose head start needed none. */
  plannedSeq = 0;
  private animation: Animation | undefined;
  /** The animation's ms in one unit of the keys' times. */
  private unitMs = 0;

  /** Plans asked for before message `validFrom` are void. */
  constructor(
    private readonly kernel: Kernel,
    private readonly element: Element,
    private readonly key: string,
    public validFrom: number,
  ) {}

  get isPlaying(): boolean {
    return !!this.animation;
  }

  /** Returns what puts the values of a key on top of `base`, on the channels of `mask`. */
  private merger(
    base: readonly number[],
    slack?: boolean,
  ): (values: readonly number[]) => number[] {
    const channels = channelsOf(this.motion!);
    const [places, bits] = [channels.map(placeOf), channels.map(bitOf)];
    return (values) => {
      const numbers = [...base];
      channels.forEach((channel, at) => {
        const place = places[at];
        const near = slack && Math.abs(values[at] - base[place]) <= nativeTolerance(channel);
        if (this.mask & bits[at] && !near) numbers[place] = values[at];
      });
      return numbers;
    };
  }

  // Keys only come near the exact values, which a callback finds in the frame that has just been written.
  private readonly shown = (base: readonly number[]): number[] =>
    this.merger(base, this.kernel.screen?.showing)(motionAt(this.motion!, this.kernel.clock.now()));

  /** The units a second by which the animation is moving a channel, if it is the one that shows it. */
  velocityOf(channel: number): number | undefined {
    const { motion, kernel } = this;
    if (!motion || !this.animation || !(this.mask & bitOf(channel))) return undefined;
    const index = channelsOf(motion).indexOf(channel);
    const [here, next] = [0, MOMENT].map(
      (ahead) => motionAt(motion, kernel.clock.now() + ahead)[index],
    );
    return ((next - here) / MOMENT) * kernel.tickRate * kernel.clock.line.scale || 0;
  }

  /** Puts a motion on screen, in place of any other. */
  show(motion: Motion, mask: number): void {
    const { element, key, animation } = this;
    const { keys, unit, after } = motion;
    const { tickMs, scale } = this.kernel.clock.line;
    const property = propertyOf(element, key, true);
    property.shown = this.shown;
    this.motion = motion;
    this.mask = mask;
    this.unitMs = (unit * tickMs) / (scale || 1);
    const merge = this.merger(property.numbers);
    const texts = property.keyframesOf(keys.map(([, values]) => merge(values)));
    const name = keyframeKey(property.name);
    const [last] = keys[keys.length - 1];
    this.animation = element.animate(
      keys.map(([time, , ease], index) => {
        const keyframe: Keyframe = { offset: time / last };
        if (ease) keyframe.easing = cssEasing(ease);
        keyframe[name] = texts[index];
        return keyframe;
      }),
      { duration: last * this.unitMs, iterations: after === 'loop' ? Infinity : 1, fill: 'both' },
    );
    this.align();
    animation?.cancel();
  }

  /** Times the animation by the clock. Call it when the clock or the motion's timing has changed. */
  align(): void {
    const { animation, motion, unitMs } = this;
    if (!animation || !motion) return;
    const { line, now } = this.kernel.clock;
    const rate = (unitMs * line.scale) / (motion.unit * line.tickMs);
    const playbackRate = Math.abs(rate - 1) < 1e-9 ? 1 : rate;
    if (playbackRate !== animation.playbackRate) animation.playbackRate = playbackRate;
    if (!rate)
      return void (animation.currentTime = ((now() - motion.clock) / motion.unit) * unitMs);
    // A frame's timeline has an origin of its own. After a sleep, `timeOrigin` no longer tells where that is.
    const own = this.element.ownerDocument.defaultView?.performance ?? performance;
    const ahead = own === performance ? 0 : own.now() - performance.now();
    animation.startTime = line.timeOf(motion.clock) + ahead;
  }

  /** Writes the values on screen inline. With `isLast`, the animation is about to end. */
  commit(isLast = false): void {
    const { element, key, animation } = this;
    if (!animation) return;
    const property = propertyOf(element, key);
    let numbers = this.shown(property.numbers);
    if (property.inline !== property.seen) {
      // The user has changed the style under the animation: their other channels stay.
      const ours = channelsOf(this.motion!).map(placeOf);
      animation.cancel();
      this.animation = property.shown = undefined;
      numbers = property
        .refresh()
        .numbers.map((theirs, index) => (ours.includes(index) ? numbers[index] : theirs));
    }
    property.write(numbers);
    // While the animation goes on, `numbers` keeps the engine's exact values, which no later frame repeats.
    if (isLast || !this.animation) property.numbers = numbers;
    skipTransition(property);
  }

  /** Ends the animation, and leaves what it showed. The write comes first, or Firefox flashes. */
  cancel(): void {
    this.commit(true);
    if (!this.animation) return;
    propertyOf(this.element, this.key).shown = undefined;
    this.animation.cancel();
    this.animation = undefined;
  }
}
