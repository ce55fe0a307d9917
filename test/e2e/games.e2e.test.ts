import { chromium } from 'playwright';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { chromiumArgs, findChromium } from '../../scripts/browser.mjs';

let server;
let browser;

beforeAll(async () => {
  server = await createServer({
    configFile: 'vite.config.ts',
    logLevel: 'error',
    server: { port: 0, hmr: false },
  });
  await server.listen();
  browser = await chromium.launch({ executablePath: findChromium(), args: chromiumArgs });
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
});

async function open(path, viewport = { width: 900, height: 800 }) {
  const page = await browser.newPage({ viewport });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  onTestFinished(async () => {
    const problem = await page.textContent('#problem');
    await page.close();
    expect([problem, ...errors]).toEqual(['']);
  });
  await page.goto(new URL(path, server.resolvedUrls.local[0]).href);
  return page;
}

const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const text = (page, id) => eventually(() => page.textContent(id));
const figure = (page, id) => eventually(async () => parseFloat(await page.textContent(id)));

async function expectMotion(page) {
  const picture = () => page.locator('#stage').screenshot();
  const first = await picture();
  await eventually(async () => first.equals(await picture())).toBe(false);
}

/** How many frames there are is the benchmark's business. A frozen canvas has at most one. */
async function expectFramesWhileBlocked(page) {
  await eventually(async () => {
    await page.click('#block');
    return parseFloat(await page.textContent('#blocked'));
  }).toBeGreaterThan(2);
}

/** Nothing scrolls, no part is cut off or lies over another, and the canvas keeps its shape. */
async function expectToFit(page, leastStageWidth) {
  const { width, height } = page.viewportSize();
  const { scrolled, boxes } = await page.evaluate(() => ({
    scrolled: [document.documentElement.scrollWidth, document.documentElement.scrollHeight],
    boxes: ['header', '.toolbar', '#stage', '.help'].map((selector) =>
      document.querySelector(selector).getBoundingClientRect().toJSON(),
    ),
  }));
  expect(scrolled).toEqual([width, height]);
  boxes.forEach((box, index) => {
    expect(box.left).toBeGreaterThanOrEqual(0);
    expect(box.right).toBeLessThanOrEqual(width);
    expect(box.bottom).toBeLessThanOrEqual(boxes[index + 1]?.top ?? height);
  });
  const stage = boxes[2];
  expect(stage.width).toBeGreaterThan(leastStageWidth);
  expect(stage.width / stage.height).toBeCloseTo(2, 1);
}

test('the game fits its window, and is played, paused, blocked and restarted', async () => {
  const page = await open('game/', { width: 1100, height: 720 });
  await text(page, '#mode').toBe('title');
  await page.keyboard.press('Enter');
  await text(page, '#mode').toBe('playing');
  await page.keyboard.down('Space');
  await figure(page, '#rows').toBeGreaterThan(1000);
  await figure(page, '#score').toBeGreaterThan(30);

  await page.keyboard.press('KeyP');
  await text(page, '#mode').toBe('paused');
  const score = await page.textContent('#score');
  await expectToFit(page, 900);
  await expectMotion(page);
  await expectFramesWhileBlocked(page);
  expect(await page.textContent('#score')).toBe(score);

  await page.click('#pause');
  await text(page, '#mode').toBe('playing');
  await page.keyboard.down('Space');
  await figure(page, '#score').toBeGreaterThan(Number(score));
  await page.keyboard.up('Space');

  for (const key of ['Escape', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await text(page, '#score').toBe('0');
  await text(page, '#mode').toBe('playing');

  await page.setViewportSize({ width: 390, height: 720 });
  await expectToFit(page, 340);
});

test('the field moves through a blocked page, and takes a new batch', async () => {
  const page = await open('field/');
  await text(page, '#transport').toBe('shared');
  await figure(page, '#fps').toBeGreaterThan(0);
  await page.selectOption('#side', '50');
  await page.getByRole('button', { name: 'Galaxy' }).click();
  await page.click('#stage');
  await expectMotion(page);
  await expectFramesWhileBlocked(page);
  await page.check('#instanced');
  await expectMotion(page);
  await page.uncheck('#instanced');

  await page.locator('#speed').fill('0');
  await figure(page, '#fps').toBe(0);
});
