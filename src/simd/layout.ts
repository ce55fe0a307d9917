// The memory that the loops work in, counted in float64 words. AssemblyScript reads this file too.

/**
 * Rows are worked on this many at a time. Their numbers then stay in a core's second cache, and memory is read in
 * runs that are long enough to be fetched ahead. A quarter as many measured a fifth slower.
 */
export const CHUNK_ROWS = 4096;
/** A register holds one number for each row of a chunk. These many form a stack. */
export const REGISTERS = 255;
/**
 * The first register's address. Below it each register of the stack has two words, for when its number is
 * the same for all rows.
 */
export const FIRST_REGISTER = CHUNK_ROWS;
/** After the stack come registers that keep a chunk's columns, */
export const COLUMN_REGISTERS = 40;
/** then those that keep constants, */
export const CONSTANT_REGISTERS = 24;
/** and then room for tables. */
export const FIRST_TABLE =
  FIRST_REGISTER + (REGISTERS + COLUMN_REGISTERS + CONSTANT_REGISTERS) * CHUNK_ROWS;
export const TABLE_WORDS = 65_536;
export const MEMORY_WORDS = FIRST_TABLE + TABLE_WORDS;
