import { StrictMode, useLayoutEffect } from 'react';
import { hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { nextFrame } from '../../support/frames.js';
import { until } from '../../support/runtimes.js';
import { css, matrixOf, onRoute, page, routes } from './page.js';
import { setOpen } from './recipes/accordion.js';
import { Hero } from './recipes/hero.js';
import { marquee } from './recipes/marquee.js';
import { modal } from './recipes/modal.js';
import { highlight } from './recipes/tailwind.js';

describe.each(routes)('on the %s route', (route) => {
  test('a modal that is opened and shut quickly ends as it was last told', async () => {
    const dialog = page(
      '<style>#it { opacity: 0; transform: scale(0.9) }</style><dialog id="it">text</dialog>',
    ) as HTMLDialogElement;
    const controls = modal(onRoute(route).runtime, dialog);
    const look = () => [dialog.open, css(dialog, 'opacity'), matrixOf(dialog).a];
    for (let round = 0; round < 3; round++) {
      void controls.open();
      await nextFrame();
      void controls.close();
      await nextFrame();
    }
    await controls.open();
    expect(look()).toEqual([true, '1', 1]);
    await controls.close();
    expect(look().slice(0, 2)).toEqual([false, '0']);
  });

  test('an accordion turns round on the way, follows its content, and closes with no style left', async () => {
    const { runtime } = onRoute(route);
    const panel = page(`<style>#it { display: none; height: 0; overflow: hidden }</style>
      <div id="it"><div style="height: 200px"></div></div>`);
    runtime.timeScale = 0.1;
    setOpen(runtime, panel, true);
    await until(() => panel.offsetHeight > 10);
    const reached = panel.offsetHeight;
    setOpen(runtime, panel, false);
    await until(() => panel.offsetHeight !== reached);
    expect(panel.offsetHeight).toBeLessThan(reached);
    expect(panel.offsetHeight).toBeGreaterThan(0);
    runtime.timeScale = 1;
    await setOpen(runtime, panel, true).finished;
    (panel.firstElementChild as HTMLElement).style.height = '300px';
    expect(panel.offsetHeight).toBe(300);
    await setOpen(runtime, panel, false).finished;
    expect([panel.style.cssText, css(panel, 'display')]).toEqual(['', 'none']);
  });

  test('a marquee slows on hover, and goes by its present width', async () => {
    const track = page('<div id="it" style="width: 4000px">text</div>');
    const loop = marquee(onRoute(route).runtime, track);
    await loop.ready;
    expect(loop.route).toBe(route);
    track.dispatchEvent(new PointerEvent('pointerenter'));
    await until(() => loop.speed === 0.2);
    track.style.width = '8000px';
    loop.pause();
    expect(Math.abs(matrixOf(track).e + 200 * loop.time)).toBeLessThan(4);
    track.dispatchEvent(new PointerEvent('pointerleave'));
    await until(() => loop.speed === 1);
  });

  test("Tailwind 4's layer stays, and its variables and colours are taken", async () => {
    const card = page(`<style>#it {
      --tw-translate-x: calc(calc(1 / 2 * 100%) * -1); --tw-scale: 95%; --color-rose-500: oklch(64.5% 0.246 16.439);
      translate: var(--tw-translate-x) 0; scale: var(--tw-scale) var(--tw-scale); background-color: oklch(68.5% 0.169 237.323)
    }</style><div id="it">text</div>`);
    await highlight(onRoute(route).runtime, card);
    expect(card.style.cssText).toMatch(
      /^scale: 1; background-color: var\(--color-rose-500\);$|^background-color: var\(--color-rose-500\); scale: 1;$/,
    );
    expect([css(card, 'translate'), css(card, 'scale')]).toEqual(['-50%', '1']);
  });
});

test('an entrance that a server rendered is hidden until it plays, and then leaves no style', async () => {
  // StrictMode runs the effects a second time in a later task, and that starts the entrance again.
  const plays: number[][] = [[]];
  function Mounts() {
    useLayoutEffect(() => void plays.push([+css(title, 'opacity')]), []);
    return null;
  }
  const app = (
    <StrictMode>
      <Hero />
      <Mounts />
    </StrictMode>
  );
  const container = page(`<div id="it">${renderToString(app)}</div>`);
  const title = container.querySelector('h1')!;
  plays[0].push(+css(title, 'opacity'));
  const root = hydrateRoot(container, app);
  onTestFinished(() => root.unmount());
  while (plays.length < 3 || plays[2].at(-1)! < 1) {
    await nextFrame();
    plays.at(-1)!.push(+css(title, 'opacity'));
  }
  expect(plays.map(([first]) => first)).toEqual([0, 0, 0]);
  expect(Math.max(...plays[0])).toBe(0);
  for (const opacities of plays) expect(opacities).toEqual(opacities.toSorted((a, b) => a - b));
  // With reduced motion or not, the fade plays.
  expect(plays[2].some((opacity) => opacity > 0 && opacity < 1)).toBe(true);
  await until(() => title.style.cssText === '');
});
