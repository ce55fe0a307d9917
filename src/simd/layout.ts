// The memory that the loops work in, counted in float64 words. AssemblyScript reads this file too.

/** Rows are worked on this many at a time, so that their numbers stay in a core's own cache. */
export const CHUNK_ROWS = 1024;
/** A register holds one number for each row of a chunk. */
export const REGISTERS = 255;
/**
 * The first register's address. Below it each register has two words, for when its number is the same
 * for all rows.
 */
export const FIRST_REGISTER = CHUNK_ROWS;
export const MEMORY_WORDS = FIRST_REGISTER + REGISTERS * CHUNK_ROWS;
