// Native triggers exist only in Chromium, whose other tests run the sources. This one runs what is shipped.
import { join } from 'node:path';
import { build } from 'vite';
import { expect, inject, test } from 'vitest';
import { writeFiles } from './support/install.js';
import { page, serveFolder, useBrowser } from './support/site.js';

const visit = useBrowser();

test('a reveal of the built package waits on a native trigger, plays, and leaves nothing', async () => {
  const root = join(inject('packed').app, 'reveal');
  writeFiles(root, {
    'index.html': page('./main.js', '<style>#card { margin: 150vh 0 }</style>'),
    'main.js': `
      import { createRuntime, enter } from 'tickwright';
      import { inView } from 'tickwright/scroll';
      const card = document.querySelector('#card');
      const playback = createRuntime().run(card, enter(0.1, { y: 40, opacity: 0 }), { when: inView() });
      while (!card.getAnimations().length) await new Promise(requestAnimationFrame);
      const before = getComputedStyle(card).opacity;
      card.scrollIntoView();
      await playback.finished;
      const { opacity, transform } = getComputedStyle(card);
      globalThis.outcome = { before, opacity, transform, animations: card.getAnimations().length };`,
  });
  await build({ root, configFile: false, logLevel: 'error' });
  expect(await visit(await serveFolder(join(root, 'dist')))).toEqual({
    before: '0',
    opacity: '1',
    transform: 'none',
    animations: 0,
    warnings: [],
    uncaught: [],
  });
});
