import type { RowValues } from '../../actions/per-row.js';
import { VISIBLE } from '../../channels.js';
import { stir, unitAt } from '../../math/random.js';
import { CALLED } from '../../protocol/events.js';
import { pickFromTable, type RowActionNotes } from '../../protocol/pool.js';
import { DURATION, type Program } from '../program.js';
import { NO_SHAPE, fixedParams, shapeOf } from '../shape.js';
import { Leaf } from '../steps/leaf.js';
import { To } from '../steps/linear.js';
import { Repeat } from '../steps/repeat.js';
import { Sequence } from '../steps/sequence.js';
import { Signal } from '../steps/signals.js';
import { Spawn } from '../steps/spawn.js';
import { Speed } from '../steps/speed.js';
import type { Step } from '../steps/step.js';
import { Yoyo } from '../steps/yoyo.js';

/** The numbers that differ among some rows, by their places. An action's own places are from 0 up. */
export type NumberColumns = Map<number, Float64Array>;

const kinds = /* @__PURE__ */ new Map<unknown, number>();

/** An action as a pool's rows have it: one tree of steps, and a way to each row's own numbers. */
export class RowAction {
  /** Every step's duration and then its parameters, outermost step first, for a row that has none of its own. */
  readonly numbers: Float64Array;
  /** Actions with one key differ only in their numbers, so their rows can be played together. */
  readonly key: string;
  readonly hasCallbacks: boolean;
  /** The channels that it writes. */
  readonly channels: readonly number[];
  /** Those of them that may change after a row's first moment. */
  readonly moving = new Set<number>();
  /** Those that a row is only given a value for, at its start: by the place of that value. */
  readonly assigned = new Map<number, number>();
  /** The place of each step's duration. */
  private readonly places = new Map<Step, number>();
  private readonly stepAt: Step[] = [];
  /** The arrays of the numbers that differ by row, by their places, innermost step first. */
  private readonly arrays: Map<number, RowValues>;
  private boundColumns: NumberColumns | undefined;

  constructor(
    readonly id: number,
    readonly program: Program,
    readonly notes: RowActionNotes,
  ) {
    const numbers: number[] = [];
    this.list(program.root, numbers);
    this.numbers = Float64Array.from(numbers);
    this.arrays = new Map(
      program.bindings.map(({ step, index, rows }) => [this.placeOf(step, index), rows]),
    );
    this.channels = program.uses.map(({ channel }) => channel);
    this.hasCallbacks = [...this.places.keys()].some(
      (step) => step instanceof Signal && step.kind === CALLED,
    );
    this.findMoving(program.root, true);
    this.findAssigned();
    const isUnique = notes.isReported || shapeOf(program) === NO_SHAPE;
    this.key = isUnique ? String(id) : this.describe(program.root);
  }

  private list(step: Step, numbers: number[]): void {
    this.places.set(step, numbers.length);
    for (const value of [step.duration].concat(step.params))
      this.stepAt[numbers.push(value) - 1] = step;
    for (const child of step.children) this.list(child, numbers);
  }

  placeOf(step: Step, index: number): number {
    return (this.places.get(step) as number) + index - DURATION;
  }

  private isInstant(step: Step): boolean {
    return !step.duration && !this.arrays.has(this.placeOf(step, DURATION));
  }

  private findMoving(step: Step, isAtHead: boolean): void {
    if (step instanceof Leaf && !(isAtHead && this.isInstant(step)))
      for (const channel of step.channels) this.moving.add(channel);
    isAtHead &&= step instanceof Sequence || step instanceof Spawn;
    for (const child of step.children) {
      this.findMoving(child, isAtHead);
      isAtHead &&= step instanceof Spawn || this.isInstant(child);
    }
  }

  private findAssigned(): void {
    const writers = new Map<number, Leaf | undefined>();
    for (const step of this.places.keys())
      for (const channel of step instanceof Leaf ? step.channels : [])
        writers.set(channel, writers.has(channel) ? undefined : (step as Leaf));
    for (const [channel, step] of writers)
      if (step instanceof To && channel !== VISIBLE && !this.moving.has(channel))
        this.assigned.set(this.placeOf(step, step.channels.indexOf(channel)), channel);
  }

  private describe(step: Step): string {
    if (!kinds.has(step.constructor)) kinds.set(step.constructor, kinds.size);
    const { params, children, duration } = step;
    const parts = [
      [kinds.get(step.constructor), step.owns, params.length],
      this.isInstant(step) ? 'instant' : duration < Infinity,
      step instanceof Leaf && step.channels,
      params.slice(0, fixedParams(step)),
      children.map((child) => this.describe(child)),
    ];
    return `(${parts.join(' ')})`;
  }

  /** The numbers of `count` rows, from place `first` of a seed's stream. `turn` is where they begin in a `perRow`. */
  draw(seed: number, first: number, count: number, turn: number): NumberColumns {
    const columns: NumberColumns = new Map();
    const drawn = new Map<RowValues, Float64Array>();
    for (const [place, array] of this.arrays) {
      const step = this.stepAt[place];
      const isWhole = step.children.length > 0 && place === this.places.get(step);
      if (!isWhole && !drawn.has(array))
        drawn.set(array, this.pick(array, seed, first, count, turn));
      if (!isWhole) columns.set(place, drawn.get(array) as Float64Array);
    }
    for (const place of this.arrays.keys())
      if (!columns.has(place)) columns.set(place, this.measure(this.stepAt[place], columns, count));
    return columns;
  }

  private pick(
    array: RowValues,
    seed: number,
    first: number,
    count: number,
    turn: number,
  ): Float64Array {
    const column = new Float64Array(count);
    const range = this.notes.ranges.find(([extremes]) => extremes === array);
    if (range) {
      const stream = stir(seed, range[1]);
      for (let row = 0; row < count; row++)
        column[row] = array[0] + (array[1] - array[0]) * unitAt(stream, first + row);
    } else if (this.notes.tables.includes(array)) {
      for (let row = 0; row < count; row++) column[row] = pickFromTable(array, seed, first + row);
    } else for (let row = 0; row < count; row++) column[row] = array[(turn + row) % array.length];
    return column;
  }

  /** A step's duration for each row, from those of its children. The page could not know it. */
  private measure(step: Step, columns: NumberColumns, count: number): Float64Array {
    const { children, params } = step;
    const durations = new Float64Array(count);
    const first = this.placeOf(step, 0);
    const factors = params.length ? columns.get(first) : undefined;
    const fixedFactor = params.length ? this.numbers[first] : Infinity;
    children.forEach((child, turn) => {
      const place = this.placeOf(child, DURATION);
      const column = columns.get(place);
      const fixed = this.numbers[place];
      for (let row = 0; row < count; row++) {
        const own = column ? column[row] : fixed;
        const factor = factors ? factors[row] : fixedFactor;
        // The parameter of a sequence is the number of laps that it stands for.
        if (step instanceof Sequence) durations[row] += turn < factor ? own : 0;
        else if (step instanceof Repeat) durations[row] = own && own * factor;
        else if (step instanceof Speed) durations[row] = own && own / factor;
        else durations[row] = Math.max(durations[row], step instanceof Yoyo ? 2 * own : own);
      }
    });
    // A formula fetches one array once, wherever it stands.
    const same = children
      .map((child) => columns.get(this.placeOf(child, DURATION)))
      .find((column) => column?.every((value, row) => value === durations[row]));
    return same ?? durations;
  }

  /** Writes one row's numbers into the steps, and returns the root. */
  bind(columns: NumberColumns, member: number): Step {
    const { root } = this.program;
    let hasChanged = false;
    if (columns !== this.boundColumns) {
      for (const place of this.boundColumns?.keys() ?? []) this.write(place, this.numbers[place]);
      this.boundColumns = columns;
      hasChanged = true;
    }
    for (const place of columns.keys())
      hasChanged = this.write(place, (columns.get(place) as Float64Array)[member]) || hasChanged;
    if (hasChanged) root.remeasure();
    return root;
  }

  /** Says whether the number is a duration. */
  private write(place: number, value: number): boolean {
    if (place < 0) return false;
    const step = this.stepAt[place];
    const index = place - (this.places.get(step) as number) + DURATION;
    if (index === DURATION) step.duration = value;
    else step.params[index] = value;
    return index === DURATION;
  }
}
