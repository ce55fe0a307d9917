import type { Action } from '../../src/actions/action.js';
import type { Scope } from '../api/types.js';
import { checkElement } from '../features/common/inside.js';
import { ElementPresence, type Departure } from '../features/presence/presence.js';

/** The entrances and exits of any number of elements, for a framework that tells of them one element at a time. */
export class Presences {
  private readonly byElement = new WeakMap<Element, ElementPresence>();

  constructor(private readonly scope: Scope) {}

  private of(element: Element): ElementPresence {
    // Each has a scope of its own, so that the component's scope holds on to none that has gone.
    const presence = this.byElement.get(element) ?? new ElementPresence(this.scope.scope());
    this.byElement.set(element, presence);
    return presence;
  }

  /**
   * Brings an element in or back, and resolves when that is over in any way.
   * @param departure That of another element, whose place this one takes.
   */
  show(element: Element, enter: Action | undefined, departure?: Departure): Promise<unknown> {
    const styled = checkElement('usePresence', 'element', element);
    // The element was taken away by other means than our exit, or it entered while it was hidden.
    if (enter && this.byElement.get(element)?.isAtRest) this.forget(element);
    const presence = this.of(element);
    if (departure) presence.showInPlaceOf(styled, departure);
    else presence.show(styled, enter);
    return presence.arrival;
  }

  /** Plays an exit, and calls `remove` when that is over in any way, unless the element has come back. */
  hide(element: Element, exit: Action | undefined, remove: () => void): void {
    this.of(element).hide(checkElement('usePresence', 'element', element), exit, remove);
  }

  /** Ends the exit of an element that has been removed early, and says how far that had got. */
  cutExitShort(element: Element): Departure | undefined {
    const departure = this.byElement.get(element)?.cutExitShort();
    this.forget(element);
    return departure;
  }

  /** Stops and undoes all that has been played on an element. */
  forget(element: Element): void {
    this.byElement.get(element)?.undo();
    this.byElement.delete(element);
  }
}
