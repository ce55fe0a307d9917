import type { Recipe } from '../../src/actions/action.js';
import type { CustomSubject } from '../../src/actions/custom.js';
import type { CommandWriter } from '../../src/protocol/command-writer.js';
import { DEFINE, FORGET } from '../../src/protocol/commands.js';
import { CALL, CUSTOM, FOLLOW, LOOK_AT, TARGETED } from '../../src/protocol/ops.js';
import type { Outbox } from '../link/outbox.js';
import type { Survey } from './survey.js';

/** The actions that the engine holds. Each crosses once, and is freed when its last run ends. */
export class Programs {
  readonly surveys: (Survey | undefined)[] = [];
  private readonly users: number[] = [];
  private readonly free: number[] = [];

  /** `refOf` gives a guest a slot, which it keeps for as long as any run uses the action. */
  constructor(
    private readonly outbox: Outbox,
    private readonly refOf: (target: object) => number,
  ) {}

  /** The engine's id for an action. Each call needs a `release`. */
  use(survey: Survey): number {
    if (this.surveys[survey.program] !== survey) {
      // Giving out a slot is a command of its own, which must not land inside this one.
      for (const guest of survey.guests?.keys() ?? []) this.refOf(guest);
      const id = (survey.program = this.free.pop() ?? this.surveys.length);
      this.surveys[id] = survey;
      this.users[id] = 0;
      survey.callbacks &&= [];
      const { commands } = this.outbox;
      commands.push(DEFINE, id);
      this.encode(survey.recipe, survey, commands);
    }
    this.users[survey.program]++;
    return survey.program;
  }

  release(id: number): void {
    if (--this.users[id]) return;
    this.surveys[id] = undefined;
    this.free.push(id);
    this.outbox.commands.push(FORGET, id);
  }

  /** Writes: kind, duration, subject; then channels, parameters, bindings and children, each after its count. */
  private encode(recipe: Recipe, survey: Survey, out: CommandWriter): void {
    const { duration, channels, params, children } = recipe;
    const subject = this.subjectOf(recipe, survey, out);
    out.reserve(8 + channels.length + params.length);
    const { numbers } = out;
    let at = out.length;
    let bound = +(typeof duration !== 'number');
    numbers[at++] = recipe.op;
    numbers[at++] = typeof duration === 'number' ? duration : duration[0];
    numbers[at++] = subject;
    numbers[at++] = channels.length;
    for (const channel of channels) numbers[at++] = channel;
    numbers[at++] = params.length;
    for (const param of params)
      numbers[at++] = typeof param === 'number' ? param : (bound++, param[0]);
    numbers[at++] = bound;
    out.length = at;
    if (bound)
      [duration, ...params].forEach(
        (rows, index) => typeof rows === 'number' || out.push(index - 1, out.attach(rows)),
      );
    out.push(children.length);
    for (const child of children) this.encode(child, survey, out);
  }

  private subjectOf({ op, subject }: Recipe, survey: Survey, out: CommandWriter): number {
    if (op === CALL) return (survey.callbacks ??= []).push(subject as () => unknown) - 1;
    if (op === TARGETED || op === FOLLOW || op === LOOK_AT) return this.refOf(subject as object);
    if (op !== CUSTOM) return 0;
    const { definition, params } = subject as CustomSubject;
    // Not enumerable, so it reaches an inline engine but is left behind by a post to a worker.
    return out.attach(
      Object.defineProperty({ name: definition.name, params }, 'definition', { value: definition }),
    );
  }
}
