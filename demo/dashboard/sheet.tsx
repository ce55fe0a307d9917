import { useRef, useState, type PointerEvent, type ReactNode } from 'react';
import { springTo } from 'tickwright';
import { useScope } from 'tickwright/react';

/** The drawer's x is 0 when it is shut and -WIDTH when it is open. */
const WIDTH = 320;
/** A release goes to the end nearest to where this much coasting would take it. */
const COAST_SECONDS = 0.25;
/** The pointer's velocity is measured over this many milliseconds before the release. */
const VELOCITY_WINDOW = 100;
const CLICK_SLOP = 4;

interface Drag {
  pointerStart: number;
  drawerStart: number;
  trail: { x: number; time: number }[];
}

function velocityAt(release: PointerEvent, { trail }: Drag): number {
  const first = trail.find(({ time }) => release.timeStamp - time <= VELOCITY_WINDOW);
  if (!first || first.time === release.timeStamp) return 0;
  return (1000 * (release.clientX - first.x)) / (release.timeStamp - first.time);
}

export function Drawer(): ReactNode {
  const scope = useScope();
  const drawer = useRef<HTMLElement>(null);
  const drag = useRef<Drag>(undefined);
  const [open, setOpen] = useState(false);

  function slide(opening: boolean, velocity = 0): void {
    setOpen(opening);
    const spring = springTo({ x: opening ? -WIDTH : 0 }, { stiffness: 260, damping: 26, velocity });
    scope.run(drawer.current!, spring, { tag: 'slide', replace: true });
  }

  function position(): number {
    return new DOMMatrix(getComputedStyle(drawer.current!).transform).m41;
  }

  function grab(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    scope.stop(drawer.current!);
    drag.current = { pointerStart: event.clientX, drawerStart: position(), trail: [] };
  }

  function pull(event: PointerEvent): void {
    if (!drag.current) return;
    const { pointerStart, drawerStart, trail } = drag.current;
    trail.push({ x: event.clientX, time: event.timeStamp });
    const x = drawerStart + event.clientX - pointerStart;
    scope.set(drawer.current!, { x: Math.min(0, Math.max(-WIDTH, x)) });
  }

  function release(event: PointerEvent): void {
    const ended = drag.current;
    drag.current = undefined;
    if (!ended) return;
    const velocity = velocityAt(event, ended);
    const dragged = ended.trail.some(({ x }) => Math.abs(x - ended.pointerStart) > CLICK_SLOP);
    if (dragged) slide(position() + velocity * COAST_SECONDS < -WIDTH / 2, velocity);
    else slide(!open);
  }

  function cancel(): void {
    drag.current = undefined;
    slide(open);
  }

  return (
    <aside ref={drawer} className="drawer">
      <button
        className="handle"
        aria-expanded={open}
        onPointerDown={grab}
        onPointerMove={pull}
        onPointerUp={release}
        onPointerCancel={cancel}
        // A click that no pointer made comes from the keyboard.
        onClick={(event) => event.detail === 0 && slide(!open)}
      >
        Drawer
      </button>
      <div inert={!open}>
        <h2>Fling me</h2>
        <p className="muted">
          While you drag, the drawer follows with <code>set</code>. When you let go, a spring takes
          over at the speed of your hand. You can catch it in flight.
        </p>
        <pre>{`scope.run(\n  drawer,\n  springTo({ x }, { velocity }),\n  { tag: 'slide', replace: true },\n);`}</pre>
      </div>
    </aside>
  );
}
