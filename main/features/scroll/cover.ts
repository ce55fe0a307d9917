import { OPACITY, channelName } from '../../../src/channels.js';
import type { BakedRun } from '../../../src/protocol/messages.js';
import { STYLED, isAlone, type ChannelSet, type Kernel, type Run } from '../../kernel/seams.js';
import { locate, propertyOf } from '../dom/properties.js';
import type { Property } from '../dom/property.js';
import { skipTransition } from '../dom/transitions.js';
import { perKernel } from '../common/inside.js';
import { keyframesOf } from '../common/native.js';

/** One property of one element, which the run moves. */
interface Layer {
  readonly property: Property;
  readonly curve: BakedRun['curves'][number];
  animation?: Animation | undefined;
}

/** Makes the animation for one property. It returns nothing while the run is not to be covered. */
export type Animate = (element: Element, keyframes: () => Keyframe[]) => Animation | undefined;

/** Under a cover, the run is still taken to the time on screen, so the property's own numbers are right. */
const asTheyAre = (numbers: readonly number[]): number[] => [...numbers];

/** The covers of one runtime, which must hear of all else that happens to their elements. */
const coversOf = /* @__PURE__ */ perKernel((kernel) => {
  const covers = {
    byRun: new Map<number, Cover>(),
    byElement: new WeakMap<object, Set<Cover>>(),
    changed: new Set<Cover>(),
  };
  const disturb = (target: object, channels: ChannelSet): void =>
    covers.byElement.get(target)?.forEach((cover) => cover.disturb(target, channels));
  kernel.observe({
    willChange: (_, target, channels) => disturb(target, channels),
    willSet: disturb,
    releasing: (store, slot, { channels }) =>
      store.whole || disturb(store.targetAt(slot), channels),
    ending: ({ id }) => covers.byRun.get(id)?.end(),
    received: ({ baked }) => baked?.forEach((each) => covers.byRun.get(each.run)?.receive(each)),
    changesDone() {
      for (const cover of covers.changed) cover.show();
      covers.changed.clear();
    },
  });
  return covers;
});

/**
 * Web Animations of a whole run's transforms and opacities, which the browser can move with no help from the page.
 * One animation hides all of its property, so it is lifted while another run or a `set` has a part in that.
 */
export class Cover {
  /** Why the run cannot be covered at all. */
  obstacle: string | undefined;
  private readonly layers = new Map<object, Layer[]>();
  /** The message that asked for the latest bake, or 0 if one has yet to be asked for. */
  private bakeSeq = 0;
  private isBaked = false;

  /** `onShown` hears whether all the layers are on screen. */
  constructor(
    private readonly kernel: Kernel,
    private readonly run: Run,
    private readonly animate: Animate,
    private readonly onShown?: (isWhole: boolean) => void,
  ) {
    coversOf(kernel).byRun.set(run.id, this);
    this.show();
  }

  get animations(): Animation[] {
    return [...this.layers.values()].flat().flatMap(({ animation }) => animation ?? []);
  }

  private get isAlone(): boolean {
    const { objects } = this.kernel.stores;
    return [...this.run.refs, ...(this.run.group?.namedRefs ?? [])].every(
      (slot) =>
        objects.kinds[slot] !== STYLED ||
        objects.claimsOf(slot, this.run).every((claim) => isAlone(objects, slot, claim)),
    );
  }

  receive({ seq, curves, isRough }: BakedRun): void {
    if (seq !== this.bakeSeq || this.isBaked) return;
    const { objects } = this.kernel.stores;
    const { byElement } = coversOf(this.kernel);
    this.isBaked = true;
    this.obstacle = isRough ? 'the run is too large to be baked' : undefined;
    for (const curve of isRough ? [] : curves) {
      const [slot, [channel]] = curve;
      if (objects.kinds[slot] !== STYLED || channel > OPACITY) continue;
      const element = objects.targetAt(slot);
      const property = propertyOf(element, locate(channelName(channel))![0], true);
      this.layers.set(element, [...(this.layers.get(element) ?? []), { property, curve }]);
      byElement.set(element, (byElement.get(element) ?? new Set<Cover>()).add(this));
    }
    this.show();
  }

  /** Another run or a `set` is about to change an element, or to leave it. */
  disturb(element: object, { mask }: ChannelSet): void {
    for (const layer of this.layers.get(element) ?? []) {
      const [, channels] = layer.curve;
      if (mask & (channels[0] < OPACITY ? (1 << OPACITY) - 1 : 1 << OPACITY)) this.lift(layer);
      // The keys hold what the run would do by itself, from the values that it found.
      if (channels.some((channel) => mask & (1 << channel))) this.forget();
    }
    this.showSoon();
  }

  /** Makes every animation again, when this task's changes are over. */
  renew(): void {
    for (const layers of this.layers.values()) layers.forEach((layer) => this.lift(layer));
    this.showSoon();
  }

  private showSoon(): void {
    coversOf(this.kernel).changed.add(this);
    this.kernel.connection.queueFlush();
  }

  /** Drops the bake, and asks for another. */
  forget(): void {
    this.renew();
    for (const element of this.layers.keys())
      coversOf(this.kernel).byElement.get(element)!.delete(this);
    this.layers.clear();
    this.bakeSeq = 0;
    this.isBaked = false;
  }

  end(): void {
    const { byRun, changed } = coversOf(this.kernel);
    this.forget();
    byRun.delete(this.run.id);
    changed.delete(this);
  }

  /** Covers what it can. Call it too when the user may have changed an inline style. */
  show(): void {
    const { connection } = this.kernel;
    if (!this.bakeSeq && this.isAlone) {
      connection.commands.bake(this.run.id);
      this.bakeSeq = connection.seq;
    }
    let isWhole = this.layers.size > 0;
    for (const [element, layers] of this.layers) {
      for (const layer of layers) {
        const { property } = layer;
        if (layer.animation && property.inline !== property.seen) this.lift(layer);
        if (!layer.animation && property.runs.size === 1 && !property.shown) {
          layer.animation = this.animate(element as Element, () => this.keyframesOf(layer));
          if (layer.animation) property.shown = asTheyAre;
        }
        isWhole &&= !!layer.animation;
      }
    }
    if (this.isBaked || !this.bakeSeq) this.onShown?.(isWhole);
  }

  private keyframesOf({ property, curve: [, channels, keys] }: Layer): Keyframe[] {
    const texts = property.keyframesOf(
      keys.map(([, values]) => merge(property.numbers, channels, values)),
    );
    return keyframesOf(keys, (_, index) => ({ [property.name]: texts[index] }));
  }

  private lift(layer: Layer): void {
    const { property, animation, curve } = layer;
    if (!animation) return;
    const { numbers } = property;
    const ours = curve[1].map((channel) => numbers[placeOf(channel)]);
    animation.cancel();
    layer.animation = property.shown = undefined;
    // If the user has changed the style under the animation, their other channels stay.
    property.numbers = merge(property.refresh(true).numbers, curve[1], ours);
    property.write();
    skipTransition(property);
  }
}

const placeOf = (channel: number): number => locate(channelName(channel))![1];

function merge(numbers: readonly number[], channels: number[], values: number[]): number[] {
  const merged = [...numbers];
  channels.forEach((channel, at) => (merged[placeOf(channel)] = values[at]));
  return merged;
}
