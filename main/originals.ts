import { SCALE_Z, channelName } from '../src/channels.js';
import { BatchHandle, Row } from './batch/handles.js';
import type { Core } from './core.js';
import { elementAdapter } from './dom/adapter.js';
import { channelsOf, type Footprint } from './runs/survey.js';

interface Original {
  readonly values: Map<number, number | Float32Array>;
  /** For an element: what puts its inline styles back, oldest first. */
  readonly restorers: (() => void)[];
}

/** What a scope's targets held before the scope first changed them. It keeps none of them alive. */
export class Originals {
  private readonly byTarget = new WeakMap<object, Original>();
  private targets: WeakRef<object>[] = [];
  private pruneAt = 64;

  constructor(private readonly core: Core) {}

  remember(target: object, footprint: Footprint): void {
    let original = this.byTarget.get(target);
    const channels = channelsOf(footprint).filter((channel) => !original?.values.has(channel));
    if (!channels.length) return;
    if (!original) {
      this.byTarget.set(target, (original = { values: new Map(), restorers: [] }));
      if (this.targets.push(new WeakRef(target)) > this.pruneAt) {
        this.targets = this.targets.filter((known) => known.deref());
        this.pruneAt = 2 * this.targets.length + 64;
      }
    }
    const slots = this.core.storeOf('run', target);
    for (const channel of channels) {
      if (channel === SCALE_Z && !slots.hasScaleZ(target)) continue;
      original.values.set(
        channel,
        target instanceof BatchHandle
          ? target.values[channelName(channel)].slice()
          : slots.read('run', target, channel),
      );
    }
    if (elementAdapter.matches(target))
      original.restorers.push(
        elementAdapter.remember(target as Element, channels.map(channelName)),
      );
  }

  /** Newest first, so that where a batch and one of its rows were both changed, the oldest value wins. */
  restore(): void {
    const { core } = this;
    for (const known of this.targets.reverse()) {
      const target = known.deref();
      const original = target && this.byTarget.get(target);
      if (!original) continue;
      const batch = target instanceof Row ? target.batch : target;
      if (batch instanceof BatchHandle && !batch.slotsIn(core)) continue;
      if (target instanceof BatchHandle) target.slotsIn(core)?.fill(original.values);
      else core.set(target, original.values as Map<number, number>);
      for (const restore of original.restorers.reverse()) restore();
    }
  }
}
