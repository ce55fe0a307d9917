// What the scenes of every library share. Each moves for longer than the block lasts.

type SceneName =
  | 'tween'
  | 'bezier'
  | 'jumps'
  | 'stacked'
  | 'sequence'
  | 'drift'
  | 'retarget'
  | 'spring'
  | 'path'
  | 'timeline'
  | 'colour'
  | 'wipe'
  | 'filter';

/** Each starts its scene on the box, and resolves when the library says that it runs. */
export type Scenes = Record<SceneName, (box: HTMLElement) => void | Promise<void>>;

export const SECONDS = 3;
export const DISTANCE = 260;
export const HEIGHT = 50;
export const JUMPS = 5;
export const BOUNCE_SECONDS = 0.3;
export const RETARGET_AFTER_MS = 100;
/** So soft that it is still on its first swing when the block ends. */
export const SPRING = { stiffness: 2, damping: 1, mass: 1 };

export const CURVE = [
  { x: 60, y: -90 },
  { x: 200, y: 90 },
  { x: DISTANCE, y: 0 },
] as const;
export const CURVE_PATH = `M0 0 C${CURVE.map(({ x, y }) => `${x} ${y}`).join(' ')}`;
export const PATH = 'M0 0 Q40 -70 80 0 T160 0 L260 -40';

/** The corners of the sequence and of the timeline. */
export const STOPS = [1, 2, 3, 4, 5, 6].map((i) => ({ x: i * 40, y: i % 2 ? -30 : 30 }));
export const STEP_SECONDS = SECONDS / STOPS.length;

export const COLOUR = '#ffe010';
export const WIPE = ['inset(0% 100% 0% 0%)', 'inset(0% 0% 0% 0%)'];
export const FILTER = ['hue-rotate(0deg)', 'hue-rotate(360deg)'];

/** Makes the box so wide that a wipe uncovers more than a pixel in each frame. */
export function widened(box: HTMLElement): HTMLElement {
  box.style.width = `${DISTANCE}px`;
  return box;
}

export function countCall(): void {
  document.body.dataset.calls = String(Number(document.body.dataset.calls ?? 0) + 1);
}
