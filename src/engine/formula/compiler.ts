import { VISIBLE } from '../../channels.js';
import { OWN_TARGET } from '../../protocol/commands.js';
import { REGISTERS } from '../../simd/layout.js';
import { PROBE_SECONDS } from '../cursor.js';
import { DURATION } from '../program.js';
import { Switch } from '../steps/discrete.js';
import { Ease } from '../steps/ease.js';
import { Leaf } from '../steps/leaf.js';
import { From, To } from '../steps/linear.js';
import { LAPS_TO_SETTLE, Repeat } from '../steps/repeat.js';
import { ReverseTime } from '../steps/reverse-time.js';
import { Sequence } from '../steps/sequence.js';
import { Delay, Signal } from '../steps/signals.js';
import { Orbit, Pose } from '../steps/spatial.js';
import { Spawn } from '../steps/spawn.js';
import { Speed } from '../steps/speed.js';
import { hasAny, stepsIn, usesOf, type Step } from '../steps/step.js';
import { Yoyo } from '../steps/yoyo.js';
import { sideBySide } from './branches.js';
import { easedAt, shapeOfCurve } from './easing.js';
import { compileLeaf, probe } from './leaves.js';
import { CHOICE_REGISTERS } from './lookup.js';
import {
  NO_FORMULA,
  SIGNALS,
  foundAfter,
  holding,
  isValue,
  jumpsOf,
  need,
  overDuration,
  retimed,
  sampleAt,
  together,
  valueOutput,
  type Compiled,
  type Found,
  type Outputs,
  type Part,
} from './part.js';
import { ONE, Quantity, ZERO, agree, derive, over, plus, times } from './quantity.js';
import { laps, series } from './series.js';
import { inTurns, registersForTurns } from './turns.js';
import { NOTHING, work } from './workspace.js';

/** The numbers that a program is compiled for. */
export interface FormulaInputs {
  readonly rows: number;
  /** Whether the formula is to have the SIGNALS output. */
  readonly countsSignals: boolean;
  /** A step's parameter, or its DURATION. */
  numberOf(step: Step, index: number): Quantity;
  /** The value that a channel has when the run starts. It is asked for only where the action depends on it. */
  startOf(channel: number): Quantity;
  /**
   * The velocity that a spring takes over, where no step of the action has just moved the channel. It is
   * by the spring's own time, which goes `rate` times as fast as the run's.
   */
  velocityOf(channel: number, isAtHead: boolean, rate: Quantity): Quantity;
}

/** Laps inside laps are compiled several times each, so the work is bounded. */
const MOST_COMPILED_STEPS = 20_000;
const LEAF_REGISTERS = 16 + CHOICE_REGISTERS;
/** The registers that are left for those who use a formula. */
export const SPARE_REGISTERS = 48;
/** An action that moves further than this in a lap could leave the range of a frame, which its steps report. */
const LARGEST_DRIFT = 1e15;
const ALWAYS_JUMPING = /* @__PURE__ */ new Quantity(NaN);
const NO_OUTPUTS: Outputs = /* @__PURE__ */ new Map();

function wait(duration: Quantity): Compiled {
  const part: Part = () => {};
  // prettier-ignore
  return { duration, part, byProgress: part, ends: NO_OUTPUTS, absolute: new Set(), takenAt: NO_OUTPUTS, jumpsAtStart: false, registers: 0 };
}

function countWriters(step: Step, channel: number): number {
  return stepsIn(step, Leaf).filter(({ channels }) => channels.includes(channel)).length;
}

/** What is left of `takenAt` inside an easing or a yoyo, where only time 0 is known on the outside. */
function takenAtOnce({ takenAt }: Compiled): Outputs {
  return new Map([...takenAt].filter(([, moment]) => moment.is(0)));
}

/**
 * Turns a tree of steps into parts. It goes through the steps in order of time, and keeps account of the
 * values that each will find, so that no part depends on what was played before.
 */
export class Compiler {
  readonly channels: number[];
  /** Whether the action shows, hides or flips, which a seek back does not undo. */
  hasSwitches = false;
  /** Whether the action turns in space, so that its Euler angles may wrap or flip. */
  turnsInSpace = false;
  /** The entrances and leading `from` steps that have yet to be compiled. They show their values before their turns. */
  private readonly previewed = new Set<Step>();
  /** How many easings, yoyos and reversals are around the step being compiled. */
  private warps = 0;
  /** The product of the rates of the `speed` steps around it. */
  private rate = ONE;
  private compiledSteps = 0;

  constructor(
    private readonly root: Step,
    private readonly inputs: FormulaInputs,
  ) {
    this.channels = usesOf(root, OWN_TARGET).map(({ channel }) => channel);
  }

  private outputOf(channel: number): number {
    return valueOutput(this.channels.indexOf(channel));
  }

  /** Returns the action, and the values that its absolute outputs have before it starts. */
  compileRoot(): [action: Compiled, before: Outputs] {
    const values = new Map<number, Quantity>();
    for (const { channel, readsStart } of usesOf(this.root, OWN_TARGET))
      if (readsStart) values.set(this.outputOf(channel), this.inputs.startOf(channel));
    this.preview(this.root, values);
    return [this.compile(this.root, { values, previous: undefined, speedUp: ONE }), values];
  }

  /** Does what `Step.preview` does. */
  private preview(step: Step, values: Map<number, Quantity>, isAtHead = true): void {
    if (!(isAtHead ? step.hasFroms : step.hasEntrances)) return;
    if (step instanceof From && !this.isInstant(step)) {
      // An entrance's goal is the value at the start of the run, which the steps before it would not keep.
      need(!step.hasEntrances || step.channels.every((id) => countWriters(this.root, id) === 1));
      this.previewed.add(step);
      step.channels.forEach((channel, index) =>
        values.set(this.outputOf(channel), this.inputs.numberOf(step, index)),
      );
    }
    for (const child of step.children) {
      this.preview(child, values, isAtHead);
      if (step instanceof Spawn) continue;
      isAtHead &&= !child.children.length && !(child.writes & ~(1 << VISIBLE));
      isAtHead &&= this.isInstant(child);
    }
  }

  /** Whether a step takes no time. That must be so for all rows, or for none. */
  private isInstant(step: Step): boolean {
    const duration = this.inputs.numberOf(step, DURATION);
    need(duration.is(0) || duration.least > 0);
    return duration.is(0);
  }

  private fixed(step: Step, index: number): number {
    const { column, offset } = this.inputs.numberOf(step, index);
    need(!column);
    return offset;
  }

  private compile(step: Step, found: Found): Compiled {
    need(++this.compiledSteps <= MOST_COMPILED_STEPS);
    const compiled = this.compileKind(step, this.inputs.numberOf(step, DURATION), found);
    need(
      compiled.registers + compiled.ends.size <=
        REGISTERS - SPARE_REGISTERS - registersForTurns(compiled.ends) - 8,
    );
    return compiled;
  }

  private compileKind(step: Step, duration: Quantity, found: Found): Compiled {
    if (step instanceof Leaf) return this.leaf(step, duration, found);
    if (step instanceof Delay) return wait(duration);
    if (step instanceof Sequence) return this.sequence(step, duration, found);
    if (step instanceof Spawn) return this.spawn(step, duration, found);
    if (step instanceof Repeat) return this.repeat(step, duration, found);
    if (step instanceof Speed) return this.speed(step, duration, found);
    if (step instanceof Signal) {
      // An instant acts only the first time that a warp passes it, so its effect has no formula there.
      need(!this.warps);
      if (!this.inputs.countsSignals) return wait(ZERO);
      const ends = new Map([[SIGNALS, ONE]]);
      return {
        ...wait(ZERO),
        part: holding(ends),
        byProgress: undefined,
        ends,
        jumpsAtStart: true,
      };
    }
    if (!(step instanceof Ease || step instanceof Yoyo || step instanceof ReverseTime))
      throw NO_FORMULA;
    this.warps++;
    const child = this.compile(step.children[0], found);
    this.warps--;
    if (step instanceof Ease) return this.ease(step, child);
    need(duration.least > 0);
    return step instanceof Yoyo ? this.yoyo(child, duration, found) : this.reversal(child);
  }

  private leaf(leaf: Leaf, duration: Quantity, found: Found): Compiled {
    const { inputs } = this;
    const { channels, readsStart } = leaf;
    if (leaf instanceof Switch) need(!this.warps && (this.hasSwitches = true));
    this.turnsInSpace ||= leaf instanceof Pose || leaf instanceof Orbit;
    const isPreviewed = this.previewed.delete(leaf);
    const outputs = channels.map((channel) => this.outputOf(channel));
    need(new Set(outputs).size === outputs.length);
    const befores = outputs.map((out) => (readsStart ? (found.values.get(out) as Quantity) : ZERO));
    const { part, strokes, shares } = compileLeaf(leaf, {
      rows: inputs.rows,
      duration,
      param: (index) => inputs.numberOf(leaf, index),
      fixed: (index) => this.fixed(leaf, index),
      output: (index) => outputs[index],
      start: (index) => (isPreviewed ? inputs.startOf(channels[index]) : befores[index]),
      velocity: (index) => this.velocityAfter(found, channels[index]),
    });
    const mayBeInstant = !duration.least;
    const ends = new Map<number, Quantity>();
    const counts = new Map<number, Quantity>();
    let jumpsAtStart = mayBeInstant;
    strokes.forEach(({ first, end, jumps = 0 }, index) => {
      const counter = jumpsOf(outputs[index]);
      const isJumping = Number.isNaN(jumps);
      const leaps = isJumping || mayBeInstant || !agree(first, befores[index]);
      jumpsAtStart ||= leaps;
      ends.set(outputs[index], end);
      if (leaps) counts.set(counter, isJumping ? ALWAYS_JUMPING : ONE);
      if (leaps || jumps) ends.set(counter, new Quantity(+leaps + (jumps || 0)));
    });
    const byProgress = together([part, holding(counts)]);
    const takes = shares && readsStart && !mayBeInstant;
    return {
      duration,
      part: overDuration(duration, byProgress),
      byProgress,
      ends,
      absolute: new Set(readsStart ? outputs : []),
      straight: leaf instanceof To ? new Set(outputs) : undefined,
      resets: leaf instanceof To && duration.is(0) ? new Set(outputs) : undefined,
      takenAt: new Map(takes ? outputs.map((output) => [output, ZERO]) : []),
      jumpsAtStart,
      registers: LEAF_REGISTERS,
    };
  }

  /** A channel's velocity in the last moment of the step before a spring, measured as the steps measure it. */
  private velocityAfter({ previous, speedUp }: Found, channel: number): Quantity {
    const output = this.outputOf(channel);
    need(!previous || previous.duration.least > PROBE_SECONDS);
    if (!previous?.ends.has(output)) return this.inputs.velocityOf(channel, !previous, this.rate);
    probe.isOn = true;
    const [early, late] = [-PROBE_SECONDS, 0].map((shift) =>
      sampleAt(previous, this.inputs.rows, plus(previous.duration, new Quantity(shift))),
    );
    probe.isOn = false;
    need(agree(early.get(jumpsOf(output)) ?? ZERO, late.get(jumpsOf(output)) ?? ZERO));
    const slope = (end: number, before: number): number => (end - before) / PROBE_SECONDS;
    return over(
      derive(late.get(output) as Quantity, early.get(output) as Quantity, slope),
      speedUp,
    );
  }

  private sequence(step: Step, duration: Quantity, found: Found): Compiled {
    const children = step.params.length
      ? step.children.slice(0, this.fixed(step, 0))
      : step.children;
    const steps: Compiled[] = [];
    let next = found;
    for (const child of children) {
      if (steps.length) next = foundAfter(next, steps[steps.length - 1]);
      steps.push(this.compile(child, next));
      if (steps[steps.length - 1].duration.is(Infinity)) break;
    }
    return series(steps, found.values, duration, this.warps > 0);
  }

  private spawn({ children, hasSprings }: Step, duration: Quantity, found: Found): Compiled {
    const branches = children.map((child) => {
      const previewed = [...this.previewed];
      const step = this.compile(child, found);
      const shown = previewed.filter((leaf) => !this.previewed.has(leaf));
      const recompile = (values: Outputs): Compiled => {
        for (const leaf of shown) this.previewed.add(leaf);
        return this.compile(child, { ...found, values });
      };
      return { step, lead: this.leadOf(child), recompile };
    });
    // A spring that took a channel from another branch would take its velocity too. A yoyo that is retraced
    // after it has lost its channel starts again, and takes the channel back.
    const mayContest = !hasSprings && !(this.warps && children.some(hasYoyo));
    return sideBySide(branches, duration, found, this.inputs.rows, mayContest);
  }

  /** How long a step waits before it first writes anything, as an entry of a timeline does. */
  private leadOf(step: Step): Quantity {
    let lead = ZERO;
    for (const child of step instanceof Sequence ? step.children : []) {
      if (child.writes) break;
      lead = plus(lead, this.inputs.numberOf(child, DURATION));
    }
    return lead;
  }

  /** Compiles laps until one finds what an earlier one found. From there on they recur. */
  private repeat(step: Step, duration: Quantity, found: Found): Compiled {
    const counts = this.inputs.numberOf(step, 0);
    const count = counts.least;
    const [child] = step.children;
    const done: { found: Found; lap: Compiled; mayRecur: boolean }[] = [];
    let recurring = -1;
    for (let next = found; done.length < count && recurring < 0;) {
      need(done.length < LAPS_TO_SETTLE);
      const previews = this.previewed.size;
      const lap = this.compile(child, next);
      if (lap.duration.is(Infinity)) return lap;
      need(lap.duration.least > 0);
      done.push({ found: next, lap, mayRecur: previews === this.previewed.size });
      next = foundAfter(next, lap);
      recurring = done.findIndex(
        (earlier) => earlier.mayRecur && this.findsTheSame(child, lap, earlier.found, next),
      );
    }
    const all = done.map(({ lap }) => lap);
    const join = (steps: Compiled[], before: Found, length: Quantity): Compiled =>
      steps.length > 1 ? series(steps, before.values, length, this.warps > 0) : steps[0];
    if (done.length === count && !counts.column) return join(all, found, duration);
    const cycle = all.slice(recurring);
    // Where the count differs by row, all the laps that not every row has must be alike.
    need(!counts.column || (recurring >= 0 && cycle.length === 1));
    const left = count - recurring;
    const round = join(cycle, done[recurring].found, times(cycle[0].duration, cycle.length));
    for (const end of round.ends.values()) need(isModest(end));
    const rounds = laps(
      round,
      derive(counts, ZERO, (own) => Math.floor((own - recurring) / cycle.length)),
    );
    const tail = cycle.slice(0, left % cycle.length || 0);
    return join([...all.slice(0, recurring), rounds, ...tail], found, duration);
  }

  private findsTheSame(step: Step, lap: Compiled, a: Found, b: Found): boolean {
    return [...lap.absolute].every((output) => {
      const [first, second] = [a, b].map(({ values }) => values.get(output) as Quantity);
      if (!lap.resets?.has(output) && !agree(first, second)) return false;
      if (!step.hasSprings) return true;
      const channel = this.channels[(output - 1) / 2];
      const velocities = [a, b].map((found) => this.velocityAfter(found, channel));
      // A velocity is a difference over a very short time, so it has few exact digits.
      return agree(velocities[0], velocities[1], 1e-7);
    });
  }

  private speed(step: Step, duration: Quantity, found: Found): Compiled {
    const rate = this.inputs.numberOf(step, 0);
    need(rate.least > 0);
    const faster = (outer: Quantity): Quantity =>
      step.hasSprings ? derive(outer, rate, (a, b) => a * b) : outer;
    const outerRate = this.rate;
    this.rate = faster(outerRate);
    const child = this.compile(step.children[0], { ...found, speedUp: faster(found.speedUp) });
    this.rate = outerRate;
    const takenAt = new Map<number, Quantity>();
    for (const [output, moment] of child.takenAt) takenAt.set(output, over(moment, rate));
    const childTime = (time: number): number =>
      work.apply(
        work.loops.timeAtRate,
        work.take(),
        time,
        work.load(rate),
        work.load(child.duration),
      );
    const part = retimed(childTime, child.part);
    const registers = child.registers + 4;
    return { ...child, duration, part, takenAt, registers, lastMove: undefined };
  }

  private ease({ curve }: Ease, child: Compiled): Compiled {
    const { duration } = child;
    const last = easedAt(curve, 1);
    // A step of no length is at its end, wherever the curve ends.
    if (duration.is(0)) return child;
    need(last === 1 || duration.least > 0);
    const toTime = (progress: number): number =>
      work.apply(work.loops.addProduct, work.take(), NOTHING, progress, work.load(duration));
    const inner = child.byProgress ?? retimed(toTime, child.part);
    const eased = retimed(shapeOfCurve(curve, this.inputs.rows), inner);
    const counters = [...child.ends.keys()].filter((out) => curve.hasJumps && isValue(out));
    const byProgress = together([
      eased,
      holding(counters.map((output) => [jumpsOf(output), ALWAYS_JUMPING])),
    ]);
    const ends = new Map(last === 1 ? child.ends : this.endsAt(child, times(duration, last)));
    for (const output of counters)
      ends.set(jumpsOf(output), plus(ends.get(jumpsOf(output)) ?? ZERO, ONE));
    return {
      ...child,
      part: overDuration(duration, byProgress),
      byProgress,
      ends,
      takenAt: last === 1 ? takenAtOnce(child) : NO_OUTPUTS,
      jumpsAtStart: child.jumpsAtStart || easedAt(curve, 0) !== 0,
      registers: child.registers + 8,
      lastMove: undefined,
    };
  }

  /** The `ends` of a step that leaves its child at some time. */
  private endsAt(child: Compiled, time: Quantity): Map<number, Quantity> {
    const sampled = sampleAt(child, this.inputs.rows, time);
    // A count need only differ from those that came before it.
    for (const [output, end] of child.ends)
      if (!isValue(output)) sampled.set(output, plus(end, ONE));
    return sampled;
  }

  private yoyo(child: Compiled, duration: Quantity, found: Found): Compiled {
    const ends = new Map<number, Quantity>();
    for (const output of child.ends.keys())
      ends.set(output, child.absolute.has(output) ? (found.values.get(output) as Quantity) : ZERO);
    const thereAndBack = retimed(
      (time) => work.apply(work.loops.timeInYoyo, work.take(), time, work.load(child.duration)),
      child.part,
    );
    // At its end a yoyo undoes even the jumps that its child began with.
    const part = child.jumpsAtStart
      ? inTurns([ZERO, duration], [thereAndBack, holding(ends)], [...ends.keys()])
      : thereAndBack;
    return {
      ...child,
      duration,
      part,
      byProgress: undefined,
      ends,
      resets: undefined,
      takenAt: child.jumpsAtStart ? NO_OUTPUTS : takenAtOnce(child),
      registers: child.registers + registersForTurns(ends),
      lastMove: undefined,
    };
  }

  private reversal(child: Compiled): Compiled {
    const ends = this.endsAt(child, ZERO);
    const counters = [...child.ends.keys()].filter(isValue).map(jumpsOf);
    for (const counter of counters) ends.set(counter, plus(ends.get(counter) ?? ZERO, ONE));
    const backwards = retimed((time) => {
      const length = work.load(child.duration);
      return work.apply(work.loops.addSpan, work.take(), NOTHING, work.load(ONE), time, length);
    }, child.part);
    return {
      ...child,
      part: together([backwards, holding(counters.map((counter) => [counter, ONE]))]),
      byProgress: undefined,
      ends,
      takenAt: NO_OUTPUTS,
      jumpsAtStart: true,
      registers: child.registers + 4,
      lastMove: undefined,
    };
  }
}

function hasYoyo(step: Step): boolean {
  return hasAny(step, (inner) => inner instanceof Yoyo);
}

function isModest({ column, offset }: Quantity): boolean {
  const values = column?.values ?? [];
  for (let row = 0; row < values.length; row++)
    if (Math.abs(values[row]) > LARGEST_DRIFT) return false;
  return Math.abs(offset) <= LARGEST_DRIFT;
}
