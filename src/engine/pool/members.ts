import { CHUNK_ROWS } from '../../simd/layout.js';
import type { NumberColumns, RowAction } from './row-action.js';

// The places of the columns that members have besides their action's. Times are the pool's.
export const BORN_AT = -1;
export const ENDS_AT = -2;
/** The member's age at its next callback or removal. */
export const NEXT_SIGNAL = -3;
/** The place of the values that a channel started from. */
export const startOf = (channel: number): number => -4 - channel;

/** Rows of a pool that are played together, with their numbers in columns. A row that is freed keeps its place. */
export class Members {
  /** How many have not been freed. */
  alive: number;
  /** None of them ends before this time. */
  firstEnd = -Infinity;
  /** Hears of each that is freed. */
  onFree: ((member: number) => void) | undefined;

  /**
   * A number that has no column is the `action`'s own. In `rows`, one that has been freed has the pool's capacity,
   * which is a spare row that any loop may write to.
   */
  constructor(
    readonly action: RowAction,
    readonly rows: Int32Array,
    readonly columns: NumberColumns,
  ) {
    this.alive = rows.length;
  }

  /** Makes the column if there is none. */
  columnAt(place: number): Float64Array {
    const { columns, rows, action } = this;
    if (!columns.has(place))
      columns.set(place, new Float64Array(rows.length).fill(action.numbers[place] ?? 0));
    return columns.get(place) as Float64Array;
  }
}

/** The places in which some members differ from one another, or from the first one's action. */
function differingPlaces(parts: readonly Members[]): Set<number> {
  const places = new Set<number>();
  const compared = new Set([parts[0].action]);
  const model = parts[0].action.numbers;
  for (const { action, columns } of parts) {
    for (const place of columns.keys()) places.add(place);
    for (let place = compared.has(action) ? 0 : model.length; place--;)
      if (!Object.is(action.numbers[place], model[place])) places.add(place);
    compared.add(action);
  }
  return places;
}

/** Copies the living members of actions with one key into as few sets as will fit a chunk each. */
export function regroup(parts: readonly Members[], spareRow: number): Members[] {
  const [first] = parts;
  const count = parts.reduce((sum, { alive }) => sum + alive, 0);
  if (parts.length === 1 && count === first.rows.length && count <= CHUNK_ROWS) return [first];

  function gather<List extends Int32Array | Float64Array>(
    out: List,
    source: (part: Members) => ArrayLike<number> | number,
  ): List {
    let at = 0;
    for (const part of parts) {
      const { rows, alive } = part;
      const values = source(part);
      if (typeof values === 'number') out.fill(values, at, at + alive);
      else if (alive === rows.length) out.set(values, at);
      else {
        for (let member = 0, next = at; member < rows.length; member++)
          if (rows[member] !== spareRow) out[next++] = values[member];
      }
      at += alive;
    }
    return out;
  }

  const rows = gather(new Int32Array(count), (part) => part.rows);
  const columns = new Map<number, Float64Array>();
  /** By the first part's array, the first place that has it. Places that share their arrays go on sharing one. */
  const firstPlaces = new Map<Float64Array | undefined, number>();
  for (const place of differingPlaces(parts)) {
    const twin = firstPlaces.get(first.columns.get(place)) ?? NaN;
    const isTwin = parts.every(
      ({ columns: own }) => own.has(twin) && own.get(twin) === own.get(place),
    );
    const sourceOf = (part: Members): Float64Array | number =>
      part.columns.get(place) ?? part.action.numbers[place];
    columns.set(place, (isTwin && columns.get(twin)) || gather(new Float64Array(count), sourceOf));
    if (!isTwin) firstPlaces.set(first.columns.get(place), place);
  }
  if (count <= CHUNK_ROWS) return [new Members(first.action, rows, columns)];
  return Array.from({ length: Math.ceil(count / CHUNK_ROWS) }, (_, piece) => {
    // Each piece is a copy, so that it does not keep the others in memory.
    const range = [piece * CHUNK_ROWS, (piece + 1) * CHUNK_ROWS] as const;
    const copies = new Map(
      Array.from(new Set(columns.values()), (all) => [all, all.slice(...range)]),
    );
    const own = new Map(
      Array.from(columns, ([place, all]) => [place, copies.get(all) as Float64Array]),
    );
    return new Members(first.action, rows.slice(...range), own);
  });
}
