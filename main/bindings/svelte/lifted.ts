// Svelte takes an element that leaves a list with `animate:` out of the flow. It keeps the element in its place by
// adding to its inline transform, and writes the old transform back if the element returns. Runs use that too.

const OFFSET = /\s*translate\((\S+px)(?:, (\S+px))?\)$/;

/** Svelte gives no sign of having lifted an element, other than the styles that it writes. */
const isLifted = ({ position, width, height, top, left }: CSSStyleDeclaration): boolean =>
  position === 'absolute' && width.endsWith('px') && height.endsWith('px') && !top && !left;

/**
 * Moves Svelte's offset out of the transform of an element that it has lifted, so that an exit's `x` and `y` count
 * from where the element is. Returns what is to be called when the element has come back, before its transform is read.
 */
export function separateLift(element: HTMLElement): (() => void) | undefined {
  const { style } = element;
  if (!isLifted(style)) return undefined;
  const [offset, x, y = '0px'] = OFFSET.exec(style.transform) ?? [];
  const { marginLeft, marginRight, marginTop, marginBottom } = getComputedStyle(element);
  // A move has `translate`. Opposite margins keep the room that the element is aligned by.
  const frame: Keyframe = {
    marginLeft: `calc(${marginLeft} + ${x})`,
    marginRight: `calc(${marginRight} - ${x})`,
    marginTop: `calc(${marginTop} + ${y})`,
    marginBottom: `calc(${marginBottom} - ${y})`,
  };
  const shift = offset ? element.animate([frame, frame], Infinity) : undefined;
  shift?.pause();
  if (offset) style.transform = style.transform.replace(OFFSET, '');

  let lastLifted: string | null | undefined;
  function note(records: MutationRecord[]): void {
    const record = records.findLast(({ oldValue }) => oldValue?.includes('position: absolute'));
    lastLifted = record?.oldValue ?? lastLifted;
  }
  const observer = new MutationObserver(note);
  observer.observe(element, { attributeFilter: ['style'], attributeOldValue: true });

  return () => {
    note(observer.takeRecords());
    observer.disconnect();
    // The styles were the user's own after all, and the element still needs its offset.
    if (element.isConnected && isLifted(style)) return;
    shift?.cancel();
    if (!lastLifted) return;
    const earlier = element.ownerDocument.createElement('i').style;
    earlier.cssText = lastLifted;
    style.transform = earlier.transform;
  };
}
