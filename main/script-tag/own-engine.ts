// The script-tag build puts this module in the place of kernel/connection/own-engine.ts.
type Engine = typeof import('../../worker/embedded.js');

/** The build adds this function. It uses nothing outside itself, so its text runs anywhere. */
declare function embeddedEngine(): Engine;

/** This script serves as the engine only in a worker of this name. In any other, it is the library. */
const WORKER_NAME = 'tickwright-engine';

/** A script can learn its address only while it first runs. */
const address = (globalThis.document?.currentScript as HTMLScriptElement | null)?.src;

if (!globalThis.document && (globalThis as { name?: string }).name === WORKER_NAME)
  embeddedEngine().listen();

let engineUrl: string | undefined;
let inlineEngine: Engine | undefined;

/** A browser starts no worker from another origin, but it does start one from a blob of the same text. */
export function makeDefaultWorker(): object {
  engineUrl ??= address?.startsWith(`${origin}/`)
    ? address
    : URL.createObjectURL(
        new Blob([`(${String(embeddedEngine)})().listen()`], { type: 'text/javascript' }),
      );
  return new Worker(engineUrl, { name: WORKER_NAME });
}

export async function loadInlineEngine(): Promise<Engine> {
  return (inlineEngine ??= embeddedEngine());
}
