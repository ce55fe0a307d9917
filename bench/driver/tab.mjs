const TRIAL_TIMEOUT_MS = 60_000;

/**
 * Runs `use` on a fresh page in a fresh context, so that no contender inherits another's heap or
 * compiled code. An error on the page, or a trial that hangs, fails the trial.
 */
export async function withTab(browser, url, { viewport, isolated }, use) {
  const context = await browser.newContext({ viewport });
  let timer;
  try {
    const page = await context.newPage();
    const failure = new Promise((_, reject) => {
      page.on('pageerror', reject);
      page.on('crash', () => reject(new Error('The page crashed.')));
      timer = setTimeout(reject, TRIAL_TIMEOUT_MS, new Error('The trial timed out.'));
    });
    const trial = async () => {
      await page.goto(isolated ? url : `${url}?not-isolated`);
      if ((await page.evaluate('crossOriginIsolated')) !== isolated)
        throw new Error(`The page is ${isolated ? 'not ' : ''}isolated.`);
      const cdp = await context.newCDPSession(page);
      const probe =
        (module) =>
        (name, ...args) =>
          page.evaluate((call) => window.callProbe(...call), [module, name, args]);
      return use({ page, cdp, probe });
    };
    return await Promise.race([trial(), failure]);
  } finally {
    clearTimeout(timer);
    await context.close();
  }
}

/** Returns a function that gives the CPU ms the page's main thread has used since its last call. */
export async function cpuMeter(cdp) {
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' });
  let last = 0;
  const lap = async () => {
    const { metrics } = await cdp.send('Performance.getMetrics');
    const before = last;
    last = metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
    return last - before;
  };
  await lap();
  return lap;
}
