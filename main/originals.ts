import { SCALE_Z, channelName } from '../src/channels.js';
import { BatchHandle, Row } from './batch/handles.js';
import type { Core } from './core.js';
import { elementAdapter } from './dom/adapter.js';
import { channelsOf, type Footprint } from './runs/survey.js';

/** Some channels of a target, as they were before a change. */
interface Original {
  readonly values: Map<number, number | Float32Array>;
  /** For an element: puts its inline styles back. */
  restoreStyle?: () => void;
}

/** What a scope's targets held before the scope first changed them. It keeps none of them alive. */
export class Originals {
  /** Oldest first. */
  private readonly byTarget = new WeakMap<object, Original[]>();
  /** The target of each original, oldest first. */
  private targets: WeakRef<object>[] = [];
  private pruneAt = 64;

  constructor(
    private readonly core: Core,
    readonly era: number,
  ) {}

  remember(target: object, footprint: Footprint): void {
    const earlier = this.byTarget.get(target) ?? [];
    const slots = this.core.storeOf('run', target);
    const channels = channelsOf(footprint).filter(
      (channel) =>
        !earlier.some(({ values }) => values.has(channel)) &&
        (channel !== SCALE_Z || slots.hasScaleZ(target)),
    );
    if (!channels.length) return;
    const original: Original = { values: new Map() };
    this.byTarget.set(target, [...earlier, original]);
    if (this.targets.push(new WeakRef(target)) > this.pruneAt) {
      this.targets = this.targets.filter((known) => known.deref());
      this.pruneAt = 2 * this.targets.length + 64;
    }

    for (const channel of channels) {
      original.values.set(
        channel,
        target instanceof BatchHandle
          ? target.values[channelName(channel)].slice()
          : slots.read('run', target, channel),
      );
    }
    if (elementAdapter.matches(target))
      original.restoreStyle = elementAdapter.remember(target as Element, channels.map(channelName));
  }

  /** Newest first, so that where a batch and one of its rows were both changed, the oldest value wins. */
  restore(): void {
    const { core } = this;
    for (const known of this.targets.reverse()) {
      const target = known.deref();
      const original = target && this.byTarget.get(target)?.pop();
      if (!original) continue;
      const batch = target instanceof Row ? target.batch : target;
      if (batch instanceof BatchHandle && !batch.slotsIn(core)) continue;
      if (target instanceof BatchHandle) target.slotsIn(core)?.fill(original.values);
      else core.set(target, original.values as Map<number, number>);
      original.restoreStyle?.();
    }
  }
}
