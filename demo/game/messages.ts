export const VIEW = { width: 1120, height: 560 };

export interface Point {
  x: number;
  y: number;
}

/** What the player is holding down. */
export interface Controls {
  /** Each axis is -1, 0 or 1. */
  move: Point;
  /** In view pixels. */
  pointer: Point;
  pressed: 'mouse' | 'touch' | undefined;
  autoFire: boolean;
}

export type MenuKey = 'up' | 'down' | 'choose' | 'pause';

export type ToWorker =
  | { type: 'start'; canvas: OffscreenCanvas; resolution: number; meter: MessagePort }
  | { type: 'controls'; controls: Controls }
  | { type: 'key'; key: MenuKey }
  | { type: 'click'; at: Point };

export type Mode = 'title' | 'playing' | 'paused' | 'over';

export type ToPage =
  | { type: 'status'; mode: Mode; score: number; rows: number }
  | { type: 'problem'; message: string };

export function idleControls(): Controls {
  return { move: { x: 0, y: 0 }, pointer: { x: 0, y: 0 }, pressed: undefined, autoFire: false };
}
