import type { Locator } from 'playwright';
import * as tickwright from 'tickwright';
import { expect, test } from 'vitest';
import { demoSite, eventually } from './demo-site.js';

const open = demoSite();

async function expectToChange(read: () => Promise<string>) {
  const first = await read();
  await eventually(async () => (await read()) !== first).toBe(true);
}

function transformOf(locator: Locator) {
  return locator.evaluate((element) => getComputedStyle(element).transform);
}

test('the swarm moves on each transport, with as many nodes as the slider says', async () => {
  const page = await open('/');
  const text = (selector: string) => () => page.locator(selector).textContent();
  const picture = (selector: string) => () =>
    page.locator(selector).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await eventually(text('#transport')).toBe('shared');
  await eventually(text('#nodes')).toBe('20,000');
  await page.getByRole('slider').fill('3');
  await eventually(text('#nodes')).toBe('1,000');
  await expectToChange(picture('#plot'));

  for (const transport of ['message', 'inline', 'shared']) {
    await page.getByRole('combobox').selectOption(transport);
    await eventually(text('#transport')).toBe(transport);
    await expectToChange(picture('#stage'));
  }
  await eventually(() => page.workers().length).toBe(1);
});

test('the gallery has a card for every action, and each plays and is plotted', async () => {
  const page = await open('/gallery/');
  const names = await page.locator('.card h3').allTextContents();
  const notActions = ['attachBatch', 'createRuntime', 'perRow', 'staggerFrom', 'startStyle'];
  const code = await page.locator('.card code').allTextContents();
  const missing = Object.keys(tickwright).filter(
    (name) => !notActions.includes(name) && !code.some((text) => text.includes(`${name}(`)),
  );
  expect(missing).toEqual([]);
  expect(code[names.indexOf('moveBy')]).toBe('moveBy(1, { x: 120 })');

  for (const card of await page.locator('.card').all()) {
    await card.evaluate((element) => element.scrollIntoView());
    await card.locator('polyline').first().waitFor({ state: 'attached' });
  }
  await expectToChange(() => transformOf(page.locator('.sprite').last()));
});

test('the busy page hands every lane to the compositor, and all go on after a block', async () => {
  const page = await open('/busy/');
  const status = () => page.getByRole('status').textContent();
  await eventually(status).toBe('The main thread is free.');
  expect(await page.locator('#tickwright .badge').allTextContents()).toEqual(
    Array(5).fill('compositor'),
  );

  await page.getByRole('combobox').selectOption('1');
  const longestTask = page.evaluate(
    () =>
      new Promise((resolve) => {
        new PerformanceObserver((list) => {
          if (list.getEntries().some((task) => task.duration >= 999)) resolve('blocked');
        }).observe({ type: 'longtask' });
      }),
  );
  await page.getByRole('button', { name: 'Block' }).click();
  expect(await longestTask).toBe('blocked');

  const movers = await page.locator('.mover').all();
  expect(movers).toHaveLength(15);
  for (const mover of movers) await expectToChange(() => transformOf(mover));
});

test('the story follows the wheel and the keys, stays pinned, and reveals its notes', async () => {
  const page = await open('/story/');
  const topOf = (selector: string) => async () => (await page.locator(selector).boundingBox())!.y;
  const lastNote = () =>
    page
      .locator('.notes article')
      .last()
      .evaluate((note) => getComputedStyle(note).opacity);
  const planeX = () =>
    page
      .locator('#plane')
      .evaluate((plane) => Math.round(new DOMMatrix(getComputedStyle(plane).transform).e));
  await eventually(() => page.locator('#route').textContent()).toBe('compositor');
  expect([await lastNote(), await planeX()]).toEqual(['0', 0]);

  await page.mouse.move(600, 400);
  await page.mouse.wheel(0, 1200);
  await eventually(planeX).toBeGreaterThan(200);
  expect(await topOf('#flight')()).toBe(0);
  await page.keyboard.press('End');
  await eventually(planeX).toBe(900);
  await eventually(lastNote).toBe('1');
  await page.keyboard.press('Home');
  await eventually(planeX).toBe(0);
});
