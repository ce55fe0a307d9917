import type { AnyDefinition } from '../actions/custom.js';
import { longest, type RowValues } from '../actions/per-row.js';
import {
  CHANNEL_UNIT,
  CHILD_UNIT,
  HAS_BINDINGS,
  OWN_TARGET,
  type CommandReader,
} from '../protocol/commands.js';
import { CALLED, REMOVED } from '../protocol/events.js';
import type { SentCustom } from '../protocol/messages.js';
import * as op from '../protocol/ops.js';
import { chooseReplay } from './replay/choose-replay.js';
import type { Replay } from './replay/replay.js';
import { Custom } from './steps/custom.js';
import { Blink, Frames, Switch } from './steps/discrete.js';
import { Drift } from './steps/drift.js';
import { Emit } from './steps/emit.js';
import { Chase, LaggingFollow } from './steps/pursuit.js';
import { Wobble } from './steps/wobble.js';
import { Ease } from './steps/ease.js';
import { By, From, Multiply, To, TurnTo, Tween } from './steps/linear.js';
import { Mix, MixFrom } from './steps/mix.js';
import { Bezier, Jump, Spline, Spring, Table } from './steps/nonlinear.js';
import { Repeat } from './steps/repeat.js';
import { ReverseTime } from './steps/reverse-time.js';
import { Sequence } from './steps/sequence.js';
import { Delay, Signal, Timer } from './steps/signals.js';
import { Follow, LookAt, Orbit, Pose } from './steps/spatial.js';
import { FEWEST_WIDE, Spawn } from './steps/spawn.js';
import { Speed } from './steps/speed.js';
import { Glide } from './steps/glide.js';
import { usesOf, type CellUse, type Step, type StepParts } from './steps/step.js';
import { Targeted } from './steps/targeted.js';
import { WideSpawn } from './steps/wide-spawn.js';
import { Yoyo } from './steps/yoyo.js';

/** What decoding needs from the engine. */
export interface ProgramContext {
  readonly definitions: ReadonlyMap<string, AnyDefinition>;
  isElement(ref: number): boolean;
}

/** In place of a parameter's index in a binding. */
export const DURATION = -1;

/** A parameter or a duration that differs by row. */
export interface Binding {
  readonly step: Step;
  readonly index: number;
  rows: RowValues;
}

/** Stands for every empty list, so it must never be added to. */
const NOTHING: never[] = [];
/** How many steps may be added to a program to write out the laps of its repeats. */
const MOST_UNROLLED = 4096;
/** A `follow` with more parameters has a lag and a dead zone. */
const PLAIN_FOLLOW_PARAMS = 6;

/** A list to fill in. It has no spare room, which would add up over many small actions. */
function listOf<T>(length: number): T[] {
  return length ? Array<T>(length) : NOTHING;
}

/** The steps that own their channels. */
const TO_STEPS: Readonly<Record<number, new (parts: StepParts, isTo: boolean) => Step>> = {
  [op.TO]: To,
  [op.TURN_TO]: TurnTo,
  [op.FROM]: From,
  [op.TWEEN]: Tween,
  [op.TABLE]: Table,
  [op.SPRING]: Spring,
  [op.GLIDE]: Glide,
  [op.POSE]: Pose,
  [op.ORBIT]: Orbit,
  [op.BLINK]: Blink,
  [op.FRAMES]: Frames,
  [op.MIX]: Mix,
  [op.MIX_FROM]: MixFrom,
};

const OTHER_STEPS: Readonly<Record<number, new (parts: StepParts, isTo: boolean) => Step>> = {
  [op.BY]: By,
  [op.MULTIPLY]: Multiply,
  [op.JUMP]: Jump,
  [op.BEZIER]: Bezier,
  [op.SPLINE]: Spline,
  [op.DRIFT]: Drift,
  [op.SWITCH]: Switch,
  [op.DELAY]: Delay,
  [op.TIMER]: Timer,
  [op.EMIT]: Emit,
  [op.SEQUENCE]: Sequence,
  [op.SPAWN]: Spawn,
  [op.REPEAT]: Repeat,
  [op.SPEED]: Speed,
  [op.EASE]: Ease,
  [op.REVERSE_TIME]: ReverseTime,
  [op.YOYO]: Yoyo,
};

/** An action as the engine holds it: one tree of steps, for all its runs. */
export class Program {
  readonly root: Step;
  /** The words of state that each target needs. */
  readonly stateSize: number;
  /** What takes it to the time of a seek, if its steps cannot. */
  readonly replay: Replay | undefined;
  /** The refs of the targets that it names with `targeted`, `follow`, `chase` or `lookAt`. */
  namedTargets: number[] = NOTHING;
  /** Those of them that it must move after, in each tick. */
  leaders: number[] = NOTHING;
  wobbles: Wobble[] = NOTHING;
  bindings: Binding[] = NOTHING;
  /** A hash of all but its numbers, once that has been asked for. It is 0 until then. */
  shape = 0;
  /** Whether it has steps for each lap of a repeat, which the page did not encode. */
  readonly isUnrolled: boolean;
  private hasRowDurations = false;
  private hasRepeats = false;
  /** How many more steps may be made to write laps out. */
  private spareSteps = 0;
  private stepCount = 0;
  /** The row whose numbers the steps have, or -1 before the first. */
  private row = -1;
  private knownUses: CellUse[] | undefined = undefined;

  constructor(reader: CommandReader, context: ProgramContext) {
    const rewindReader = reader.mark();
    this.root = this.decode(reader, context);
    // A repeat finds an earlier lap's start values by replaying itself alone, which is wrong if
    // other steps moved the same channels. Such a program is decoded again with steps for each lap,
    // as far as MOST_UNROLLED allows.
    this.isUnrolled = this.root.overlaps && this.hasRepeats;
    if (this.isUnrolled) {
      rewindReader();
      this.namedTargets = this.leaders = this.wobbles = this.bindings = NOTHING;
      this.spareSteps = MOST_UNROLLED;
      this.root = this.decode(reader, context);
    }
    const stepsSize = this.root.layOut(0, this.root.changesOwner);
    this.replay = chooseReplay(this.root, this.bindings);
    this.stateSize = stepsSize + (this.replay?.size ?? 0);
  }

  get uses(): readonly CellUse[] {
    return (this.knownUses ??= usesOf(this.root, OWN_TARGET));
  }

  bind(binding: Binding): void {
    if (this.bindings === NOTHING) this.bindings = [];
    this.bindings.push(binding);
    this.hasRowDurations ||= binding.index === DURATION;
  }

  /** Call it when the bindings' numbers have changed. */
  forgetRow(): void {
    this.row = -1;
  }

  /** Writes one row's numbers into the steps, and returns the root. */
  bindRow(row: number): Step {
    const { bindings, root } = this;
    if (row === this.row || !bindings.length) return root;
    this.row = row;
    for (let index = 0; index < bindings.length; index++) {
      const binding = bindings[index];
      if (binding.index === DURATION) binding.step.duration = binding.rows[row];
      else binding.step.params[binding.index] = binding.rows[row];
    }
    if (this.hasRowDurations) root.remeasure();
    return root;
  }

  /** Reads what the page's `encode` wrote. */
  private decode(reader: CommandReader, context: ProgramContext): Step {
    const head = reader.number();
    const childCount = Math.floor(head / CHILD_UNIT) | 0;
    const low = (head - childCount * CHILD_UNIT) | 0;
    const kind = low & (HAS_BINDINGS - 1);
    const params = listOf<number>(reader.integer());
    const duration = reader.number();
    const subject = op.hasSubject(kind) ? reader.number() : 0;
    const channels = listOf<number>((low / CHANNEL_UNIT) | 0);
    for (let index = 0; index < channels.length; index++) channels[index] = reader.integer();
    for (let index = 0; index < params.length; index++) params[index] = reader.number();
    const bound = listOf<Omit<Binding, 'step'>>(low & HAS_BINDINGS && reader.integer());
    for (let index = 0; index < bound.length; index++)
      bound[index] = { index: reader.integer(), rows: reader.object() as Binding['rows'] };
    const children = listOf<Step>(childCount);
    const rewindToLap = kind === op.REPEAT && this.spareSteps ? reader.mark() : undefined;
    const stepsBefore = this.stepCount++;
    for (let index = 0; index < childCount; index++) children[index] = this.decode(reader, context);
    this.hasRepeats ||= kind === op.REPEAT;
    const laps = rewindToLap ? longest(bound.find(({ index }) => !index)?.rows ?? params[0]) : 0;
    const extra =
      rewindToLap && children[0].owns ? (laps - 1) * (this.stepCount - stepsBefore) : Infinity;
    const unrolled = extra <= this.spareSteps;
    if (unrolled) this.spareSteps -= extra;
    while (unrolled && children.length < laps) {
      rewindToLap?.();
      children.push(this.decode(reader, context));
    }
    const step = this.build(
      unrolled ? op.SEQUENCE : kind,
      { duration, channels, params, children },
      subject,
      reader,
      context,
    );
    for (const { index, rows } of bound) this.bind({ step, index, rows });
    return step;
  }

  private build(
    kind: number,
    parts: StepParts,
    subject: number,
    reader: CommandReader,
    context: ProgramContext,
  ): Step {
    if (kind === op.CALL || kind === op.REMOVE)
      return new Signal(parts, kind === op.CALL ? CALLED : REMOVED, subject);
    if (kind === op.CUSTOM) {
      const {
        name,
        params,
        definition = context.definitions.get(name),
      } = reader.objectAt(subject) as SentCustom;
      return new Custom(parts, name, definition, params);
    }
    if (kind === op.SPAWN && parts.children.length >= FEWEST_WIDE) return new WideSpawn(parts);
    if (kind === op.WOBBLE) {
      if (this.wobbles === NOTHING) this.wobbles = [];
      return this.wobbles[this.wobbles.push(new Wobble(parts, false)) - 1];
    }
    if (TO_STEPS[kind]) return new TO_STEPS[kind](parts, true);
    if (OTHER_STEPS[kind]) return new OTHER_STEPS[kind](parts, false);
    if (this.namedTargets === NOTHING) this.namedTargets = [];
    this.namedTargets.push(subject);
    if (kind === op.TARGETED) return new Targeted(parts, subject, context.isElement(subject));
    if (kind === op.LOOK_AT) return new LookAt(parts, subject);
    if (kind === op.FOLLOW && parts.params.length === PLAIN_FOLLOW_PARAMS)
      return new Follow(parts, subject);
    if (this.leaders === NOTHING) this.leaders = [];
    this.leaders.push(subject);
    return new (kind === op.CHASE ? Chase : LaggingFollow)(parts, subject);
  }
}
