import { StrictMode, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { find } from '../common/dom.js';
import '../common/nav.js';
import { Cards } from './cards.js';
import { Importer } from './importer.js';
import { Journey } from './journey.js';
import { makeOrders, summarise, type Figure } from './orders.js';
import { Queue } from './queue.js';
import { Sheet } from './sheet.js';
import { useToasts } from './toasts.js';

function Dashboard(): ReactNode {
  const [summary, setSummary] = useState(() => summarise(makeOrders(4000)));
  const [toasts, toast] = useToasts();

  function onImported(figures: Figure[]): void {
    setSummary(figures);
    toast('The orders have been imported.');
  }

  return (
    <>
      <Cards figures={summary} />
      <div className="work">
        <Queue onDropped={(job, place) => toast(`“${job}” is number ${place}.`)} />
        <Importer onImported={onImported} />
      </div>
      <Journey />
      <Sheet />
      {toasts}
    </>
  );
}

function App(): ReactNode {
  const [mounted, setMounted] = useState(true);
  return (
    <>
      <header className="heading">
        <div>
          <h1>Dashboard</h1>
          <p className="lead">
            React, with <code>useScope</code> in each component, on made-up orders. Hover over a
            card, reorder the queue, fling the sheet at the bottom, and scroll. Unmount it and the
            worker ends too.
          </p>
        </div>
        <button onClick={() => setMounted(!mounted)}>{mounted ? 'Unmount' : 'Mount'}</button>
      </header>
      {mounted && <Dashboard />}
    </>
  );
}

createRoot(find('#root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
