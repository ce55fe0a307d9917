import type { Translator } from '../../../src/actions/action.js';
import {
  FIRST_OTHER,
  SCALE_X,
  SCALE_Z,
  Z,
  channelName,
  clampOutput,
} from '../../../src/channels.js';
import { refuse, refuseLimit } from '../../../src/check.js';
import type { SharedParts } from '../../../src/protocol/messages.js';
import { addRingReader, allocateRing } from '../../../src/protocol/ring-layout.js';
import { VERSION } from '../../../src/version.js';
import type { SharedBatch } from '../../api/types.js';
import {
  FixedStore,
  channelSetOf,
  dropTarget,
  endRun,
  invalidate,
  numberTranslator,
  writtenChannels,
  type ChannelSet,
  type ChannelValues,
  type FrameWriter,
  type Kernel,
  type RunClaim,
  type WriteGate,
} from '../../kernel/seams.js';
import { checkColumns, type Columns } from './columns.js';
import { BatchHandle, RowHandle } from './handles.js';
import type { RowWriter } from './row-writer.js';

/** The engine writes one frame while readers are spread over the others. */
const RING_FRAMES = 4;
/** This is room for a frame's header, and for the heads of the lanes' sections. */
const SPARE_WORDS = 528;

/**
 * Readers on other threads may never look at their messages, so a batch's ring cannot be replaced. It has
 * room for each row to be sent both by lanes and by cells. Pages that are never written cost no memory.
 */
function createRing(size: number, channels: readonly number[]): SharedArrayBuffer {
  // A uniform scale moves scaleZ in the engine even where the batch has no column for it.
  const scaleZWords = channels.includes(SCALE_X) ? 3.5 : 0;
  const rowWords = channels.reduce(
    (words, channel) => words + (channel < FIRST_OTHER ? 3.5 : 5),
    2 + scaleZWords,
  );
  return allocateRing(RING_FRAMES, Math.ceil(SPARE_WORDS + size * rowWords));
}

/** The page's side of one batch: a row's slot is its index, and its values are in one array for each channel. */
export class BatchStore extends FixedStore<RunClaim> {
  readonly whole: BatchHandle;
  readonly rows = new Map<number, RowHandle>();
  ring: SharedArrayBuffer | undefined;
  /** By channel id. */
  private readonly columns: Float32Array[] = [];
  private readonly channelIds: number[];

  /** `rowWriterClass` is loaded beside the worker, and so can be asked for once the screen is there. */
  constructor(
    private readonly kernel: Kernel,
    private readonly rowWriterClass: () => typeof RowWriter,
    readonly size: number,
    initial: Columns,
    shared: boolean,
  ) {
    super(kernel.stores.byStage.length, kernel.connection);
    this.channelIds = [...initial.keys()];
    for (const channel of this.channelIds) this.columns[channel] = new Float32Array(size);
    if (shared) this.ring = createRing(size, this.channelIds);
    this.whole = new BatchHandle(this, Object.freeze(this.columnsByName((column) => column)));
    kernel.stores.add(this);
    this.connection.commands.openStage(this.stage, size, this.ring);
    this.fill(initial);
  }

  private columnsByName(map: (column: Float32Array) => Float32Array): Record<string, Float32Array> {
    return Object.fromEntries(
      this.channelIds.map((channel) => [channelName(channel), map(this.columns[channel])]),
    );
  }

  find(target: object): number | undefined {
    return target instanceof RowHandle ? target.index : undefined;
  }

  targetAt(slot: number): object {
    return this.whole.at(slot);
  }

  knownTargetAt(slot: number): object | undefined {
    return this.rows.get(slot);
  }

  refuseClosed(where: string, target: object): never {
    return refuse(where, 'target', 'a batch of this runtime that is not disposed', target);
  }

  refuseWhole(where: string): never {
    return refuse(where, 'target', 'one row, not a whole batch', this.whole, 'Use batch.at().');
  }

  hasScaleZ(): boolean {
    return !!this.columns[SCALE_Z];
  }

  translatorFor(where: string): Translator {
    return numberTranslator(where, !this.columns[Z]);
  }

  private columnOf(where: string, channel: number): Float32Array {
    const remedy = 'Name it when the batch is made.';
    return (
      this.columns[channel] ??
      refuse(where, channelName(channel), 'a channel of the batch', undefined, remedy)
    );
  }

  read(where: string, target: object, channel: number): number {
    return this.columnOf(where, channel)[
      this.find(target) ?? refuse(where, 'target', 'a row', target, 'Use batch.at().')
    ];
  }

  /** The engine has the values, so this only checks. */
  readStart(where: string, _target: object, channels: ChannelSet): void {
    for (const channel of writtenChannels(channels))
      this.columnOf(where, channel === SCALE_Z && !this.hasScaleZ() ? SCALE_X : channel);
  }

  createWriter(gate: WriteGate): FrameWriter {
    return new (this.rowWriterClass())(this, gate, this.columns);
  }

  writeSlot(slot: number, values: ChannelValues): void {
    for (const [channel, value] of values)
      if (this.columns[channel]) this.columns[channel][slot] = clampOutput(channel, value);
    this.wrote = true;
  }

  prepareSet(values: unknown): { channels: ChannelSet; apply(): void } {
    this.kernel.stores.storeOf('set', this.whole);
    const columns = checkColumns('set', values, this.size, (id) => this.columnOf('set', id));
    return { channels: channelSetOf(columns.keys()), apply: () => this.fill(columns) };
  }

  saveAll(channels: readonly number[]): () => void {
    const saved = new Map(channels.map((channel) => [channel, this.columns[channel].slice()]));
    return () => this.fill(saved);
  }

  private fill(columns: Columns): void {
    const channels = channelSetOf(columns.keys());
    for (let slot = 0; slot < this.claims.length; slot++)
      invalidate(this.kernel, this, slot, channels);
    for (const [channel, values] of columns) {
      const column = this.columns[channel];
      if (typeof values === 'number') column.fill(clampOutput(channel, values));
      else
        for (let row = 0; row < this.size; row++) column[row] = clampOutput(channel, values[row]);
      this.connection.commands.fill(this.stage, channel, values);
    }
    this.wrote = true;
  }

  share(): SharedBatch {
    const { kernel, connection, ring } = this;
    kernel.stores.storeOf('share', this.whole);
    const reader = ring ? addRingReader(ring) : 0;
    if (reader < 0) refuseLimit('share', 'batchReaders');
    const ports = ring ? undefined : new MessageChannel();
    connection.commands.shareStage(this.stage, ports?.port1);
    const values = this.columnsByName((column) => column.slice());
    const parts: SharedParts = {
      version: VERSION,
      count: this.size,
      channels: this.channelIds.map((id) => [channelName(id), id]),
      seq: connection.seq,
      values,
      tickMs: kernel.tickMs,
      ring,
      reader,
      port: ports?.port2,
    };
    const transfer = [
      ...Object.values(values).map(({ buffer }) => buffer as ArrayBuffer),
      ...(ports ? [ports.port2] : []),
    ];
    // Reactive libraries put no Proxy around a frozen object, and a Proxy could not be posted.
    return Object.freeze({ parts, transfer });
  }

  dispose(): void {
    const { kernel } = this;
    if (!kernel.stores.find(this.whole)) return;
    for (const run of kernel.runs.byId) if (run?.group?.whole === this.whole) endRun(kernel, run);
    for (let slot = 0; slot < this.claims.length; slot++) {
      for (const { run, named } of this.claimsOn(slot)) {
        if (named) endRun(kernel, run);
        else dropTarget(kernel, run, this.refOf(slot));
      }
    }
    kernel.stores.close(this);
    this.ring = undefined;
    this.connection.commands.closeStage(this.stage);
  }
}
