import type { Recipe } from '../../../src/actions/action.js';
import type { CustomSubject } from '../../../src/actions/custom.js';
import { amountAt, type Amount } from '../../../src/actions/per-row.js';
import { CommandWriter } from '../../../src/protocol/command-writer.js';
import * as code from '../../../src/protocol/commands.js';
import type { PlanTarget } from '../../../src/protocol/messages.js';
import { CUSTOM, hasSubject } from '../../../src/protocol/ops.js';

/** What the engine is told of a run when it starts, and when its clock is set. */
export interface RunHeader {
  readonly id: number;
  readonly rate: number;
  readonly paused: boolean;
  readonly duration: number;
}

/** A run's own targets, by index. */
export interface StartTargets {
  readonly refs: readonly number[];
  /** One for each target, or one for all. */
  readonly programs: readonly number[];
  readonly delays: ArrayLike<number> | undefined;
  readonly pausedRefs: ReadonlyMap<number, unknown> | undefined;
  /** Whether the elements among them have reduced motion. */
  readonly isReduced: boolean;
}

/** Gives the number that stands for a step's callback or target. It must write no command. */
export type SubjectNumbering = (step: Recipe) => number;

/**
 * One method for each command of `src/protocol/commands.ts`, which says what each does. A method is
 * given all its operands at once, so no other code can run while a command is half written.
 */
export class CommandEncoder {
  private readonly writer = new CommandWriter();
  private transfer: Transferable[] = [];

  get empty(): boolean {
    return this.writer.empty;
  }

  /** Hands over the commands written so far, and starts afresh. */
  take(): ReturnType<CommandWriter['take']> & { transfer: Transferable[] } {
    const { chunks, objects } = this.writer.take();
    const transfer = [...chunks.map(({ buffer }) => buffer), ...this.transfer];
    this.transfer = [];
    return { chunks, objects, transfer };
  }

  define(program: number, recipe: Recipe, numberOf: SubjectNumbering): void {
    this.writer.push(code.DEFINE, program);
    this.writeStep(recipe, numberOf);
  }

  // Every run with an action of its own comes through here, so the numbers are stored directly.
  private writeStep(recipe: Recipe, numberOf: SubjectNumbering): void {
    const { writer } = this;
    const { op, duration, channels, params, children } = recipe;
    writer.reserve(4 + channels.length + params.length);
    const { numbers } = writer;
    const head = writer.length;
    let at = head + 1;
    let perRowCount = typeof duration === 'number' ? 0 : 1;
    numbers[at++] = params.length;
    numbers[at++] = amountAt(duration, 0);
    if (hasSubject(op))
      numbers[at++] = op === CUSTOM ? this.attachCustom(recipe) : numberOf(recipe);
    for (let index = 0; index < channels.length; index++) numbers[at++] = channels[index];
    for (let index = 0; index < params.length; index++) {
      const param = params[index];
      if (typeof param !== 'number') perRowCount++;
      numbers[at++] = amountAt(param, 0);
    }
    numbers[head] =
      op +
      (perRowCount && code.HAS_BINDINGS) +
      channels.length * code.CHANNEL_UNIT +
      children.length * code.CHILD_UNIT;
    writer.length = at;
    if (perRowCount) {
      writer.push(perRowCount);
      [duration, ...params].forEach(
        (rows, index) => typeof rows === 'number' || writer.push(index - 1, writer.attach(rows)),
      );
    }
    for (let index = 0; index < children.length; index++) this.writeStep(children[index], numberOf);
  }

  private attachCustom({ subject }: Recipe): number {
    const { definition, params } = subject as CustomSubject;
    // The definition is not enumerable, so it reaches an inline engine but is not posted to a worker.
    return this.writer.attach(
      Object.defineProperty({ name: definition.name, params }, 'definition', { value: definition }),
    );
  }

  date(index: number): void {
    this.writer.push(code.DATE, index);
  }

  forget(program: number): void {
    this.writer.push(code.FORGET, program);
  }

  initNode(slot: number, nodeFlags: number): void {
    this.writer.push(code.INIT_NODE, slot, nodeFlags);
  }

  /** `values` begins with one number for each channel in `mask`, lowest first. */
  load(slot: number, mask: number, values: Float64Array): void {
    this.writer.push(code.LOAD, slot);
    this.writeValues(mask, values);
  }

  private writeValues(mask: number, values: Float64Array): void {
    const { writer } = this;
    writer.reserve(1 + values.length);
    const { numbers } = writer;
    let at = writer.length;
    numbers[at++] = mask;
    for (let left = mask, index = 0; left; left &= left - 1) numbers[at++] = values[index++];
    writer.length = at;
  }

  set(ref: number, channel: number, value: number): void {
    this.writer.push(code.SET, ref, channel, value);
  }

  private writeStart(
    command: number,
    run: RunHeader,
    takesOver: boolean,
    isReduced: boolean,
  ): void {
    const flags =
      (isReduced ? code.REDUCED : 0) |
      (run.paused ? code.PAUSED : 0) |
      (takesOver ? code.TAKEOVER : code.FRESH);
    this.writer.push(command, run.id, run.rate, flags, run.duration);
  }

  /** Starts the first of the `programs` on every row of a stage. */
  startRows(
    run: RunHeader,
    takesOver: boolean,
    stage: number,
    { programs, delays, pausedRefs, isReduced }: StartTargets,
  ): void {
    const { writer } = this;
    this.writeStart(code.START_ROWS, run, takesOver, isReduced);
    writer.push(stage, programs[0], writer.attach(delays), pausedRefs?.size ?? 0);
    pausedRefs?.forEach((_, ref) => writer.push(ref));
  }

  start(
    run: RunHeader,
    takesOver: boolean,
    { refs, programs, delays, pausedRefs, isReduced }: StartTargets,
  ): void {
    const { writer } = this;
    this.writeStart(code.START, run, takesOver, isReduced);
    writer.push(refs.length);
    for (let index = 0; index < refs.length; index++) {
      const ref = refs[index];
      const program = programs[Math.min(index, programs.length - 1)];
      writer.push(ref, program, delays ? delays[index] : 0, pausedRefs?.has(ref) ? 1 : 0);
    }
  }

  /** `values` begins with one number for each channel in `mask`, lowest first. */
  startOne(
    run: number,
    program: number,
    slot: number,
    nodeFlags: number,
    mask: number,
    values: Float64Array,
  ): void {
    this.writer.push(code.START_ONE, run, program, slot, nodeFlags);
    this.writeValues(mask, values);
  }

  /** Without a `time`, the run goes on from wherever it is at `date`. If `fresh`, its next tick takes no time. */
  setClock({ id, rate, paused }: RunHeader, time = NaN, fresh = false, date = NaN): void {
    const flags = (paused ? code.PAUSED : 0) | (fresh ? code.FRESH : 0);
    this.writer.push(code.SET_CLOCK, id, rate, flags, time);
    this.writer.push(date);
  }

  rewind(run: number, ref: number, time: number): void {
    this.writer.push(code.REWIND, run, ref, time);
  }

  reachEnd(run: number, ref: number): void {
    this.writer.push(code.REACH_END, run, ref);
  }

  seek(run: number, time: number, way: number): void {
    this.writer.push(code.SEEK, run, time, way);
  }

  finish(run: number): void {
    this.writer.push(code.FINISH, run);
  }

  /** Without a `time` to pause it at, the target is resumed. */
  pauseTarget(run: number, ref: number, time = NaN): void {
    this.writer.push(code.PAUSE_TARGET, run, ref, time);
  }

  dropTarget(run: number, ref: number): void {
    this.writer.push(code.DROP_TARGET, run, ref);
  }

  release(run: number): void {
    this.writer.push(code.RELEASE, run);
  }

  setTimeScale(scale: number): void {
    this.writer.push(code.TIME_SCALE, scale);
  }

  restartClock(): void {
    this.writer.push(code.RESTART_CLOCK);
  }

  bake(run: number): void {
    this.writer.push(code.BAKE, run);
  }

  openStage(stage: number, size: number, ring: SharedArrayBuffer | undefined): void {
    this.writer.push(code.OPEN_STAGE, stage, size, this.writer.attach(ring));
  }

  fill(stage: number, channel: number, values: Amount, onlyCrowd: boolean): void {
    this.writer.push(code.FILL, stage, channel, this.writer.attach(values), +onlyCrowd);
  }

  singleOut(ref: number, singled: boolean): void {
    this.writer.push(code.SINGLE_OUT, ref, +singled);
  }

  useSimd(binary: string): void {
    this.writer.push(code.USE_SIMD, this.writer.attach(binary));
  }

  shareStage(stage: number, way: MessagePort | SharedArrayBuffer): void {
    this.writer.push(code.SHARE_STAGE, stage, this.writer.attach(way));
    if ('postMessage' in way) this.transfer.push(way);
  }

  /** A command that only one kind of stage knows. Its `operands` may be followed by an action's `step`. */
  tellStage(
    stage: number,
    command: number,
    object: unknown,
    operands: readonly (number | ArrayLike<number>)[],
    step?: readonly [Recipe, SubjectNumbering],
  ): void {
    const { writer } = this;
    writer.push(code.TELL_STAGE, stage, command, object ? writer.attach(object) : -1);
    for (const operand of operands) {
      writer.push(typeof operand === 'number' ? operand : operand.length);
      if (typeof operand === 'number') continue;
      writer.reserve(operand.length);
      writer.numbers.set(operand, writer.length);
      writer.length += operand.length;
    }
    if (step) this.writeStep(...step);
  }

  closeStage(stage: number): void {
    this.writer.push(code.CLOSE_STAGE, stage);
  }

  reportTicks(on: boolean): void {
    this.writer.push(code.REPORT_TICKS, +on);
  }

  demand(level: number): void {
    this.writer.push(code.DEMAND, level);
  }

  keepClock(): void {
    this.writer.push(code.KEEP_CLOCK);
  }

  forecast(refs: readonly number[], plans: readonly PlanTarget[]): void {
    const { writer } = this;
    writer.push(code.FORECAST, refs.length);
    for (const ref of refs) writer.push(ref);
    writer.push(plans.length);
    for (const { slot, mask, others = [] } of plans) {
      writer.push(slot, mask, others.length);
      for (const [channel, tolerance] of others) writer.push(channel, tolerance);
    }
  }
}
