import {
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { drag } from 'tickwright/gestures';
import { useLayout, useScope } from 'tickwright/react';

const JOBS = ['Pack express orders', 'Print labels', 'Check returns', 'Count the stock'];

interface QueueProps {
  onDropped: (job: string, place: number) => void;
}

export function Queue({ onDropped }: QueueProps): ReactNode {
  const scope = useScope();
  const layout = useLayout({ spring: { duration: 0.4, bounce: 0.1 } });
  const list = useRef<HTMLOListElement>(null);
  const [jobs, setJobs] = useState(JOBS);

  function moveJob(job: string, place: number): void {
    if (place in jobs && jobs[place] !== job)
      setJobs(jobs.filter((each) => each !== job).toSpliced(place, 0, job));
  }

  const follow = useEffectEvent((job: string, row: Element) => {
    const { top, height } = list.current!.getBoundingClientRect();
    const { y, height: own } = row.getBoundingClientRect();
    moveJob(job, Math.floor(((y + own / 2 - top) / height) * jobs.length));
  });
  const drop = useEffectEvent((job: string) => onDropped(job, jobs.indexOf(job) + 1));

  useLayoutEffect(() => {
    for (const row of list.current!.querySelectorAll('li')) {
      const job = row.textContent;
      drag(scope, row, {
        axis: 'y',
        bounds: list.current!,
        // A row's place is the layout's business, so it always comes to rest at no offset.
        snap: [0],
        inertia: false,
        onMove: () => follow(job, row),
        onEnd: () => drop(job),
      });
    }
  }, [scope]);

  function onKeyDown({ key }: KeyboardEvent, job: string): void {
    const way = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (way) moveJob(job, jobs.indexOf(job) + way);
  }

  return (
    <section className="panel queue">
      <h2>Today's queue</h2>
      <span className="muted">Drag a row, or move it with the arrow keys.</span>
      <ol ref={list}>
        {jobs.map((job) => (
          <li key={job} ref={layout} onKeyDownCapture={(event) => onKeyDown(event, job)}>
            {job}
          </li>
        ))}
      </ol>
    </section>
  );
}
