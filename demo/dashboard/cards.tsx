import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { ease, from, springTo, staggerFrom, to } from 'tickwright';
import { hover } from 'tickwright/gestures';
import { useScope } from 'tickwright/react';
import type { Figure } from './orders.js';

const enter = ease(from(0.5, { y: 28, opacity: 0 }), 'cubicOut');
const lift = springTo({ y: -6, scale: 1.03 }, { stiffness: 320, damping: 18 });

function CountUp({ total, prefix }: Figure): ReactNode {
  const scope = useScope();
  const counter = useRef({ value: 0 });
  const [shown, setShown] = useState(0);

  useEffect(() => {
    scope.run(counter.current, ease(to(1.2, { value: total }), 'quartOut'), {
      tag: 'count',
      replace: true,
      onUpdate: ({ value }) => setShown(Math.round(value)),
    });
  }, [scope, total]);

  return <data value={total}>{prefix + shown.toLocaleString('en')}</data>;
}

function Card({ figure }: { figure: Figure }): ReactNode {
  const scope = useScope();
  const card = useRef<HTMLElement>(null);
  const tallest = Math.max(1, ...figure.byDay);

  useLayoutEffect(() => void hover(scope, card.current!, lift), [scope]);

  return (
    <div className="slot">
      <article ref={card} className="panel card">
        <div>
          <h2>{figure.name}</h2>
          <CountUp {...figure} />
        </div>
        <div className="bars" aria-hidden>
          {figure.byDay.map((value, day) => (
            <span key={day} style={{ height: `${(100 * value) / tallest}%` }} />
          ))}
        </div>
      </article>
    </div>
  );
}

export function Cards({ figures }: { figures: readonly Figure[] }): ReactNode {
  const scope = useScope();
  const grid = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    const slots = [...grid.current!.children];
    scope.run(slots, enter, { stagger: staggerFrom(slots.length, { each: 0.09, columns: 3 }) });
  }, [scope]);

  return (
    <section ref={grid} className="cards">
      {figures.map((figure) => (
        <Card key={figure.name} figure={figure} />
      ))}
    </section>
  );
}
