// Events are records of EVENT_SIZE numbers, in the order they happened.

export const EVENT_SIZE = 10;
export const KIND = 0;
export const EVENT_RUN = 1;
export const EVENT_REF = 2;
export const EVENT_PROGRAM = 3;
/** A callback's index in its program, or a timer's dt. */
export const EVENT_VALUE = 4;
/** The run's own time at the event's tick. */
export const RUN_TIME = 5;
/** The `CLOCK` of the frame or patch that must be shown first. */
export const EVENT_CLOCK = 6;
/** The last command message that the engine had applied. */
export const EVENT_SEQ = 7;
/** The run's own target, which differs from EVENT_REF inside `targeted`. */
export const EVENT_OWN_REF = 8;
/** The clock at which the event really fell, somewhere within its tick. */
export const MOMENT = 9;

// Kinds.
export const CALLED = 0;
export const REMOVED = 1;
export const FIRED = 2;
export const ENDED = 3;
/** A step threw. The error is next in the report's `errors`. */
export const FAILED = 4;
