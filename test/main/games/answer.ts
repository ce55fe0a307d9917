/** The worker's side of `startThread`: a message's `type` picks the handler that answers it. */
export async function answer(handlers) {
  const threads = 'node:worker_threads';
  const port =
    typeof postMessage === 'function'
      ? self
      : (await import(/* @vite-ignore */ threads)).parentPort;
  port.addEventListener('message', async ({ data }) => {
    try {
      port.postMessage({ result: await handlers[data.type](data) });
    } catch (error) {
      port.postMessage({ error: error.stack ?? String(error) });
    }
  });
  port.postMessage('listening');
}
