import { chromium, type Browser } from 'playwright';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serveSite } from '../../bench/driver/site.mjs';
import { withTab } from '../../bench/driver/tab.mjs';
import { edges } from '../../bench/suites/edges.mjs';
import { interaction } from '../../bench/suites/interaction.mjs';
import { chromiumArgs, findChromium } from '../../scripts/browser.mjs';

let site: Awaited<ReturnType<typeof serveSite>>;
let browser: Browser;
beforeAll(async () => {
  site = await serveSite();
  browser = await chromium.launch({ executablePath: findChromium(), args: chromiumArgs });
});
afterAll(async () => {
  await browser?.close();
  await site?.close();
});

/** How many frames there are is the benchmark's business. A frozen screen has at most one. */
async function framesInBlock(name: string, scene: string, isolated: boolean): Promise<number> {
  const settings = { viewport: edges.viewport, isolated };
  const measure = (tab) => edges.measure(tab, { name, scene });
  return (await withTab(browser, site.url, settings, measure)).screenFrames;
}

describe('in a block that begins one frame after the start', () => {
  test.each([
    ['block-warm', true],
    ['block-warm', false],
    ['block-cold', true],
    ['block-cold', false],
  ])('pixels move (%s, isolated: %s)', async (scene, isolated) => {
    expect(await framesInBlock('tickwright', scene, isolated)).toBeGreaterThan(5);
  });

  test("GSAP's do not, so the count can fail", async () => {
    expect(await framesInBlock('gsap', 'block-warm', true)).toBeLessThanOrEqual(1);
  });
});

// The scroll goes on by the wall clock, so on a loaded machine the block may begin too late to meet it.
describe('in a block during a real scroll, a layout animation or a fling', { retry: 2 }, () => {
  async function framesOf(name: string, scene: string): Promise<number> {
    const measure = (tab) => interaction.measure(tab, { name, scene });
    return (
      await withTab(browser, site.url, { viewport: interaction.viewport, isolated: true }, measure)
    ).screenFrames;
  }

  test.each(['arc', 'easings', 'pinned', 'reveal', 'layout', 'fling'])(
    'pixels move (%s)',
    async (scene) => {
      expect(await framesOf('tickwright', scene)).toBeGreaterThan(5);
    },
  );

  test("GSAP's do not, so the scroll itself changes none", async () => {
    expect(await framesOf('gsap', 'arc')).toBeLessThanOrEqual(1);
  });
});
