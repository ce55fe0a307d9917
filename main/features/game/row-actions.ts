import { Action, leaf, type Recipe } from '../../../src/actions/action.js';
import { ROTATION, ROTATION_X, Z } from '../../../src/channels.js';
import { CALL, EMIT, LOOK_AT } from '../../../src/protocol/ops.js';
import {
  DEFAULT_SETTINGS,
  endRun,
  infoOf,
  startRun,
  type Kernel,
  type Run,
  type RunScope,
} from '../../kernel/seams.js';
import type { PoolCommands } from './pool-commands.js';
import { eachStep, type RowAction } from './row-action.js';

/** The engine keeps this many of the latest actions that the page has emitted with. */
const MOST_KEPT = 64;
/** A callback's number and a row's must fit one float64 together. */
const CALLBACK_NUMBERS = 2 ** 30;

export const HIDDEN_SETTINGS = { ...DEFAULT_SETTINGS, unlisted: true, compositor: false };

/** What an EMIT step carries. */
export interface Emitter {
  /** Throws unless its pool is one that a runtime can use. */
  check(where: string, kernel: Kernel): void;
  /** Keeps its pool ready for it, and returns what lets go. `stop` is called if it can emit no more. */
  hold(stop: () => void): () => void;
}

/** An action that the engine has been given. */
export interface Defined {
  readonly id: number;
  readonly action: RowAction;
  /** The last message after which it may have new rows. */
  lastSeq: number;
  /** What stops each of the emitters that have it. */
  readonly holders: Set<() => void>;
  /** What frees all that the page keeps for its rows. */
  readonly undo: (() => void)[];
}

/** The actions that one pool's engine knows, and what the page keeps for their rows: callbacks, and targets that they watch. */
export class RowActions {
  readonly callbacks = new Map<number, (row: object) => unknown>();
  /** By the user's recipe, or by an emitter. The latest to be defined is last. */
  private readonly byKey = new Map<object, Defined>();
  private readonly keyOf = new Map<number, object>();
  /** The keys of those that can be forgotten at any time, oldest first. */
  private readonly plain = new Set<object>();
  private lastId = 0;
  private lastCallback = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly scope: RunScope,
    private readonly commands: PoolCommands,
  ) {}

  get(key: object): Defined | undefined {
    return this.byKey.get(key);
  }

  newId(): number {
    return ++this.lastId;
  }

  /**
   * With `isKept`, it stays until it is forgotten. It returns nothing if a target that the action watches has
   * been destroyed, and throws if one has no position.
   */
  define(key: object, id: number, action: RowAction, isKept: boolean): Defined | undefined {
    const { byKey, plain, kernel } = this;
    const defined: Defined = { id, action, lastSeq: 0, holders: new Set(), undo: [] };
    let isPossible = false;
    try {
      const watches = action.notes.isReported ? this.keepFor(defined) : [];
      for (const run of watches) kernel.runs.whenEnded(run, () => this.end(key, defined));
      isPossible = watches.every(({ outcome }) => !outcome);
    } finally {
      while (!isPossible && defined.undo.length) defined.undo.pop()?.();
    }
    if (!isPossible) return undefined;
    byKey.set(key, defined);
    this.keyOf.set(id, key);
    this.commands.define(id, action.recipe, action.notes, (step) =>
      step.op === CALL
        ? this.addCallback(step, defined)
        : kernel.stores.refOf(step.subject as object),
    );
    if (!isKept && !action.notes.isReported && plain.add(key).size > MOST_KEPT)
      this.forget(plain.values().next().value as object);
    return defined;
  }

  private addCallback({ subject }: Recipe, { undo }: Defined): number {
    const number = (this.lastCallback = (this.lastCallback + 1) % CALLBACK_NUMBERS);
    this.callbacks.set(number, subject as (row: object) => unknown);
    undo.push(() => this.callbacks.delete(number));
    return number;
  }

  /** Rows have no run, so a hidden one looks at each target that they watch. That gives it a node in the engine. */
  private keepFor({ action, undo }: Defined): Run[] {
    const { kernel, scope } = this;
    const runs: Run[] = [];
    for (const [target, { reads }] of infoOf(action.recipe).namedTargets ?? []) {
      const angle = reads & (1 << Z) ? ROTATION_X : ROTATION;
      const look = new Action(leaf('chase', LOOK_AT, Infinity, [angle], [], target));
      const request = {
        where: 'emit',
        scope,
        targets: {},
        action: look,
        settings: HIDDEN_SETTINGS,
      };
      const run = startRun(kernel, request);
      runs.push(run);
      undo.push(() => endRun(kernel, run));
    }
    eachStep(action.recipe, (step) => {
      if (step.op !== EMIT) return;
      const emitter = step.subject as Emitter;
      emitter.check('emit', kernel);
      undo.push(emitter.hold(() => {}));
    });
    return runs;
  }

  /** A target that an action watches has gone, and the action ends, as it would on an object. */
  private end(key: object, defined: Defined): void {
    if (this.byKey.get(key) !== defined) return;
    this.commands.killRowsOf(defined.id);
    this.forget(key);
    for (const stop of [...defined.holders]) stop();
  }

  forget(key: object): void {
    const defined = this.byKey.get(key);
    if (!defined) return;
    this.byKey.delete(key);
    this.keyOf.delete(defined.id);
    this.plain.delete(key);
    this.commands.forget(defined.id);
    while (defined.undo.length) defined.undo.pop()?.();
  }

  /** The engine, which had applied message `seq`, has said that an action has no rows. */
  noteNoRows(id: number, seq: number): void {
    const key = this.keyOf.get(id);
    const defined = key && this.byKey.get(key);
    if (defined && !defined.holders.size && seq >= defined.lastSeq) this.forget(key);
  }

  /** The pool has no rows. Unless `all`, the actions that cost nothing to keep stay, and so do emitters'. */
  forgetUnused(all: boolean): void {
    for (const [key, { holders }] of [...this.byKey]) {
      if (all) for (const stop of [...holders]) stop();
      if (all || !(holders.size || this.plain.has(key))) this.forget(key);
    }
  }
}
