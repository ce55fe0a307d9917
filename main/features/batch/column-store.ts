import type { Translator } from '../../../src/actions/action.js';
import { SCALE_X, SCALE_Z, channelId, channelName } from '../../../src/channels.js';
import { refuse } from '../../../src/check.js';
import { framesToLapse } from '../../../src/protocol/frame.js';
import type { SharedParts } from '../../../src/protocol/messages.js';
import { VERSION } from '../../../src/version.js';
import type { SharedBatch } from '../../api/types.js';
import {
  FixedStore,
  dropTarget,
  endRun,
  numberTranslator,
  writtenChannels,
  type ChannelSet,
  type Kernel,
  type RunClaim,
} from '../../kernel/seams.js';
import { createRing, type BatchRing } from './batch-ring.js';
import type { BlendBinaries } from './blend.js';
import { Readers } from './readers.js';

/** A store with fewer values than this takes too little time to be worth asking a page for WebAssembly. */
const VALUES_WORTH_SIMD = 8192;

/** What batches and pools have in common on the page: one array for each channel, and readers on other threads. */
export abstract class ColumnStore extends FixedStore<RunClaim> {
  override readonly crowd: number;
  readonly readers: Readers;
  sharedRing: BatchRing | undefined;
  /** The WebAssembly modules, once they have been fetched. */
  binaries: BlendBinaries | undefined;
  /** By channel id. */
  readonly columns: Float32Array[] = [];
  /** What users call such a store. */
  protected abstract readonly noun: string;

  constructor(
    readonly kernel: Kernel,
    readonly size: number,
    readonly channelIds: readonly number[],
  ) {
    super(kernel.stores.byStage.length, kernel.connection);
    this.crowd = size;
    this.readers = new Readers(kernel, this.stage);
    for (const channel of channelIds) this.columns[channel] = new Float32Array(size);
    if (kernel.connection.sharesMemory) this.sharedRing = createRing(size, channelIds.length);
  }

  /** JavaScript gives the same values until the module is there, and if it never comes. */
  protected fetchSimd(): void {
    if (this.size * this.channelIds.length < VALUES_WORTH_SIMD) return;
    import('../../../src/simd/binary.js').then(
      ({ LOOPS, BLEND, BLEND_IN_PLACE }) => {
        this.binaries = { BLEND, BLEND_IN_PLACE };
        this.connection.commands.useSimd(LOOPS);
      },
      () => {},
    );
  }

  get ring(): SharedArrayBuffer | undefined {
    return this.sharedRing?.buffer;
  }

  columnsByName(
    map = (column: Float32Array): Float32Array => column,
  ): Record<string, Float32Array> {
    return Object.fromEntries(
      this.channelIds.map((channel) => [channelName(channel), map(this.columns[channel])]),
    );
  }

  refuseClosed(where: string, target: object): never {
    return refuse(where, 'target', `a ${this.noun} of this runtime that is not disposed`, target);
  }

  hasScaleZ(): boolean {
    return !!this.columns[SCALE_Z];
  }

  translatorFor(where: string): Translator {
    return numberTranslator(where, (name) => !!this.columns[channelId(where, name)]);
  }

  columnOf(where: string, channel: number): Float32Array {
    const remedy = `Name it when the ${this.noun} is made.`;
    return (
      this.columns[channel] ??
      refuse(where, channelName(channel), `a channel of the ${this.noun}`, undefined, remedy)
    );
  }

  /** The engine has the values, so this only checks. */
  readStart(where: string, _target: object, channels: ChannelSet): void {
    this.checkChannels(where, channels);
  }

  checkChannels(where: string, channels: ChannelSet): void {
    for (const channel of writtenChannels(channels))
      this.columnOf(where, channel === SCALE_Z && !this.hasScaleZ() ? SCALE_X : channel);
  }

  /** Gives a `scale` to each axis that the store has, unless it has a channel of that name. */
  spreadScale(values: unknown): unknown {
    const { scale, ...others } = (values ?? {}) as Record<string, unknown>;
    if (scale === undefined) return values;
    const axes = Object.keys(this.translatorFor('set').translate('scale', 1, 'set'));
    return { ...Object.fromEntries(axes.map((axis) => [axis, scale])), ...others };
  }

  share(): SharedBatch {
    const { kernel, connection, ring } = this;
    kernel.stores.storeOf('share', this.whole);
    const ways = this.readers.add(ring, this.size * this.channelIds.length);
    const values = this.columnsByName((column) => column.slice());
    const parts: SharedParts = {
      version: VERSION,
      count: this.size,
      channels: this.channelIds.map((id) => [channelName(id), id]),
      seq: connection.seq,
      values,
      tickMs: kernel.tickMs,
      framesToLapse: framesToLapse(1000 / kernel.tickRate),
      ring,
      memory: this.sharedRing?.memory,
      ...ways,
    };
    const transfer = [
      ...Object.values(values).map(({ buffer }) => buffer as ArrayBuffer),
      ...(ring ? [] : ([ways.port, ways.pagePort] as MessagePort[])),
    ];
    // Reactive libraries put no Proxy around a frozen object, and a Proxy could not be posted.
    return Object.freeze({ parts, transfer });
  }

  /** Gives the store to an engine that knows nothing of it. No run is left. */
  joinNewEngine(): void {
    this.readers.joinNewEngine();
    this.fetchSimd();
  }

  dispose(): void {
    const { kernel } = this;
    if (!kernel.stores.find(this.whole)) return;
    for (const run of kernel.runs.onWhole(this.whole)) endRun(kernel, run);
    for (const slot of this.slots) {
      for (const { run, named } of this.claimsOn(slot)) {
        if (named) endRun(kernel, run);
        else dropTarget(kernel, run, this.refOf(slot));
      }
    }
    kernel.stores.close(this);
    this.sharedRing = undefined;
    this.readers.close();
    this.connection.commands.closeStage(this.stage);
  }
}
