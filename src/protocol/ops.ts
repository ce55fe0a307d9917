// The kinds of step. They are plain constants, so that a bundler inlines them.

/** Every op is below this. A step's head in the command stream has room for no more. */
export const OP_LIMIT = 256;

// The leaves.
export const BY = 0;
export const TO = 1;
export const MULTIPLY = 2;
export const TURN_TO = 3;
export const FROM = 4;
export const TWEEN = 5;
export const JUMP = 6;
export const BEZIER = 7;
export const SPLINE = 8;
export const TABLE = 9;
export const SPRING = 10;
export const POSE = 11;
export const ORBIT = 12;
export const BLINK = 13;
export const FRAMES = 14;
export const CUSTOM = 15;
export const SWITCH = 16;
export const FOLLOW = 17;
export const LOOK_AT = 18;
export const MIX = 19;
export const MIX_FROM = 20;
export const GLIDE = 21;
export const DRIFT = 22;
export const WOBBLE = 23;
export const CHASE = 24;
// The leaves from here on write no channel.
export const DELAY = 25;
export const CALL = 26;
export const REMOVE = 27;
export const TIMER = 28;
export const EMIT = 29;

// The steps that have children.
export const SEQUENCE = 128;
export const SPAWN = 129;
export const REPEAT = 130;
export const SPEED = 131;
export const EASE = 132;
export const REVERSE_TIME = 133;
export const YOYO = 134;
export const TARGETED = 135;

/** What a SWITCH does to its channel. */
export const OFF = 0;
export const ON = 1;
export const TOGGLE = 2;

/** The steps that read another target's position, which is their subject. */
export const WATCHERS: readonly number[] = [FOLLOW, LOOK_AT, CHASE];
/** The steps whose values the engine gives only as time really passes, and never to keyframes. */
export const STREAMED: readonly number[] = [FOLLOW, LOOK_AT, CHASE, WOBBLE];

/** Whether a step of this kind is sent with its subject: a callback, a target or a custom definition. */
export function hasSubject(op: number): boolean {
  return op === CALL || op === TARGETED || op === CUSTOM || WATCHERS.includes(op);
}

/** Whether a step is an `enter`: a `from` with one more parameter than it has channels. */
export function isEntrance(
  op: number,
  { channels, params }: { channels: readonly number[]; params: readonly unknown[] },
): boolean {
  return (op === FROM || op === MIX_FROM) && params.length > channels.length;
}

/** The parameters of a DELAY that is part of a stagger. What follows it still counts as the head of its action. */
export const STAGGERED: readonly number[] = [1];
