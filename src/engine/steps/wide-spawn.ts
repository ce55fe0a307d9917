import { OWN_TARGET } from '../../protocol/commands.js';
import { BEFORE, EPSILON, PRIMED, type Cursor } from '../cursor.js';
import type { LaneBuilder } from '../lane-builder.js';
import { Sequence } from './sequence.js';
import { Delay } from './signals.js';
import { SpanIndex } from './span-index.js';
import { FEWEST_WIDE, Spawn } from './spawn.js';
import { ByCell, type CellUse, type Step, type StepParts } from './step.js';

/** The time before which a step only waits. */
function waitOf(step: Step): number {
  if (step instanceof Spawn)
    return step.children.reduce((least, child) => Math.min(least, waitOf(child)), Infinity);
  const [first] = step.children;
  return step instanceof Sequence && first instanceof Delay ? first.duration : 0;
}

/** A spawn whose moves visit only the children that have their turn in them. */
class IndexedSpawn extends Spawn {
  private index: SpanIndex | undefined;

  constructor(parts: StepParts) {
    super(parts);
    this.index = new SpanIndex(
      parts.children.map(waitOf),
      parts.children.map(({ duration }) => duration),
    );
  }

  override childrenIn(low: number, high: number): readonly Step[] {
    const { index, children, duration } = this;
    const from = Math.min(low, duration) - 2 * EPSILON;
    const to = high + 2 * EPSILON;
    if (!index || index.allMeet(from, to)) return children;
    return index.meeting(from, to).map((child) => children[child]);
  }

  /** Durations that differ by row would need an index for each row. */
  override remeasure(): void {
    super.remeasure();
    this.index = undefined;
  }
}

function spawnOf(children: readonly Step[]): Spawn {
  const duration = children.reduce((longest, child) => Math.max(longest, child.duration), 0);
  const Kind = children.length < FEWEST_WIDE ? Spawn : IndexedSpawn;
  return new Kind({ duration, channels: [], params: [], children });
}

/** Puts together the children that share a cell whose start some step reads. `uses` is by child. */
function groupRivals(children: readonly Step[], uses: readonly CellUse[][]): Step[][] {
  const leaders = [...children.keys()];
  const leaderOf = (child: number): number => {
    while (leaders[child] !== child) child = leaders[child] = leaders[leaders[child]];
    return child;
  };
  const readers = new ByCell<number>();
  uses.forEach((own, child) => own.forEach((use) => use.readsStart && readers.set(use, child)));
  uses.forEach((own, child) => {
    for (const use of own) leaders[leaderOf(child)] = leaderOf(readers.get(use) ?? child);
  });
  const groups = new Map<number, Step[]>();
  children.forEach((step, child) => {
    if (!groups.get(leaderOf(child))?.push(step)) groups.set(leaderOf(child), [step]);
  });
  return [...groups.values()];
}

/**
 * A spawn of many children, such as a timeline. Masks of channels cannot tell named targets apart, so it groups its
 * children by the cells that they share, and a To step then stops only those of its own group.
 */
export class WideSpawn extends IndexedSpawn {
  /** The children, grouped. There are no groups unless some child names a target. */
  private readonly groups: Step[][] = [];
  /** The named targets that would share cells with the run's own, if they were that one. */
  private readonly possibleOwnTargets = new Set<number>();
  /** The groups as the children of one spawn, which has no state and is no part of the tree. */
  private grouped: Spawn | undefined;
  /** The children's uses, outside any `targeted`. They are kept so that the first seek need not walk them again. */
  private readonly uses: readonly CellUse[];

  constructor(parts: StepParts) {
    super(parts);
    const { children } = parts;
    const uses = children.map((child) => {
      const own: CellUse[] = [];
      child.collectUses(own, OWN_TARGET);
      return own;
    });
    const all = (this.uses = uses.flat());
    if (all.every(({ ref }) => ref === OWN_TARGET)) return;
    const ownChannels = new Set(all.flatMap((use) => (use.ref === OWN_TARGET ? use.channel : [])));
    for (const { ref, channel } of all)
      if (ref !== OWN_TARGET && ownChannels.has(channel)) this.possibleOwnTargets.add(ref);
    this.groups = groupRivals(children, uses);
    this.grouped = this.joinGroups();
    this.overlaps &&=
      this.possibleOwnTargets.size > 0 || this.grouped.children.some(({ overlaps }) => overlaps);
  }

  private joinGroups(): Spawn {
    const grouped = spawnOf(this.groups.map((group) => (group[1] ? spawnOf(group) : group[0])));
    grouped.contested = false;
    return grouped;
  }

  override collectUses(uses: CellUse[], ref: number): void {
    if (ref !== OWN_TARGET) return super.collectUses(uses, ref);
    for (const use of this.uses) uses.push(use);
  }

  override remeasure(): void {
    super.remeasure();
    this.grouped &&= this.joinGroups();
  }

  override advance(cursor: Cursor): void {
    const { grouped } = this;
    if (!grouped || this.possibleOwnTargets.has(cursor.ref)) return super.advance(cursor);
    if (cursor.from === BEFORE) {
      this.prime(cursor);
      cursor.from = PRIMED;
    }
    if (this.hasSignals) cursor.emitInOrder(grouped);
    else grouped.advance(cursor);
  }

  override describeLanes(builder: LaneBuilder): boolean {
    return !this.grouped && super.describeLanes(builder);
  }
}
