import type { Recipe } from '../../src/actions/action.js';
import type { CustomSubject } from '../../src/actions/custom.js';
import { amountAt } from '../../src/actions/per-row.js';
import type { CommandWriter } from '../../src/protocol/command-writer.js';
import {
  CHANNEL_UNIT,
  CHILD_UNIT,
  DEFINE,
  FORGET,
  HAS_BINDINGS,
} from '../../src/protocol/commands.js';
import { CALL, CUSTOM, hasSubject } from '../../src/protocol/ops.js';
import type { Outbox } from '../link/outbox.js';
import type { Survey } from './survey.js';

let latestStamp = 0;

/** The actions that the engine holds. Each crosses once, and is freed when its last run ends. */
export class Programs {
  readonly surveys: (Survey | undefined)[] = [];
  private readonly users: number[] = [];
  private readonly stamps: number[] = [];
  private readonly free: number[] = [];

  /** `refOf` gives a guest a slot, which it keeps for as long as any run uses the action. */
  constructor(
    private readonly outbox: Outbox,
    private readonly refOf: (target: object) => number,
  ) {}

  /** The engine's id for an action. Each call needs a `release`. */
  use(recipe: Recipe, survey: Survey): number {
    if (this.stamps[recipe.program] === recipe.stamp) {
      this.users[recipe.program]++;
      return recipe.program;
    }
    // Giving out a slot is a command of its own, which must not land inside this one.
    if (survey.guests) for (const guest of survey.guests.keys()) this.refOf(guest);
    const id = (recipe.program = this.free.pop() ?? this.surveys.length);
    this.surveys[id] = survey;
    this.stamps[id] = recipe.stamp = ++latestStamp;
    this.users[id] = 1;
    survey.callbacks &&= [];
    const { commands } = this.outbox;
    commands.push(DEFINE, id);
    this.encode(recipe, survey, commands);
    return id;
  }

  release(id: number): void {
    if (--this.users[id]) return;
    this.surveys[id] = undefined;
    this.stamps[id] = -1;
    this.free.push(id);
    this.outbox.commands.push(FORGET, id);
  }

  private encode(recipe: Recipe, survey: Survey, out: CommandWriter): void {
    const { op, duration, channels, params, children } = recipe;
    out.reserve(4 + channels.length + params.length);
    const { numbers } = out;
    const head = out.length;
    let at = head + 1;
    let bound = typeof duration === 'number' ? 0 : 1;
    numbers[at++] = params.length;
    numbers[at++] = amountAt(duration, 0);
    if (hasSubject(op)) numbers[at++] = this.subjectOf(recipe, survey, out);
    for (let index = 0; index < channels.length; index++) numbers[at++] = channels[index];
    for (let index = 0; index < params.length; index++) {
      const param = params[index];
      if (typeof param !== 'number') bound++;
      numbers[at++] = amountAt(param, 0);
    }
    numbers[head] =
      op + (bound && HAS_BINDINGS) + channels.length * CHANNEL_UNIT + children.length * CHILD_UNIT;
    out.length = at;
    if (bound) {
      out.push(bound);
      [duration, ...params].forEach(
        (rows, index) => typeof rows === 'number' || out.push(index - 1, out.attach(rows)),
      );
    }
    for (let index = 0; index < children.length; index++) this.encode(children[index], survey, out);
  }

  private subjectOf({ op, subject }: Recipe, survey: Survey, out: CommandWriter): number {
    if (op === CALL) return (survey.callbacks ??= []).push(subject as () => unknown) - 1;
    if (op !== CUSTOM) return this.refOf(subject as object);
    const { definition, params } = subject as CustomSubject;
    // Not enumerable, so it reaches an inline engine but is left behind by a post to a worker.
    return out.attach(
      Object.defineProperty({ name: definition.name, params }, 'definition', { value: definition }),
    );
  }
}
