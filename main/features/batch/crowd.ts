import { BLINK, SPRING } from '../../../src/protocol/ops.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import type { Kernel, Store, WholeRun } from '../../kernel/seams.js';

/** What a crowd needs of its batch's store. */
interface CrowdedStore extends Store {
  copyCrowdTo(row: number): void;
}

/**
 * The rows of a batch that nobody has told apart. They share one slot, so a run on all of them has one claim, and
 * costs the page what a run on one object does. A row is singled out when it is first named, and each such run
 * then has it as one more target.
 */
export class Crowd {
  /** By chunk of rows, those that are singled out. */
  readonly singledIn = new Map<number, number[]>();
  /** Once a run has blinked the crowd: by row, the whole value of the `visible` channel on screen. See BLINKING. */
  visible: Uint8Array | undefined;
  /** By row. It is empty until one is singled out. */
  private isSingled = new Uint8Array(0);
  private singledCount = 0;

  /** `handles` has the rows that users have asked for. */
  constructor(
    private readonly store: CrowdedStore,
    private readonly kernel: Kernel,
    private readonly handles: ReadonlyMap<number, object>,
  ) {}

  /** The slots of the rows that are singled out, and the crowd's unless it is empty. */
  get slots(): number[] {
    const { store } = this;
    const slots = [...this.singledIn.values()].flat();
    if (this.singledCount < store.size) slots.push(store.crowd);
    return slots;
  }

  has(row: number): boolean {
    return !(this.isSingled.length && this.isSingled[row]);
  }

  /** Returns the row's slot. */
  singleOut(row: number): number {
    const { store } = this;
    if (!this.isSingled.length) this.isSingled = new Uint8Array(store.size);
    if (this.isSingled[row]) return row;
    this.isSingled[row] = 1;
    const chunk = Math.floor(row / CHUNK_ROWS);
    if (!this.singledIn.get(chunk)?.push(row)) this.singledIn.set(chunk, [row]);
    const isLast = ++this.singledCount === store.size;
    store.copyCrowdTo(row);
    store.noteVisible(row, this.visible?.[row] ?? 0);
    for (const claim of store.claimsOn(store.crowd)) {
      const group = claim.run.changeGroup();
      group.refs?.push(store.refOf(row));
      if (isLast) {
        (group.dropped ??= new Set()).add(store.refOf(store.crowd));
        store.removeClaim(store.crowd, claim);
      } else group.remaining++;
    }
    this.kernel.connection.commands.singleOut(store.refOf(row), true);
    return row;
  }

  cover({ needsEach, ops, delays, scope }: WholeRun): boolean {
    const { size } = this.store;
    if (needsEach) {
      for (let row = 0; row < size; row++) this.singleOut(row);
      return true;
    }
    this.takeBackIdle(scope);
    if (ops.has(BLINK)) this.visible ??= new Uint8Array(size);
    if (scope.pausesTargets)
      for (const [row, handle] of this.handles)
        if (scope.isTargetPaused(handle)) this.singleOut(row);
    // A spring takes over from older runs only on the rows that start at once.
    if (delays && ops.has(SPRING) && this.store.claimsOn(this.store.crowd).length)
      for (let row = 0; row < size; row++) if (!delays[row]) this.singleOut(row);
    return false;
  }

  /** While no run has the crowd, a row that no run has either differs from it in nothing. */
  private takeBackIdle(scope: WholeRun['scope']): void {
    const { store, singledIn } = this;
    if (store.claimsOn(store.crowd).length) return;
    for (const [chunk, rows] of singledIn) {
      const kept = rows.filter((row) => {
        const handle = this.handles.get(row);
        if (store.claimsOn(row).length || (handle && scope.isTargetPaused(handle))) return true;
        this.isSingled[row] = 0;
        if (this.visible) this.visible[row] = 0;
        this.singledCount--;
        this.kernel.connection.commands.singleOut(store.refOf(row), false);
        return false;
      });
      if (kept.length) singledIn.set(chunk, kept);
      else singledIn.delete(chunk);
    }
  }
}
