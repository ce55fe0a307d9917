import { delay, type Runtime } from 'tickwright';
import { onTestFinished } from 'vitest';
import { nextPaint } from '../../support/frames.js';
import { page } from '../pages/page.js';

export const hasTimelines = 'ScrollTimeline' in globalThis;

/** A scroller with a viewport of 200 by 200 pixels, and whatever has these ids inside it. */
export function scroller(html: string, css = '') {
  const it = page(
    `<div id="it" style="width: 200px; height: 200px; overflow: auto; scrollbar-width: none; ${css}">${html}</div>`,
  );
  const find = (id: string) => it.querySelector(`#${id}`) as HTMLElement;
  return { it, find };
}

/** Puts some HTML on a page that is scrolled back when the test ends. */
export function longPage(html: string) {
  const root = page(`<div id="it">${html}</div>`);
  onTestFinished(() => scrollTo(0, 0));
  return (id: string) => root.querySelector(`#${id}`) as HTMLElement;
}

export const gap = (height: number, more = '') => `<div style="height: ${height}px" ${more}></div>`;
export const square = (id: string, css = '') =>
  `<div id="${id}" style="width: 50px; height: 50px; ${css}"></div>`;

/** Waits until the page has heard of a scroll or a change of layout, and the engine has answered. */
export async function settle(runtime: Runtime) {
  await nextPaint();
  await runtime.play(delay(0)).finished;
  await nextPaint();
}
