import { expect, test } from 'vitest';
import { transports } from '../../support/runtimes.js';
import { startThread } from './threads.js';

test.each(['auto', ...transports])(
  'a runtime inside a worker moves Pixi, three and plain objects (%s)',
  async (transport) => {
    const thread = await startThread(new URL('./render.worker.js', import.meta.url));
    expect(await thread.ask({ type: 'animate', transport })).toEqual({
      hasDocument: false,
      transport: transport === 'auto' ? transports.at(-1) : transport,
      x: [30, 30, 30],
      rotation: [Math.PI, Math.PI, 180],
      callbacks: 3,
      destroyed: 'stopped',
      errors: [],
    });
  },
);
