import { FormulaGroup, formulaFor } from './formula-group.js';
import type { Group } from './group.js';
import { regroup, type Members } from './members.js';
import type { PoolRows } from './pool-rows.js';
import { SteppedGroup, type Stepper } from './stepped-group.js';

/** A formula of this many rows costs far more than calling it does, so joining it to others would gain nothing. */
const LARGE_ENOUGH = 512;

/** The groups of a pool. It keeps them few and full, however the rows come and go. */
export class Groups {
  /** By their actions' key, oldest first. */
  readonly byKey = new Map<string, Group[]>();
  /** The groups whose numbers had no formula together with a neighbour's. */
  private readonly unjoinable = new WeakSet<Group>();

  constructor(
    private readonly rows: PoolRows,
    private readonly stepper: Stepper,
  ) {}

  get bytes(): number {
    let bytes = this.stepper.heap.words.byteLength;
    for (const { members } of this.all())
      bytes += members.rows.length * (4 + 8 * members.columns.size);
    return bytes;
  }

  *all(): Generator<Group> {
    for (const groups of this.byKey.values()) yield* groups;
  }

  /**
   * The order to play them in. Groups of many ages have rows in the same lines of memory, so neighbours go together.
   * Those that have callbacks go first, oldest first.
   */
  inOrder(): Group[] {
    const rankOf = ({ members, firstChunk }: Group): number =>
      members.action.program.root.hasSignals ? -1 : firstChunk;
    return [...this.all()].sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** Makes groups of the rows that begin in one tick, and lists them. */
  add(newborn: readonly Members[]): Group[] {
    const { rows, stepper, byKey } = this;
    const alike = new Map<string, Members[]>();
    for (const members of newborn)
      if (members.alive && !alike.get(members.action.key)?.push(members))
        alike.set(members.action.key, [members]);
    return [...alike].flatMap(([key, parts]) =>
      regroup(parts, rows.capacity).map((members) => {
        const group = this.byFormula(members) ?? new SteppedGroup(members, rows, stepper);
        rows.seat(members);
        if (!byKey.get(key)?.push(group)) byKey.set(key, [group]);
        return group;
      }),
    );
  }

  private byFormula(members: Members): FormulaGroup | undefined {
    const formula = formulaFor(members);
    return formula && new FormulaGroup(members, this.rows, formula, this.stepper.events);
  }

  /**
   * Drops the groups that are empty, and copies those that are half empty. A small one joins its older neighbour
   * once it is half that size, so a row is copied only a few times.
   */
  tidy(): void {
    for (const [key, groups] of this.byKey) {
      const kept: Group[] = [];
      for (let group of groups) {
        const { alive, rows } = group.members;
        if (!alive) continue;
        while (this.shouldJoin(kept.at(-1), group)) {
          const joined = this.join([kept.at(-1) as Group, group]);
          if (!joined) break;
          kept.pop();
          group = joined;
        }
        const isSparse = group.members.rows === rows && 2 * alive < rows.length && rows.length > 16;
        kept.push((isSparse && this.mayJoin(group) && this.join([group])) || group);
      }
      if (kept.length) this.byKey.set(key, kept);
      else this.byKey.delete(key);
    }
    this.stepper.heap.trim();
  }

  private mayJoin(group: Group): boolean {
    return group instanceof FormulaGroup && !this.unjoinable.has(group);
  }

  private shouldJoin(older: Group | undefined, newer: Group): boolean {
    if (!older || !this.mayJoin(older) || !this.mayJoin(newer)) return false;
    const [olderCount, newerCount] = [older.members.alive, newer.members.alive];
    const isSmall = Math.max(olderCount, newerCount) < LARGE_ENOUGH;
    return isSmall && olderCount <= 2 * newerCount;
  }

  private join(groups: readonly Group[]): Group | undefined {
    const parts = groups.map(({ members }) => members);
    const [members] = regroup(parts, this.rows.capacity);
    const joined = this.byFormula(members);
    if (joined) this.rows.seat(members);
    else this.unjoinable.add(groups[0]);
    return joined;
  }
}
