import type { Recipe } from '../../../src/actions/action.js';
import type { Amount } from '../../../src/actions/per-row.js';
import * as word from '../../../src/protocol/pool.js';
import type { Kernel } from '../../kernel/seams.js';

type Operands = readonly (number | ArrayLike<number>)[];

/** One method for each command of `src/protocol/pool.ts`, which says what each does. */
export class PoolCommands {
  /** The last message that had a command after which the pool may have rows. */
  lastSeq = 0;

  constructor(
    private readonly connection: Kernel['connection'],
    private readonly stage: number,
  ) {}

  private tell(code: number, operands: Operands, object?: object): void {
    this.connection.commands.tellStage(this.stage, code, object, operands);
  }

  open(opening: word.PoolOpening): void {
    this.tell(word.OPEN_POOL, [], opening);
  }

  define(
    id: number,
    recipe: Recipe,
    notes: word.RowActionNotes,
    numberOf: (step: Recipe) => number,
  ): void {
    const { commands } = this.connection;
    commands.tellStage(this.stage, word.DEFINE_ROW_ACTION, notes, [id], [recipe, numberOf]);
  }

  forget(id: number): void {
    this.tell(word.FORGET_ROW_ACTION, [id]);
  }

  emit(
    id: number,
    first: number,
    rows: ArrayLike<number>,
    starts: ReadonlyMap<number, Amount>,
  ): void {
    const operands: Operands[number][] = [id, first, rows, starts.size];
    for (const [channel, values] of starts)
      operands.push(
        channel,
        typeof values === 'number' ? [values] : values.subarray(0, rows.length),
      );
    this.lastSeq = this.connection.seq;
    this.tell(word.EMIT_ROWS, operands);
  }

  kill(shownSerial: number, rows: ArrayLike<number>): void {
    this.tell(word.KILL_ROWS, [shownSerial, rows]);
  }

  killRowsOf(id: number): void {
    this.tell(word.KILL_ROWS_OF, [id]);
  }

  askIfEmpty(): void {
    this.lastSeq = this.connection.seq;
    this.tell(word.ASK_IF_EMPTY, []);
  }
}
