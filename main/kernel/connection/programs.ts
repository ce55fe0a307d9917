import type { Recipe } from '../../../src/actions/action.js';
import { CALL } from '../../../src/protocol/ops.js';
import type { CommandEncoder } from './command-encoder.js';

type Callback = (target: object) => unknown;

/** Counts definitions in all runtimes, because a recipe may be defined in several. */
let latestStamp = 0;

/** The actions that the engine has been given. Each crosses once, and is freed when its last run ends. */
export class Programs {
  // These three are by program id.
  private readonly users: number[] = [];
  private readonly stamps: number[] = [];
  private readonly callbacks = new Map<number, Callback[]>();
  private readonly freeIds: number[] = [];
  /** The program whose definition is being written. */
  private defining = 0;

  /** `refOf` finds a target that an action names. Such a target is claimed before its action is used. */
  constructor(
    private readonly outbox: { readonly commands: CommandEncoder },
    private readonly refOf: (target: object) => number,
  ) {}

  /** Returns the engine's id for an action. Each call needs a `release`. */
  use(recipe: Recipe): number {
    if (this.stamps[recipe.program] === recipe.stamp) {
      this.users[recipe.program]++;
      return recipe.program;
    }
    const id = (this.defining = recipe.program = this.freeIds.pop() ?? this.users.length);
    this.stamps[id] = recipe.stamp = ++latestStamp;
    this.users[id] = 1;
    this.outbox.commands.define(id, recipe, this.numberSubject);
    return id;
  }

  private readonly numberSubject = ({ op, subject }: Recipe): number => {
    if (op !== CALL) return this.refOf(subject as object);
    const callbacks = this.callbacks.get(this.defining) ?? [];
    this.callbacks.set(this.defining, callbacks);
    return callbacks.push(subject as Callback) - 1;
  };

  callbackAt(id: number, index: number): Callback | undefined {
    return this.callbacks.get(id)?.[index];
  }

  release(id: number): void {
    if (--this.users[id]) return;
    this.callbacks.delete(id);
    this.stamps[id] = -1;
    this.freeIds.push(id);
    this.outbox.commands.forget(id);
  }
}
