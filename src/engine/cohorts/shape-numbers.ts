import { EqualColumns, Quantity, quantityOf } from '../formula/quantity.js';
import { DURATION, type Program } from '../program.js';
import { fixedParams } from '../shape.js';
import { Leaf } from '../steps/leaf.js';
import type { Step } from '../steps/step.js';

/** The numbers of one step for each of some members: the first member's, and a column where any differs. */
interface StepNumbers {
  readonly step: Step;
  readonly fixed: number;
  /** The duration, and then the parameters. */
  readonly first: Float64Array;
  readonly columns: (Float64Array | undefined)[];
  readonly children: readonly StepNumbers[];
}

/** Collects the numbers of programs that have one shape, by the steps of the first of them. */
export class ShapeNumbers {
  private readonly byStep = new Map<Step, StepNumbers>();
  private readonly root: StepNumbers;
  readonly equalColumns = new EqualColumns();

  constructor(
    readonly program: Program,
    row: number,
    private readonly members: number,
  ) {
    this.root = this.mirror(program.bindRow(row));
  }

  private mirror(step: Step): StepNumbers {
    const first = Float64Array.from([step.duration].concat(step.params));
    const children = step.children.map((child) => this.mirror(child));
    const numbers = { step, fixed: fixedParams(step), first, columns: [], children };
    this.byStep.set(step, numbers);
    return numbers;
  }

  /** Takes a member's numbers, and says whether its program really has the shape. */
  add(member: number, program: Program, row: number): boolean {
    if (program !== this.program) return this.addStep(member, this.root, program.bindRow(row));
    for (const { step, index, rows } of program.bindings)
      this.set(this.byStep.get(step) as StepNumbers, index + 1, member, rows[row]);
    return true;
  }

  private addStep(member: number, numbers: StepNumbers, step: Step): boolean {
    const { first, fixed, children, step: model } = numbers;
    const { params } = step;
    if (step.constructor !== model.constructor || step.owns !== model.owns) return false;
    if (params.length !== first.length - 1 || step.children.length !== children.length)
      return false;
    if (step instanceof Leaf) {
      const { channels } = model as Leaf;
      if (step.channels.length !== channels.length) return false;
      for (let index = 0; index < channels.length; index++)
        if (step.channels[index] !== channels[index]) return false;
    }
    for (let index = 0; index < fixed; index++)
      if (params[index] !== first[index + 1]) return false;
    this.set(numbers, 0, member, step.duration);
    for (let index = fixed; index < params.length; index++)
      this.set(numbers, index + 1, member, params[index]);
    for (let index = 0; index < children.length; index++)
      if (!this.addStep(member, children[index], step.children[index])) return false;
    return true;
  }

  private set({ first, columns }: StepNumbers, at: number, member: number, value: number): void {
    if (!Object.is(value, first[at]))
      (columns[at] ??= new Float64Array(this.members).fill(first[at]))[member] = value;
  }

  /** A step's parameter, or its DURATION, for all the members. */
  readonly numberOf = (step: Step, index: number): Quantity => {
    const { first, columns } = this.byStep.get(step) as StepNumbers;
    const values = columns[index - DURATION];
    if (!values) return new Quantity(first[index - DURATION]);
    return this.equalColumns.shared(quantityOf(values));
  };
}
