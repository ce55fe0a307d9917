import type { Action } from '../../../src/actions/action.js';
import type { Playback } from '../../api/types.js';
import { centerOf, Spaces, unapply } from '../dom/geometry.js';
import { computed, saveInline, type Styled } from '../dom/style.js';
import type { ScopeInside } from '../shared/inside.js';
import type { Shot } from './capture.js';
import type { Place } from './place.js';

/** An element that has gone from the layout, and is still shown where it was. */
export class Ghost {
  static readonly all = new WeakMap<Element, Ghost>();
  private readonly undo: (() => void)[] = [];
  /** Hears of the user's putting a removed element back, which is then theirs again. */
  private readonly returns = new MutationObserver((records) => this.noteReturn(records));
  private readonly wasRemoved: boolean;
  private showAgain = (): void => {};

  constructor(
    private readonly element: Styled,
    private readonly shot: Shot,
    readonly place: Place,
  ) {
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

  private style(values: Record<string, string | number>): void {
    for (const [name, value] of Object.entries(values)) {
      this.undo.push(saveInline(this.element, name));
      this.element.style.setProperty(
        name,
        typeof value === 'number' ? `${value}px` : value,
        'important',
      );
    }
  }

  private show(): void {
    this.showAgain = saveInline(this.element, 'display');
    this.element.style.setProperty('display', this.shot.display, 'important');
  }

  /** Gives some ghosts their old sizes, and then their old places, with one layout for each of the two. */
  static settle(ghosts: readonly Ghost[]): void {
    const spaces = new Spaces();
    for (const [ghost, { a, b, c, d }] of ghosts.map(
      (each) => [each, spaces.inside(each.element)] as const,
    ))
      ghost.style({
        width: ghost.place[2] / Math.hypot(a, b),
        height: ghost.place[3] / Math.hypot(c, d),
      });
    const ways = ghosts.map(({ element, shot, place }) => {
      const [x, y] = centerOf(element);
      return unapply(spaces.inside(shot.parent), [place[0] - x, place[1] - y]);
    });
    ways.forEach(([left, top], at) => ghosts[at].style({ left, top }));
  }

  play({ handle, kernel }: ScopeInside, exit: Action, delay: number): Playback {
    const scope = handle.scope();
    const playback = scope.run(this.element, exit, { stagger: () => delay });
    this.undo.push(() => kernel.closed || scope.revert());
    void playback.finished.then(() => {
      this.noteReturn(this.returns.takeRecords());
      if (this.end() && this.wasRemoved) this.element.remove();
    });
    return playback;
  }

  private noteReturn(records: MutationRecord[]): void {
    if (records.some(({ addedNodes }) => [...addedNodes].includes(this.element))) this.end();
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
    this.returns.disconnect();
    if (this.element.style.getPropertyPriority('display')) this.showAgain();
    while (this.undo.length) this.undo.pop()!();
    return true;
  }
}
