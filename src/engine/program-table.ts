import { withRoom } from '../grow.js';
import type { CommandReader } from '../protocol/commands.js';
import { DURATION, Program, type Binding, type ProgramContext } from './program.js';
import { NO_SHAPE, fixedParams, shapeOf } from './shape.js';
import { Leaf } from './steps/leaf.js';
import { Signal } from './steps/signals.js';
import type { Step } from './steps/step.js';

/** A new action is compared with this many of the latest families. */
const FAMILIES_TRIED = 8;

/** A number in which the members of a family may differ. It gets a binding when the first one does. */
interface FreeNumber {
  readonly step: Step;
  readonly index: number;
  binding: Binding | undefined;
}

/** Actions that differ only in their numbers. They share one program, and each is a row of its bindings. */
class Family {
  members = 1;
  private rows = 1;
  private readonly freeRows: number[] = [];
  /** By the place in `words`. */
  private readonly free: (FreeNumber | undefined)[] = [];
  /** The places of the numbers that have bindings. */
  private readonly bound: number[] = [];

  /** `words` is the first member as the page encoded it. */
  constructor(
    readonly program: Program,
    readonly words: Float64Array,
  ) {
    this.findFree(program.root, 0);
  }

  /** Follows `Program.decode` through a step that begins at a word, and returns the word after it. */
  private findFree(step: Step, first: number): number {
    this.free[first + 2] = { step, index: DURATION, binding: undefined };
    let at = first + 3 + (step instanceof Leaf ? step.channels.length : +(step instanceof Signal));
    for (let index = fixedParams(step); index < step.params.length; index++)
      this.free[at + index] = { step, index, binding: undefined };
    at += step.params.length;
    for (const child of step.children) at = this.findFree(child, at);
    return at;
  }

  /** Whether the action that is encoded from a word on belongs to the family. */
  fits(numbers: Float64Array, first: number): boolean {
    const { words, free } = this;
    if (first + words.length > numbers.length) return false;
    for (let at = 0; at < words.length; at++) {
      const value = numbers[first + at];
      if (value === words[at]) continue;
      const number = free[at];
      if (!number) return false;
      // A step that takes no time or all time, or a scale to 0 or past it, is of another shape.
      const isAlike = value * words[at] > 0 && value + words[at] < Infinity;
      if (!isAlike && (number.index === DURATION || number.step.multiplies)) return false;
    }
    return true;
  }

  /** Adds an action that fits, and returns its row. */
  add(numbers: Float64Array, first: number): number {
    const { words, free, bound, program } = this;
    const row = this.freeRows.pop() ?? this.rows++;
    for (let at = 0; at < words.length; at++) {
      const number = free[at];
      if (!number || number.binding || Object.is(numbers[first + at], words[at])) continue;
      const rows = new Float64Array(this.rows).fill(words[at]);
      program.bind((number.binding = { step: number.step, index: number.index, rows }));
      bound.push(at);
    }
    for (let index = 0; index < bound.length; index++) {
      const binding = program.bindings[index];
      if (row >= binding.rows.length) binding.rows = withRoom(binding.rows, row + (row >> 1) + 1);
      binding.rows[row] = numbers[first + bound[index]];
    }
    program.forgetRow();
    this.members++;
    return row;
  }

  remove(row: number): void {
    this.freeRows.push(row);
    this.members--;
  }
}

/** The engine's programs, by the page's ids. Actions that are built in a loop come to share one. */
export class ProgramTable {
  private readonly programs: (Program | undefined)[] = [];
  // These two are by id, for the members of families.
  private readonly families: (Family | undefined)[] = [];
  private rows = new Int32Array(0);
  /** The latest first. */
  private readonly recent: Family[] = [];

  get(id: number): Program {
    return this.programs[id] as Program;
  }

  /** Whether a program's bindings are by action, and not by target. */
  isShared(id: number): boolean {
    return !!this.families[id];
  }

  /** The row of a program's bindings that is for one of a run's targets. */
  rowOf(id: number, target: number): number {
    return this.families[id] ? this.rows[id] : target;
  }

  /** The steps, with the numbers of a run's first target. */
  rootOf(id: number): Step {
    return this.get(id).bindRow(this.rowOf(id, 0));
  }

  /** Reads the operands of a DEFINE command after the id. */
  define(id: number, reader: CommandReader, context: ProgramContext): Program {
    const { recent } = this;
    const { numbers, at } = reader;
    if (id >= this.rows.length) this.rows = withRoom(this.rows, id + (id >> 1) + 1);
    for (let index = 0; index < recent.length; index++) {
      const family = recent[index];
      if (!family.fits(numbers, at)) continue;
      reader.at += family.words.length;
      this.rows[id] = family.add(numbers, at);
      this.families[id] = family;
      return (this.programs[id] = family.program);
    }
    const program = (this.programs[id] = new Program(reader, context));
    const isAsEncoded = reader.numbers === numbers && !program.isUnrolled;
    this.families[id] = undefined;
    if (isAsEncoded && !program.bindings.length && shapeOf(program) !== NO_SHAPE) {
      this.rows[id] = 0;
      recent.unshift((this.families[id] = new Family(program, numbers.slice(at, reader.at))));
      recent.length = Math.min(recent.length, FAMILIES_TRIED);
    }
    return program;
  }

  /** The page does not use the id again until it has redefined it. */
  forget(id: number): void {
    const { recent } = this;
    const family = this.families[id];
    this.programs[id] = this.families[id] = undefined;
    family?.remove(this.rows[id]);
    if (family?.members === 0 && recent.includes(family)) recent.splice(recent.indexOf(family), 1);
  }
}
