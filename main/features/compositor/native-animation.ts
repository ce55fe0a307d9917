import { channelName } from '../../../src/channels.js';
import { progress, type FittedKeyframe } from '../../../src/fit/key.js';
import { toleranceOf } from '../../../src/fit/plan.js';
import type { KeyframePlan } from '../../../src/protocol/messages.js';
import { channelsIn } from '../../kernel/seams.js';
import { inlineText, locate, propertyOf, textOf, writeText } from '../dom/property.js';
import { transformWriter } from '../dom/transform.js';
import { skipTransition } from '../dom/transitions.js';

/** The values that keys give at a time that is not before their first. */
function valuesAt(keys: readonly FittedKeyframe[], at: number): number[] {
  const next = keys.findIndex(([time]) => time > at);
  if (next < 1) return keys.at(next)![1];
  const [from, start, ease] = keys[next - 1];
  const [to, end] = keys[next];
  const t = (at - from) / (to - from);
  return start.map(
    (value, index) => value + (end[index] - value) * (ease ? progress(t, ...ease) : t),
  );
}

/**
 * One element's transform or opacity, and the one Web Animation that may be covering its inline
 * style. Under an animation, frames go on updating the property's numbers but write nothing.
 */
export class NativeAnimation {
  /** The channels that runs still claim. The animation says nothing of the others. */
  mask = 0;
  /** The command message that the latest plan answered. */
  answeredSeq = 0;
  /** The plan on screen. */
  plan: KeyframePlan | undefined;
  private animation: Animation | undefined;
  /** The engine's time at which the animation is frozen, or 0. */
  private frozenAt = 0;

  /** Plans asked for before message `validFrom` are void. `now` gives the engine's time on screen. */
  constructor(
    private readonly element: Element,
    private readonly name: string,
    public validFrom: number,
    private readonly now: () => number,
  ) {}

  /** `base`, with values from the plan on the channels that runs claim. */
  private merge(base: readonly number[], values: readonly number[], slack?: boolean): number[] {
    const numbers = [...base];
    channelsIn(this.plan!.mask).forEach((channel, at) => {
      const [, index] = locate(channelName(channel));
      // A channel that has come to rest has its exact value from a frame, which keys only come near.
      const near = slack && Math.abs(values[at] - base[index]) <= toleranceOf(channel);
      if (this.mask & (1 << channel) && !near) numbers[index] = values[at];
    });
    return numbers;
  }

  private readonly shown = (base: readonly number[]): number[] => {
    const { keys, time, unit, after } = this.plan!;
    const [last, end] = keys.at(-1)!;
    const at = Math.max((this.frozenAt || this.now()) - time, 0) / unit;
    const laps = after === 'loop' ? Math.floor(at / last) : 0;
    // A loop may gain whole turns on each lap.
    const values = valuesAt(keys, at - laps * last).map(
      (value, index) => value + laps * (end[index] - keys[0][1][index]),
    );
    return this.merge(base, values, true);
  };

  /** Puts a plan on screen, in place of any other. `start` is its time by `performance.now()`. */
  show(plan: KeyframePlan, start: number): void {
    const { element, name, animation } = this;
    const { keys, unit, after } = plan;
    const property = propertyOf(element, name, true);
    property.shown = this.shown;
    this.plan = plan;
    this.frozenAt = 0;
    const poses = keys.map(([, values]) => this.merge(property.numbers, values));
    const write = name === 'opacity' ? String : transformWriter(poses);
    const [last] = keys.at(-1)!;
    this.animation = element.animate(
      keys.map(([time, , ease], index) => ({
        offset: time / last,
        easing: ease ? `cubic-bezier(${1 / 3},${ease[0]},${2 / 3},${ease[1]})` : 'linear',
        [name]: write(poses[index]),
      })),
      { duration: last * unit, iterations: after === 'loop' ? Infinity : 1, fill: 'both' },
    );
    // The timeline of an element in a frame has that frame's origin.
    const { timeOrigin } = (element.ownerDocument.defaultView ?? globalThis).performance;
    this.animation.startTime = start + performance.timeOrigin - timeOrigin;
    animation?.cancel();
  }

  /**
   * Keeps the element where it is until the next plan. Cancelling would not do: frames lag behind the
   * compositor, and would take the element back a little.
   */
  freeze(): void {
    if (!this.animation || this.frozenAt) return;
    this.frozenAt = this.now();
    this.animation.playbackRate = 0;
    this.animation.currentTime = this.frozenAt - this.plan!.time;
  }

  /** Writes the values on screen inline. */
  commit(): void {
    const { element, name } = this;
    if (!this.plan) return;
    const property = propertyOf(element, name);
    let numbers = this.shown(property.numbers);
    if (inlineText(property) !== property.seen) {
      // The user has changed the style under the animation: their other channels stay.
      const ours = channelsIn(this.plan.mask).map((id) => locate(channelName(id))[1]);
      this.animation?.cancel();
      property.shown = undefined;
      numbers = propertyOf(element, name).numbers.map((theirs, index) =>
        ours.includes(index) ? numbers[index] : theirs,
      );
    }
    property.numbers = numbers;
    writeText(property, textOf(property));
    skipTransition(property);
  }

  /** Ends the animation, and leaves what it showed. The write comes first, or Firefox flashes. */
  cancel(): void {
    if (!this.plan) return;
    this.commit();
    propertyOf(this.element, this.name).shown = undefined;
    this.animation?.cancel();
    this.plan = this.animation = undefined;
  }
}
