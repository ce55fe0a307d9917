import type { AnyDefinition } from '../../actions/custom.js';
import { toError } from '../../check.js';
import type { Cursor } from '../cursor.js';
import { CachingLeaf } from './caching-leaf.js';
import type { StepParts } from './step.js';

let startCount = 0;

/** Runs a user's `defineAction`. */
export class Custom extends CachingLeaf {
  /**
   * What the definition's `start` returned, by state address. The heap holds only the number of
   * that start, so that when a forecast restores the heap, a later lap's state is not taken for
   * this one's.
   */
  private readonly states = new Map<number, { readonly start: number; readonly state: unknown }>();
  private readonly values: Record<string, number> = {};

  constructor(
    parts: StepParts,
    private readonly name: string,
    private readonly definition: AnyDefinition | undefined,
    private readonly userParams: unknown,
  ) {
    super(parts, !parts.params[0]);
  }

  /** The cached sample, then the number of the start. */
  protected override extraSize(): number {
    return this.channels.length + 1;
  }

  protected override afterReadStart(cursor: Cursor, at: number): void {
    cursor.heap[at + 2 * this.channels.length] = ++startCount;
  }

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { definition, values } = this;
    if (!definition)
      throw new Error(
        `The worker has no action "${this.name}". Give it to serve({ actions }) in your own worker entry, and that entry to createRuntime({ worker }).`,
      );
    const names = definition.channels;
    for (let index = 0; index < names.length; index++)
      values[names[index]] = cursor.heap[at + index];
    const start = cursor.heap[at + 2 * names.length];
    let entry = this.states.get(at);
    try {
      if (entry?.start !== start) {
        entry = {
          start,
          state: definition.start
            ? definition.start({ ...values }, this.userParams)
            : this.userParams,
        };
        this.states.set(at, entry);
      }
      definition.update(cursor.progress, values, entry.state);
    } catch (error) {
      throw new Error(`${this.name}: ${toError(error).message}`, { cause: toError(error).stack });
    }
    for (let index = 0; index < names.length; index++) {
      out[index] = values[names[index]];
      if (!Number.isFinite(out[index]))
        throw new RangeError(
          `${this.name}: update() set "${names[index]}" to ${values[names[index]]}.`,
        );
    }
  }
}
