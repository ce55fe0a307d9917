import type { Translator } from '../../../src/actions/action.js';
import { amountAt, type Amount } from '../../../src/actions/per-row.js';
import {
  BLINKING,
  FIRST_OTHER,
  OPACITY,
  SCALE_X,
  SCALE_Z,
  VISIBLE,
  channelId,
  channelName,
  clampOutput,
  visibleAtRest,
} from '../../../src/channels.js';
import { refuse } from '../../../src/check.js';
import type { SharedParts } from '../../../src/protocol/messages.js';
import { framesToLapse } from '../../../src/protocol/frame.js';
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
  type WholeRun,
  type WriteGate,
} from '../../kernel/seams.js';
import { createRing, type BatchRing } from './batch-ring.js';
import type { BlendBinaries } from './blend.js';
import { checkColumns, hasColour, type Columns } from './columns.js';
import { Crowd } from './crowd.js';
import { BatchHandle, RowHandle } from './handles.js';
import { Readers } from './readers.js';
import type { RowWriter } from './row-writer.js';

/** A batch with fewer values than this takes too little time to be worth asking a page for WebAssembly. */
const VALUES_WORTH_SIMD = 8192;

/** The page's side of one batch: its values are in one array for each channel. A row's own slot is its index. */
export class BatchStore extends FixedStore<RunClaim> {
  readonly whole: BatchHandle;
  readonly rows = new Map<number, RowHandle>();
  override readonly crowd: number;
  readonly singles: Crowd;
  readonly readers: Readers;
  sharedRing: BatchRing | undefined;
  /** The WebAssembly modules, once they have been fetched. */
  binaries: BlendBinaries | undefined;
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
    this.crowd = size;
    this.readers = new Readers(kernel, this.stage);
    this.singles = new Crowd(this, kernel, this.rows);
    this.channelIds = [...initial.keys()];
    for (const channel of this.channelIds) this.columns[channel] = new Float32Array(size);
    if (shared) this.sharedRing = createRing(size, initial.size);
    this.whole = new BatchHandle(this, Object.freeze(this.columnsByName((column) => column)));
    kernel.stores.add(this);
    this.connection.commands.openStage(this.stage, size, this.ring);
    this.setAll(initial);
    // JavaScript gives the same values until the module is there, and if it never comes.
    this.fetchSimd().catch(() => {});
  }

  /** Gives the batch to an engine that knows nothing of it, with the values that the page shows. No run is left. */
  joinNewEngine(): void {
    const { stage, singles } = this;
    const { commands } = this.connection;
    commands.openStage(stage, this.size, this.ring);
    for (const id of this.channelIds) commands.fill(stage, id, this.columns[id].slice(), false);
    for (const slot of singles.slots)
      if (slot !== this.crowd) commands.singleOut(this.refOf(slot), true);
    this.readers.joinNewEngine();
    this.fetchSimd().catch(() => {});
  }

  private async fetchSimd(): Promise<void> {
    if (this.size * this.channelIds.length < VALUES_WORTH_SIMD) return;
    const { LOOPS, BLEND, BLEND_IN_PLACE } = await import('../../../src/simd/binary.js');
    this.binaries = { BLEND, BLEND_IN_PLACE };
    this.connection.commands.useSimd(LOOPS);
  }

  get ring(): SharedArrayBuffer | undefined {
    return this.sharedRing?.buffer;
  }

  override get slots(): number[] {
    return this.singles.slots;
  }

  cover(run: WholeRun): boolean {
    return this.singles.cover(run);
  }

  /** Gives a row the crowd's claims, with no change to what may be written to it. */
  copyCrowdTo(row: number): void {
    const pile = this.pileOn(this.crowd);
    if (pile) this.setClaims(row, [...pile.all]);
    else this.claims[row] = this.claims[this.crowd];
    this.gate?.leaveCrowd(row);
    if (pile) this.gate?.update(row);
  }

  private columnsByName(map: (column: Float32Array) => Float32Array): Record<string, Float32Array> {
    return Object.fromEntries(
      this.channelIds.map((channel) => [channelName(channel), map(this.columns[channel])]),
    );
  }

  /** Whoever asks for a row's slot is going to treat it apart from the others, so it gets one of its own. */
  find(target: object): number | undefined {
    return target instanceof RowHandle ? this.singles.singleOut(target.index) : undefined;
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
    return numberTranslator(where, (name) => !!this.columns[channelId(where, name)]);
  }

  private columnOf(where: string, channel: number): Float32Array {
    const remedy = 'Name it when the batch is made.';
    return (
      this.columns[channel] ??
      refuse(where, channelName(channel), 'a channel of the batch', undefined, remedy)
    );
  }

  read(where: string, target: object, channel: number): number {
    const column = this.columnOf(where, channel);
    if (target instanceof RowHandle) return column[target.index];
    return refuse(where, 'target', 'a row', target, 'Use batch.at().');
  }

  /** The engine has the values, so this only checks. */
  readStart(where: string, _target: object, channels: ChannelSet): void {
    for (const channel of writtenChannels(channels))
      this.columnOf(where, channel === SCALE_Z && !this.hasScaleZ() ? SCALE_X : channel);
  }

  createWriter(gate: WriteGate): FrameWriter {
    return new (this.rowWriterClass())(this, gate, this.columns, this.singles);
  }

  writeSlot(slot: number, values: ChannelValues): void {
    for (const [channel, value] of values)
      if (this.columns[channel])
        this.columns[channel][slot] = clampOutput(channel, value, hasColour(this.columns));
    this.wrote = true;
  }

  prepareSet(values: unknown): { channels: ChannelSet; apply(): void } {
    this.kernel.stores.storeOf('set', this.whole);
    const columns = checkColumns('set', this.spreadScale(values), this.size, (id) =>
      this.columnOf('set', id),
    );
    return { channels: channelSetOf(columns.keys()), apply: () => this.setAll(columns) };
  }

  /** Gives a `scale` to each axis that the batch has, unless it has a channel of that name. */
  private spreadScale(values: unknown): unknown {
    const { scale, ...others } = (values ?? {}) as Record<string, unknown>;
    if (scale === undefined) return values;
    const axes = Object.keys(this.translatorFor('set').translate('scale', 1, 'set'));
    return { ...Object.fromEntries(axes.map((axis) => [axis, scale])), ...others };
  }

  saveAll(channels: readonly number[]): () => void {
    const saved = new Map(channels.map((channel) => [channel, this.columns[channel].slice()]));
    return () => this.setAll(saved);
  }

  setAll(columns: Columns): void {
    const channels = channelSetOf(columns.keys());
    for (const slot of this.slots) invalidate(this.kernel, this, slot, channels);
    for (const [channel, values] of columns) {
      // A uniform scale includes scaleZ, which the batch may lack.
      if (!this.columns[channel]) continue;
      this.showAll(channel, values, 1);
      this.connection.commands.fill(this.stage, channel, values, false);
    }
    if (!columns.has(VISIBLE)) return;
    this.blinking.clear();
    this.singles.visible?.fill(0);
  }

  /** Gives the crowd's rows that are shown in a blink their own visibility back. */
  endCrowdBlink(): void {
    const { singles } = this;
    const { visible } = singles;
    const column = this.columns[VISIBLE];
    if (!visible?.some((value) => value >= BLINKING)) return;
    invalidate(this.kernel, this, this.crowd, channelSetOf([VISIBLE]));
    for (let row = 0; row < this.size; row++)
      if (visible[row] >= BLINKING && singles.has(row)) column[row] = visibleAtRest(visible[row]);
    visible.fill(0);
    this.wrote = true;
    this.connection.commands.fill(this.stage, VISIBLE, column.slice(), true);
  }

  showAll(channel: number, values: Amount, where: Amount): void {
    const column = this.columns[channel];
    if (!column || !where) return;
    this.wrote = true;
    const isColoured = hasColour(this.columns);
    const isClamped = channel >= OPACITY && channel < FIRST_OTHER;
    if (typeof where === 'number' && typeof values === 'number')
      column.fill(clampOutput(channel, values, isColoured));
    else if (typeof where === 'number' && typeof values !== 'number' && !isClamped)
      column.set(values);
    else {
      for (let row = 0; row < this.size; row++)
        if (amountAt(where, row))
          column[row] = clampOutput(channel, amountAt(values, row), isColoured);
    }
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
