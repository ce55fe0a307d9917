import type { Pool } from 'tickwright/game';

/** The rows that are alive and shown, in order. */
export function aliveRows({ values }: Pick<Pool, 'values'>): number[] {
  return [...values.visible.keys()].filter((row) => values.visible[row]);
}

/** One channel of those rows. */
export function aliveValues(pool: Pick<Pool, 'values'>, channel: string): number[] {
  return aliveRows(pool).map((row) => pool.values[channel][row]);
}

export const ascending = (values: number[]) => values.toSorted((a, b) => a - b);
export const gapsOf = (values: number[]) =>
  ascending(values).flatMap((value, index, all) => (index ? value - all[index - 1] : []));
