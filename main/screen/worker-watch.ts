import type { AnyWorker, Port, Receipt, Report, Sign } from '../../src/protocol/messages.js';

/** What a worker does, apart from answering calls. */
export type WorkerNews =
  | { readonly kind: 'message'; readonly data: Report | Sign }
  | { readonly kind: 'threw' | 'died'; readonly cause: unknown }
  | { readonly kind: 'ended' };

/**
 * Tells `hear` of all that a worker and its port do, and returns what ends both. This file's closures are held by the
 * worker, so they must not lead to the runtime, except through a weak `hear` of its `Lifeline`.
 */
export function watchWorker(
  worker: AnyWorker,
  port: Port<Report | Sign, Receipt>,
  hear: (news: WorkerNews) => void,
): () => void {
  port.onmessage = ({ data }) => hear({ kind: 'message', data });
  if (worker.on) {
    worker.on('error', (cause) => hear({ kind: 'died', cause }));
    worker.on('exit', () => hear({ kind: 'ended' }));
  } else {
    (worker as Worker).addEventListener('error', ({ message }) =>
      hear({ kind: 'threw', cause: message }),
    );
  }
  // A browser tells nobody that a worker was terminated, and its silence looks like that of a breakpoint.
  const terminate = worker.terminate.bind(worker);
  worker.terminate = () => {
    const result = terminate();
    hear({ kind: 'ended' });
    return result;
  };
  return () => {
    port.close();
    terminate();
  };
}
