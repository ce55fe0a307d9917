import type { Translator } from '../../src/actions/action.js';
import { checkRows } from '../../src/actions/per-row.js';
import {
  FIRST_OTHER,
  SCALE_X,
  SCALE_Z,
  Z,
  channelId,
  channelName,
  clampOutput,
} from '../../src/channels.js';
import { checkCount, checkNumber, checkObject, refuse, refuseLimit } from '../../src/check.js';
import { LIMITS } from '../../src/limits.js';
import { CLOSE_STAGE, FILL, OPEN_STAGE, SHARE_STAGE } from '../../src/protocol/commands.js';
import { HEADER_WORDS, type Frame } from '../../src/protocol/frame.js';
import { Ring } from '../../src/protocol/ring.js';
import { VERSION } from '../../src/version.js';
import type { Core } from '../core.js';
import { writeRows, type RowGate } from '../frames/write-rows.js';
import { channelsOf, footprintOf, type Footprint } from '../runs/survey.js';
import { Slots, numberFitter } from '../targets/slots.js';
import { BatchHandle, Row } from './handles.js';
import type { SharedBatch, SharedParts } from './shared.js';

type Columns = Map<number, number | Float32Array>;

/** One for the engine to write while readers are spread over the others. */
const RING_FRAMES = 4;
/** Room for the heads of the lanes' sections. */
const SPARE_WORDS = 512;

/** A batch's stage: every row has its slot for good, and the engine holds the values. */
export class BatchSlots extends Slots implements RowGate {
  readonly handle: BatchHandle;
  /** By channel id. */
  private readonly columns: Float32Array[] = [];
  private readonly channels: number[];
  /** Channels that are known to be writable on every row. */
  private writableEverywhere = 0;
  private unsurveyed = false;

  constructor(
    private readonly core: Core,
    readonly size: number,
    initial: unknown,
    shared: boolean,
  ) {
    // Stages are never used again: frames of a disposed batch may still be on their way.
    super(core.stages.length, core.newReader(core.stages.length), core.outbox);
    const count = size;
    if (checkCount('batch', 'count', count, 1) > LIMITS.batchRows)
      refuseLimit('batch', 'batchRows');
    const given = this.checkColumns('batch', initial);
    this.channels = [...given.keys()];
    for (const channel of this.channels) this.columns[channel] = new Float32Array(count);
    // Readers on other threads may never look at their messages, so the ring cannot be replaced. It
    // has room for a row to be sent both by lanes and by cells; pages never written cost no memory.
    // A uniform scale moves scaleZ in the engine even where the batch has no column for it.
    const scaleZWords = given.has(SCALE_X) ? 3.5 : 0;
    const rowWords = this.channels.reduce(
      (words, channel) => words + (channel < FIRST_OTHER ? 3.5 : 5),
      2 + scaleZWords,
    );
    if (shared)
      this.reader.ring = Ring.create(
        RING_FRAMES,
        Math.ceil(HEADER_WORDS + SPARE_WORDS + count * rowWords),
      );
    this.reserve(count);
    this.handle = new BatchHandle(this, count, Object.freeze(this.named((column) => column)));
    core.stages.push(this);
    const out = core.outbox.commands;
    out.push(OPEN_STAGE, this.stage, count, out.attach(this.reader.ring?.buffer));
    this.fill(given);
  }

  private named(map: (column: Float32Array) => Float32Array): Record<string, Float32Array> {
    return Object.fromEntries(
      this.channels.map((channel) => [channelName(channel), map(this.columns[channel])]),
    );
  }

  targetAt(slot: number): object {
    return this.handle.at(slot);
  }

  find(target: object): number | undefined {
    return target instanceof Row ? target.index : undefined;
  }

  acquire(target: object): number {
    return (target as Row).index;
  }

  hasScaleZ(): boolean {
    return !!this.columns[SCALE_Z];
  }

  translatorOf(where: string): Translator {
    return numberFitter(where, !this.columns[Z]);
  }

  private column(where: string, channel: number): Float32Array {
    return (
      this.columns[channel] ??
      refuse(
        where,
        channelName(channel),
        'a channel of the batch',
        undefined,
        'Name it when the batch is made.',
      )
    );
  }

  read(where: string, target: object, channel: number): number {
    return this.column(where, channel)[
      this.find(target) ?? refuse(where, 'target', 'a row', target, 'Use batch.at().')
    ];
  }

  check(where: string, _target: object, footprint: Footprint): void {
    for (const channel of channelsOf(footprint))
      this.column(where, channel === SCALE_Z && !this.columns[channel] ? SCALE_X : channel);
  }

  writableOnAll(first: number, end: number, mask: number): number {
    const { writable } = this;
    if (mask & ~this.writableEverywhere)
      for (let slot = first; mask && slot < end; slot++) mask &= writable[slot];
    return mask;
  }

  protected write(frame: Frame, rest: number): boolean {
    // It is worked out on the first frame that follows one with changes, so not while they keep coming.
    if (this.regated) this.writableEverywhere = 0;
    else if (this.unsurveyed) this.writableEverywhere = this.writableOnAll(0, this.size, -1);
    this.unsurveyed = this.regated;
    this.regated = false;
    return writeRows(frame, rest, this.columns, this);
  }

  writeNow(target: object, values: ReadonlyMap<number, number>): void {
    for (const [channel, value] of values)
      if (this.columns[channel])
        this.columns[channel][this.acquire(target)] = clampOutput(channel, value);
    this.wrote = true;
  }

  /** Copies what a user gave, by channel id. */
  checkColumns(where: string, values: unknown): Columns {
    const columns: Columns = new Map();
    for (const [name, value] of Object.entries(checkObject(where, 'values', values))) {
      const channel = channelId(where, name);
      if (this.handle)
        this.core.storeOf(where, this.handle).read(where, new Row(this.handle, 0), channel);
      if (typeof value !== 'object')
        columns.set(channel, checkNumber(where, name, typeof value === 'boolean' ? +value : value));
      else if (ArrayBuffer.isView(value) && (value as Float32Array).length === this.size)
        columns.set(channel, checkRows(where, name, new Float32Array(value as Float32Array)));
      else
        refuse(
          where,
          name,
          `a number or a Float32Array of ${this.size}`,
          (value as Float32Array | null)?.length ?? value,
        );
    }
    return columns.size
      ? columns
      : refuse(where, 'values', 'an object with at least one channel', values);
  }

  /** `set` for every row. */
  fill(columns: Columns): void {
    const footprint = footprintOf(columns.keys());
    for (let slot = 0; slot < this.claims.length; slot++) this.core.disturb(this, slot, footprint);
    const out = this.outbox.commands;
    for (const [channel, values] of columns) {
      const column = this.columns[channel];
      if (typeof values === 'number') column.fill(clampOutput(channel, values));
      else
        for (let row = 0; row < this.size; row++) column[row] = clampOutput(channel, values[row]);
      out.push(FILL, this.stage, channel, out.attach(values));
    }
    this.wrote = true;
  }

  share(): SharedBatch {
    this.core.storeOf('share', this.handle);
    const { ring } = this.reader;
    const reader = ring?.addReader() ?? 0;
    if (reader < 0) refuseLimit('share', 'batchReaders');
    const ports = ring ? undefined : new MessageChannel();
    const out = this.outbox.commands;
    out.push(SHARE_STAGE, this.stage, out.attach(ports?.port1));
    if (ports) this.outbox.transfer.push(ports.port1);
    const values = this.named((column) => column.slice());
    const parts: SharedParts = {
      version: VERSION,
      count: this.size,
      channels: this.channels.map((id) => [channelName(id), id]),
      seq: this.outbox.seq,
      values,
      tickMs: this.core.tickMs,
      ring: ring?.buffer,
      reader,
      port: ports?.port2,
    };
    const transfer = [
      ...Object.values(values).map(({ buffer }) => buffer as ArrayBuffer),
      ...(ports ? [ports.port2] : []),
    ];
    return { parts, transfer };
  }

  dispose(): void {
    const { core } = this;
    if (!this.handle.slotsIn(core)) return;
    for (const run of core.runs.byId) if (run?.extras?.batch === this.handle) run.stop();
    for (let slot = 0; slot < this.claims.length; slot++) {
      for (const { run, program } of this.claimsOn(slot)) {
        if (program < 0) run.stop();
        else run.drop(this.refOf(slot));
      }
    }
    core.stages[this.stage] = this.reader.ring = undefined;
    this.outbox.commands.push(CLOSE_STAGE, this.stage);
  }
}
