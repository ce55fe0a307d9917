// What the scenes of every library share. Only the boxes can be seen, so the scroll itself changes no pixel.

/** `box` is fixed to the viewport, but in the pinned scene it is inside `section`. */
export interface Stage {
  readonly box: HTMLElement;
  /** It begins at the middle of the viewport, and is RANGE tall. The pinned one is at the top, and short. */
  readonly section: HTMLElement;
}

type SceneName = 'arc' | 'easings' | 'pinned' | 'reveal' | 'layout' | 'fling';

export type Scenes = Record<SceneName, (stage: Stage) => void | Promise<void>>;

/** The pixels of scroll that an action is spread over. */
export const RANGE = 1200;
/** The scroll offset at which the section of the reveal comes into view. */
export const REVEAL_AT = 300;
export const DISTANCE = 500;
export const HEIGHT = 50;
export const SECONDS = 3;

/** Moves and resizes the box, which has a child. */
export function open(box: HTMLElement): void {
  Object.assign(box.style, { left: '400px', top: '20px', width: '200px', height: '120px' });
}

/** Pins a section for RANGE pixels, in a tall parent, which it returns. */
export function pinBySticky(section: HTMLElement): HTMLElement {
  const parent = document.createElement('div');
  parent.style.height = `${RANGE + innerHeight}px`;
  section.replaceWith(parent);
  parent.append(section);
  Object.assign(section.style, { position: 'sticky', top: 0 });
  return parent;
}
