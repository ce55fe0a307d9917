import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { springTo } from 'tickwright';
import { drag } from 'tickwright/gestures';
import { useScope } from 'tickwright/react';

/** The sheet's y is 0 when it is shut and -HEIGHT when it is open. */
const HEIGHT = 220;

export function Sheet(): ReactNode {
  const scope = useScope();
  const sheet = useRef<HTMLElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    drag(scope, sheet.current!, {
      axis: 'y',
      bounds: { top: -HEIGHT, bottom: 0 },
      snap: [-HEIGHT, 0],
      onEnd: ({ y }) => setOpen(y < 0),
    });
  }, [scope]);

  function toggle(): void {
    setOpen(!open);
    scope.run(sheet.current!, springTo({ y: open ? 0 : -HEIGHT }, { stiffness: 260 }));
  }

  return (
    <aside ref={sheet} className="sheet" aria-label="Sheet">
      <button className="handle" aria-expanded={open} onClick={toggle}>
        Sheet
      </button>
      <div inert={!open}>
        <h2>Fling me</h2>
        <p className="muted">
          It glides on at the speed of your hand, also while the page is blocked. You can catch it
          in flight, or move it with the arrow keys.
        </p>
        <pre>{`drag(scope, sheet, {\n  axis: 'y', bounds: { top: -${HEIGHT}, bottom: 0 },\n  snap: [-${HEIGHT}, 0],\n});`}</pre>
      </div>
    </aside>
  );
}
