// The memory that the loops work in, counted in float64 words. AssemblyScript reads this file too.

/** Rows are worked on this many at a time, so that their numbers stay in a core's own cache. */
export const CHUNK_ROWS = 1024;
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
export const TABLE_WORDS = 64 * CHUNK_ROWS;
export const MEMORY_WORDS = FIRST_TABLE + TABLE_WORDS;

/** The words that each polynomial has in a table of them. */
export const TERMS = 6;
