import type { Action } from '../../../src/actions/action.js';
import type { Playback } from '../../api/types.js';
import { centerOf, lineageOf, Spaces, unapply } from '../dom/geometry.js';
import { computed, overrideInline, type Styled } from '../dom/style.js';
import type { ScopeInside } from '../common/inside.js';
import type { Shot } from './capture.js';
import type { Place } from './place.js';
import { playExit, turnBack } from './transit.js';

/** The ancestors that have been made to hold ghosts. */
const holders = /* @__PURE__ */ new WeakSet<Element>();

/** The nearest ancestor that clips an element in the flow, if it would not clip one that is out of it. */
function clipperOf(element: Element): Element | undefined {
  const clipper = lineageOf(element)
    .slice(1, -2)
    .find((each) => computed(each, 'overflow') !== 'visible');
  return clipper && (holders.has(clipper) || computed(clipper, 'position') === 'static')
    ? clipper
    : undefined;
}

/** Positions an ancestor, and returns what undoes that. Animations stack, so ghosts need not count one another. */
function holdInside(clipper: Element): () => void {
  const style = { position: 'relative', inset: 'auto' };
  const animation = clipper.animate([style, style], Infinity);
  holders.add(clipper);
  animation.pause();
  return () => animation.cancel();
}

/** An element that has gone from the layout, and is still shown where it was. */
export class Ghost {
  static readonly all = new WeakMap<Element, Ghost>();
  private readonly undo: (() => void)[] = [];
  /** Hears of the user's putting a removed element back, which is then theirs again. */
  private readonly returns = new MutationObserver((records) => this.noteReturn(records));
  private readonly shot: Shot;
  private readonly wasRemoved: boolean;
  private showAgain = (): void => {};

  constructor(
    private readonly element: Styled,
    readonly shots: ReadonlyMap<Element, Shot>,
    readonly place: Place,
  ) {
    const shot = (this.shot = shots.get(element)!);
    this.wasRemoved = !element.isConnected;
    Ghost.all.set(element, this);
    const { inert } = element as HTMLElement;
    Object.assign(element, { inert: true });
    this.undo.push(() => Object.assign(element, { inert }));
    this.style({
      position: 'absolute',
      'box-sizing': 'border-box',
      left: 0,
      top: 0,
      right: 'auto',
      bottom: 'auto',
    });
    if (this.wasRemoved) {
      shot.parent!.append(element);
      this.returns.observe(element.getRootNode(), { childList: true, subtree: true });
    } else this.show();
  }

  private style(values: Record<string, string | number>, element = this.element): void {
    for (const [name, value] of Object.entries(values)) {
      const text = typeof value === 'number' ? `${value}px` : value;
      this.undo.push(overrideInline(element, name, text, 'important'));
    }
  }

  private show(): void {
    this.showAgain = overrideInline(this.element, 'display', this.shot.display, 'important');
  }

  /** Gives some ghosts their old sizes, and then their old places, with one layout for each of the two. */
  static settle(ghosts: readonly Ghost[]): void {
    const spaces = new Spaces();
    const reads = ghosts.map(
      (ghost) => [ghost, spaces.inside(ghost.element), clipperOf(ghost.element)] as const,
    );
    for (const [ghost, { a, b, c, d }, clipper] of reads) {
      const { element, place, shot, shots } = ghost;
      const zoom = Math.hypot(a, b);
      ghost.style({ width: place[2] / zoom, height: place[3] / Math.hypot(c, d) });
      // A row that is out of its table would shrink its cells to their content.
      for (const cell of shot.display === 'table-row' ? element.children : []) {
        const width = (shots.get(cell)?.place?.[2] ?? 0) / zoom;
        ghost.style({ 'box-sizing': 'border-box', width }, cell as Styled);
      }
      if (clipper) ghost.undo.push(holdInside(clipper));
    }
    const ways = ghosts.map(({ element, shot, place }) => {
      const [x, y] = centerOf(element);
      return unapply(spaces.inside(shot.parent), [place[0] - x, place[1] - y]);
    });
    ways.forEach(([left, top], at) => ghosts[at].style({ left, top }));
  }

  play(inside: ScopeInside, exit: Action, delay: number): Playback {
    const playback = playExit(inside, this.element, exit, delay);
    void playback.finished.then(() => {
      this.noteReturn(this.returns.takeRecords());
      if (this.end() && this.wasRemoved) this.element.remove();
    });
    return playback;
  }

  private noteReturn(records: MutationRecord[]): void {
    const { element, returns, shot } = this;
    if (Ghost.all.get(element) !== this) return;
    if (!element.parentNode) {
      // A filter that is applied again removes it again.
      shot.parent!.append(element);
      returns.takeRecords();
    } else if (records.some(({ addedNodes }) => [...addedNodes].includes(element))) this.end();
  }

  /** Ends the exit if the user has brought the element back. */
  check(): void {
    if (this.wasRemoved) return this.noteReturn(this.returns.takeRecords());
    if (this.element.style.getPropertyPriority('display')) this.showAgain();
    // The user has written their own `display` over ours.
    else this.showAgain = () => {};
    if (computed(this.element, 'display') === 'none') this.show();
    else this.end();
  }

  /** Gives the element its own styles back, and says whether it was still a ghost. */
  private end(): boolean {
    if (Ghost.all.get(this.element) !== this) return false;
    Ghost.all.delete(this.element);
    turnBack(this.element);
    this.returns.disconnect();
    if (this.element.style.getPropertyPriority('display')) this.showAgain();
    while (this.undo.length) this.undo.pop()!();
    return true;
  }
}
