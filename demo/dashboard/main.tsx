import { StrictMode, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { find } from '../common/dom.js';
import '../common/nav.js';
import { Cards } from './cards.js';
import { Drawer } from './drawer.js';
import { Importer } from './importer.js';
import { Journey } from './journey.js';
import { makeOrders, summarise } from './orders.js';

function Dashboard(): ReactNode {
  const [summary, setSummary] = useState(() => summarise(makeOrders(4000)));
  return (
    <>
      <Cards figures={summary} />
      <Importer onImported={setSummary} />
      <Journey />
      <Drawer />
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
            card, fling the drawer on the right, and scroll. Unmount it and the worker ends too.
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
