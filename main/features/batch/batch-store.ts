import { settlerFor, type Amount } from '../../../src/actions/per-row.js';
import { BLINKING, VISIBLE, clampOutput, visibleAtRest } from '../../../src/channels.js';
import { refuse } from '../../../src/check.js';
import {
  channelSetOf,
  invalidate,
  type ChannelSet,
  type ChannelValues,
  type FrameWriter,
  type Kernel,
  type WholeRun,
  type WriteGate,
} from '../../kernel/seams.js';
import { ColumnStore } from './column-store.js';
import { checkColumns, fillColumn, hasColour, type Columns } from './columns.js';
import { Crowd } from './crowd.js';
import { BatchHandle, RowHandle } from './handles.js';
import type { RowWriter } from './row-writer.js';

/** The page's side of one batch: its values are in one array for each channel. A row's own slot is its index. */
export class BatchStore extends ColumnStore {
  readonly whole: BatchHandle;
  readonly rows = new Map<number, RowHandle>();
  readonly singles: Crowd;
  protected readonly noun = 'batch';

  /** `rowWriterClass` is loaded beside the worker, and so can be asked for once the screen is there. */
  constructor(
    kernel: Kernel,
    private readonly rowWriterClass: () => typeof RowWriter,
    size: number,
    initial: Columns,
  ) {
    super(kernel, size, [...initial.keys()]);
    this.singles = new Crowd(this, kernel, this.rows);
    this.whole = new BatchHandle(this, Object.freeze(this.columnsByName()));
    kernel.stores.add(this);
    this.connection.commands.openStage(this.stage, size, this.ring);
    this.setAll(initial);
    this.fetchSimd();
  }

  /** The new engine gets the values that the page shows. */
  override joinNewEngine(): void {
    const { stage, singles } = this;
    const { commands } = this.connection;
    commands.openStage(stage, this.size, this.ring);
    for (const id of this.channelIds) commands.fill(stage, id, this.columns[id].slice(), false);
    for (const slot of singles.slots)
      if (slot !== this.crowd) commands.singleOut(this.refOf(slot), true);
    super.joinNewEngine();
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

  refuseWhole(where: string): never {
    return refuse(where, 'target', 'one row, not a whole batch', this.whole, 'Use batch.at().');
  }

  read(where: string, target: object, channel: number): number {
    const column = this.columnOf(where, channel);
    if (target instanceof RowHandle) return column[target.index];
    return refuse(where, 'target', 'a row', target, 'Use batch.at().');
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
    const settle = settlerFor(this.kernel.stores, this.size);
    const columns = checkColumns('set', this.spreadScale(values), this.size, settle, (id) =>
      this.columnOf('set', id),
    );
    return { channels: channelSetOf(columns.keys()), apply: () => this.setAll(columns) };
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
    if (!this.columns[channel] || !where) return;
    this.wrote = true;
    fillColumn(this.columns, channel, values, where);
  }
}
