/** Adds a small square to the page, for an animation to move. */
export function addBox(left: number, top: number, size: number): HTMLElement {
  const box = document.createElement('div');
  box.style.cssText = `position: absolute; left: ${left}px; top: ${top}px; width: ${size}px;
    height: ${size}px; background: #1f5fd0`;
  return document.body.appendChild(box);
}

/** Where the box is now, whatever moves it. */
export function placeOf(box: HTMLElement): string {
  const { x, y, width } = box.getBoundingClientRect();
  return `${x} ${y} ${width}`;
}
