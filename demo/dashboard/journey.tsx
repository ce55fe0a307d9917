import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { ease, followPath, targeted, timeline, to, type Action } from 'tickwright';
import { useScope } from 'tickwright/react';
import { pin, scroll } from 'tickwright/scroll';

const ROUTE = 'M0 150 C110 150 130 30 240 30 S370 170 480 170 S610 50 720 50';
const STOPS = [
  { name: 'Ordered', x: 0, y: 150 },
  { name: 'Packed', x: 240, y: 30 },
  { name: 'Shipped', x: 480, y: 170 },
  { name: 'Delivered', x: 720, y: 50 },
];
const POP_SECONDS = 0.3;

/** One second from each stop to the next. */
function journeyOf(section: HTMLElement): Action {
  const legs = STOPS.length - 1;
  const pop = ease(to(POP_SECONDS, { opacity: 1, scaleX: 1, scaleY: 1 }), 'backOut');
  return timeline([
    [
      targeted(section.querySelector('.parcel')!, followPath(legs, ROUTE, { orient: true })),
      POP_SECONDS,
    ],
    [targeted(section.querySelector('.progress')!, to(legs + POP_SECONDS, { scaleX: 1 })), 0],
    ...[...section.querySelectorAll('.stop')].map((stop, index): [Action, number] => [
      targeted(stop, pop),
      index,
    ]),
  ]);
}

export function Journey(): ReactNode {
  const scope = useScope();
  const section = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    const element = section.current!;
    const drive = scroll({ trigger: element, start: 'top center', end: 'bottom bottom' });
    pin(scope, element.firstElementChild!);
    scope.play(journeyOf(element), { drive });
  }, [scope]);

  return (
    <section ref={section} className="journey">
      <div className="panel">
        <h2>An order's journey</h2>
        <span className="muted">One timeline, spread over the scroll.</span>
        <div className="map">
          <svg width="720" height="200" aria-hidden>
            <path d={ROUTE} />
          </svg>
          {STOPS.map(({ name, x, y }) => (
            <div key={name} className="stop" style={{ left: x, top: y }}>
              {name}
            </div>
          ))}
          <div className="parcel" />
        </div>
        <div className="progress" />
      </div>
    </section>
  );
}
