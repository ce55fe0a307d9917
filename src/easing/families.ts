/**
 * The named families. An easing travels as numbers: mirrored, family, shape, then its arguments.
 */
export const FAMILIES = [
  'quad',
  'cubic',
  'quart',
  'quint',
  'sine',
  'expo',
  'circ',
  'bounce',
  'back',
  'elastic',
  'power',
] as const;

export const QUAD = 0;
export const CUBIC = 1;
export const QUART = 2;
export const QUINT = 3;
export const SINE = 4;
export const EXPO = 5;
export const CIRC = 6;
export const BOUNCE = 7;
/** From here to POWER, a family takes one number. */
export const BACK = 8;
export const ELASTIC = 9;
export const POWER = 10;
export const LINEAR = 11;
/** Arguments: x1, y1, x2, y2. */
export const CSS_BEZIER = 12;
/** Arguments: the number of steps, whether it jumps at the start, and whether at the end. */
export const CSS_STEPS = 13;
/** Arguments: all the inputs, then all the outputs. */
export const POINTS = 14;

export const SHAPES = ['In', 'Out', 'InOut'] as const;
export const IN = 0;
export const OUT = 1;
export const IN_OUT = 2;
