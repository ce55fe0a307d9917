import { useRef, useState, type ReactNode } from 'react';
import { repeatForever, rotateBy } from 'tickwright';
import { useScope } from 'tickwright/react';
import { parseFor, summarise, type Figure } from './orders.js';

const turn = repeatForever(rotateBy(0.8, 360));

export function Importer({ onImported }: { onImported: (figures: Figure[]) => void }): ReactNode {
  const scope = useScope();
  const spinner = useRef<HTMLDivElement>(null);
  const [busy, setBusy] = useState(false);
  const [note, setNote] = useState(
    'The parse blocks the main thread for 2 seconds, and the spinner turns through it.',
  );

  async function importOrders(): Promise<void> {
    setBusy(true);
    const turning = scope.run(spinner.current!, turn);
    // Once it is ready, the compositor has the animation and the main thread is free to block.
    await turning.ready;
    if (turning.state === 'stopped') return;
    const { orders, megabytes } = parseFor(2000);
    turning.stop();
    setBusy(false);
    setNote(`Parsed ${megabytes.toFixed(0)} MB of JSON. The spinner's route: ${turning.route}.`);
    onImported(summarise(orders));
  }

  return (
    <section className="panel controls importer" aria-busy={busy}>
      <button className="primary" disabled={busy} onClick={() => void importOrders()}>
        Import orders
      </button>
      <div ref={spinner} className="spinner" />
      <span className="muted" role="status">
        {busy ? 'Parsing…' : note}
      </span>
    </section>
  );
}
