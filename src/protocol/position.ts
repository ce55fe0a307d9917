// The engine knows no text. A property whose value is text has a channel for its position, which says which of
// the page's blends is in force and how far along it is, and one for the position that the blend's step found.

/** A position is a blend's id times this, plus its progress. No easing or spring overshoots by half as much. */
export const POSITIONS_PER_BLEND = 1024;

// The names of the two channels end in these.
export const POSITION = '#at';
export const FOUND = '#found';
