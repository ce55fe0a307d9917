import type { Locator, Page } from 'playwright';
import { expect, test } from 'vitest';
import { demoSite, eventually } from './demo-site.js';

declare const waiting: Set<string>;

const open = demoSite();

function poseOf(locator: Locator) {
  return locator.evaluate((element) => {
    const { transform, opacity } = getComputedStyle(element);
    const { m41, m42, m11, m12 } = new DOMMatrix(transform);
    const round = (value: number) => Math.round(value * 100) / 100 + 0;
    return {
      x: round(m41),
      y: round(m42),
      scale: round(Math.hypot(m11, m12)),
      opacity: Number(opacity),
    };
  });
}

/** Runs in the page: keeps the timers and animation frames that are still to fire in `waiting`. */
function watchCallbacks() {
  const waiting = new Set<string>();
  const page = Object.assign(globalThis, { waiting }) as unknown as Record<string, Function>;
  for (const [start, cancel] of [
    ['requestAnimationFrame', 'cancelAnimationFrame'],
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval'],
  ] as const) {
    const [realStart, realCancel] = [page[start], page[cancel]];
    page[start] = (callback: Function, delay?: number) => {
      const id: number = realStart((now: number) => {
        if (start !== 'setInterval') waiting.delete(`${start} ${id}`);
        callback(now);
      }, delay);
      // The dev server's client pings it for as long as the page is open.
      if (!new Error().stack!.includes('/@vite/client')) waiting.add(`${start} ${id}`);
      return id;
    };
    page[cancel] = (id: number) => {
      waiting.delete(`${start} ${id}`);
      realCancel(id);
    };
  }
}

async function activityOf(page: Page) {
  const onPage = await page.evaluate(() => ({
    callbacks: [...waiting],
    animations: document.getAnimations().length,
  }));
  return { ...onPage, workers: page.workers().length };
}

async function countersAreDone(page: Page) {
  const counters = await page
    .locator('data')
    .evaluateAll((all: HTMLDataElement[]) =>
      all.map((data) => data.textContent.replace(/\D/g, '') === data.value),
    );
  return counters.length === 6 && counters.every(Boolean);
}

/** Drags the sheet's handle by each step in turn, `milliseconds` apart by the events' own clock. */
async function dragSheet(
  page: Page,
  steps: number[],
  milliseconds: number,
  whileHeld = async () => {},
) {
  const box = (await page.locator('.handle').boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const pointer = {
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    timestamp: Date.now() / 1000,
  };
  const send = (type: 'mousePressed' | 'mouseMoved' | 'mouseReleased') =>
    session.send('Input.dispatchMouseEvent', { type, button: 'left', clickCount: 1, ...pointer });
  await send('mousePressed');
  for (const step of steps) {
    pointer.y += step;
    pointer.timestamp += milliseconds / 1000;
    await send('mouseMoved');
  }
  await whileHeld();
  await send('mouseReleased');
}

test('cards come in, count up, and spring under the pointer', async () => {
  const page = await open('/dashboard/');
  await eventually(() => countersAreDone(page)).toBe(true);
  const atRest = { x: 0, y: 0, scale: 1, opacity: 1 };
  for (const slot of await page.locator('.slot').all())
    await eventually(() => poseOf(slot)).toEqual(atRest);

  const card = page.locator('.card').nth(1);
  await card.hover();
  await eventually(() => poseOf(card)).toMatchObject({ y: -6, scale: 1.03 });
  expect(await poseOf(page.locator('.card').first())).toEqual(atRest);
  await page.mouse.move(0, 0);
  await eventually(() => poseOf(card)).toEqual(atRest);
});

test('the sheet follows a drag, falls back from a slow one and opens on a fling', async () => {
  const page = await open('/dashboard/');
  const sheetY = async () => (await poseOf(page.locator('.sheet'))).y;
  const steps = [-20, -20, -20, -20];

  await dragSheet(page, steps, 400, () => eventually(sheetY).toBe(-80));
  await eventually(sheetY).toBe(0);
  await dragSheet(page, steps, 10);
  await eventually(sheetY).toBe(-220);

  await page.getByRole('button', { name: 'Sheet', expanded: true }).press('Enter');
  await eventually(sheetY).toBe(0);
  await page.getByRole('complementary', { name: 'Sheet' }).press('ArrowUp');
  await eventually(sheetY).toBe(-220);
});

test('the queue is reordered by mouse and by key, and each toast goes when it is dismissed', async () => {
  const page = await open('/dashboard/');
  const rows = page.locator('.queue li');
  const toasts = page.locator('.toasts span');
  await eventually(() => countersAreDone(page)).toBe(true);
  const [first, second, third, fourth] = await rows.allTextContents();
  const tops = () =>
    rows.evaluateAll((all) => all.map((row) => Math.round(row.getBoundingClientRect().y)));
  const places = await tops();

  await page.mouse.move(200, places[0] + 10);
  await page.mouse.down();
  await page.mouse.move(200, places[2] + 18, { steps: 12 });
  await eventually(() => rows.allTextContents()).toEqual([second, third, first, fourth]);
  await eventually(async () => Math.abs((await tops())[2] - places[2] - 8)).toBeLessThanOrEqual(1);
  await page.mouse.up();
  await page.keyboard.press('ArrowUp');
  await eventually(() => rows.allTextContents()).toEqual([second, first, third, fourth]);
  await eventually(() =>
    page.evaluate(() => document.querySelector('.queue')!.getAnimations({ subtree: true }).length),
  ).toBe(0);
  expect(await tops()).toEqual(places.map((top) => expect.closeTo(top, -0.5)));

  const messages = [3, 2].map((place) => `“${first}” is number ${place}.`);
  expect(await toasts.allTextContents()).toEqual(messages);
  await page.getByRole('button', { name: 'Dismiss' }).last().click();
  await eventually(() => toasts.allTextContents()).toEqual(messages.slice(0, 1));
});

test('scrolling scrubs the timeline both ways', async () => {
  const page = await open('/dashboard/');
  const parcel = () => poseOf(page.locator('.parcel'));
  const lastStop = () => poseOf(page.locator('.stop').last());
  await eventually(() => countersAreDone(page)).toBe(true);

  await page.mouse.move(600, 400);
  await page.mouse.wheel(0, 5000);
  await eventually(parcel).toMatchObject({ x: 720, y: 50 });
  await eventually(lastStop).toMatchObject({ opacity: 1, scale: 1 });

  await page.mouse.wheel(0, -650);
  await eventually(async () => Math.abs((await parcel()).x - 360)).toBeLessThan(120);
  await eventually(lastStop).toMatchObject({ opacity: 0.25, scale: 0.7 });

  await page.mouse.wheel(0, -5000);
  await eventually(parcel).toMatchObject({ x: 0, y: 150 });
});

test('the spinner is on the compositor for the parse, and the figures then count on', async () => {
  const page = await open('/dashboard/');
  const orders = page.locator('data').nth(1);
  await eventually(() => orders.textContent()).toBe('4,000');
  await page.getByRole('button', { name: 'Import orders' }).click();
  await eventually(() => page.getByRole('status').textContent()).toMatch(
    /Parsed.*route: compositor/,
  );
  expect(Number(await orders.getAttribute('value'))).toBeGreaterThanOrEqual(6000);
  await eventually(() => countersAreDone(page)).toBe(true);
});

test('unmounting leaves nothing running, and it mounts again', async () => {
  const page = await open('/dashboard/', watchCallbacks);
  await eventually(() => countersAreDone(page)).toBe(true);
  await page.locator('.card').first().hover();
  await page.mouse.wheel(0, 100);
  await dragSheet(page, [-40, -40, -40], 10);
  expect(page.workers()).toHaveLength(1);
  await page.getByRole('button', { name: 'Unmount' }).dispatchEvent('click');

  const nothing = { callbacks: [], animations: 0, workers: 0 };
  await eventually(() => activityOf(page)).toEqual(nothing);
  await page.evaluate(() => dispatchEvent(new Event('scroll')));
  expect(await activityOf(page)).toEqual(nothing);

  await page.getByRole('button', { name: 'Mount' }).click();
  await eventually(() => countersAreDone(page)).toBe(true);
  expect(page.workers()).toHaveLength(1);
});
