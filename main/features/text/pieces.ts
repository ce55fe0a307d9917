// The elements that a split is made of.

export type Unit = 'chars' | 'words' | 'lines';

/** What puts the user's nodes back, in the order of the changes. */
export type Undo = (() => void)[];

/** Returns an empty piece inside what goes into the document. `key` tells it from the others of its unit. */
export type TakePiece = (
  unit: Unit,
  key: number,
  css: string,
) => [piece: HTMLElement, outer: HTMLElement];

export const BOX = 'display:inline-block;box-sizing:content-box;text-indent:0;';
export const NO_SIZE =
  'font-size:0;line-height:0;vertical-align:top;text-justify:none;letter-spacing:0;word-spacing:0;';
export const DECORATED = 'text-decoration:inherit;';
/** A mask and its piece have this room above and below the letters, so that no accent or descender is clipped. */
const ROOM = `--tw-room:round(max(0px,.7em - .5lh),1px);padding-block:var(--tw-room);margin-block:calc(-1*var(--tw-room));`;

/** Makes an element with a name of ours, which a page's rules for `span` or `div` do not reach. */
export function create(name: string, css: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(`tw-${name}`);
  element.role = 'none';
  element.style.cssText = css;
  element.append(...children);
  return element;
}

/** Makes an element whose content is in a shadow root, so that it is not in `textContent`, copied or read out. */
export function createAside(name: string, css: string, content: Node | string): HTMLElement {
  const aside = create(name, '-webkit-user-select:none;user-select:none');
  // Chromium reads out text that is straight in the shadow root of a hidden element.
  const inner = create('text', css, content);
  if (name !== 'spoken') aside.ariaHidden = inner.ariaHidden = 'true';
  aside.attachShadow({ mode: 'open' }).append(inner);
  return aside;
}

/** Makes text that only screen readers get. It stays in the line, since they put spaces around anything else. */
export const createSpoken = (text: Text | string): HTMLElement =>
  createAside('spoken', `${NO_SIZE}white-space:pre;unicode-bidi:isolate`, text);

/** Lists pieces in `taken`. It uses those of the split before again, so that what animates them goes on. */
export const pieceTaker =
  (
    earlier: Map<string, HTMLElement>,
    taken: Map<string, HTMLElement>,
    mask: Unit | undefined,
  ): TakePiece =>
  (unit, key, css) => {
    const piece = earlier.get(unit + key) ?? create(unit.slice(0, -1), '');
    const box = unit === mask ? BOX + ROOM : BOX;
    taken.set(unit + key, piece);
    piece.replaceChildren();
    piece.style.cssText += box + css;
    // The mask reaches out at the sides, as italic and kerned letters do.
    return [
      piece,
      unit === mask ? create('mask', `${box}${DECORATED}clip-path:inset(0 -.25em)`, piece) : piece,
    ];
  };
