import { delay, type Action, type Playback, type RunOptions } from 'tickwright';
import { onTestFinished } from 'vitest';
import { nextFrame } from '../../support/frames.js';
import { testRuntime } from '../../support/runtimes.js';

/** Puts some HTML on the page for one test, and returns the element with the id `it`. */
export function page(html: string) {
  const root = document.body.appendChild(document.createElement('div'));
  root.style.cssText = 'width: 400px; font: 10px/20px sans-serif';
  root.innerHTML = html;
  onTestFinished(() => root.remove());
  return root.querySelector('#it') as HTMLElement;
}

/** A box of 100 by 50 pixels, with more rules from a style sheet and inline. */
export const box = (sheet = '', inline?: string) =>
  page(
    `<style>:where(#it) { width: 100px; height: 50px; ${sheet} }</style>` +
      `<div id="it" ${inline ? `style="${inline}"` : ''}></div>`,
  );

export const css = (element: Element, name: string) =>
  getComputedStyle(element).getPropertyValue(name);
export const matrixOf = (element: Element) => new DOMMatrix(css(element, 'transform'));

export const routes = ['compositor', 'stream'] as const;

/** A runtime on the real clock whose elements take one route where they can. */
export function onRoute(route: (typeof routes)[number]) {
  const runtime = testRuntime({ compositor: route === 'compositor', reducedMotion: 'never' });
  return {
    runtime,
    /** Plays an action to its end. */
    play: async (target: object, action: Action, options?: RunOptions) => {
      await runtime.run(target, action, options).finished;
    },
    /** Leaves an action running at a time, so slowly that it may as well stand still. */
    holdAt: async (target: object, action: Action, time: number): Promise<Playback> => {
      const playback = runtime.run(target, action);
      await playback.ready;
      playback.speed = 1e-5;
      playback.seek(time);
      await runtime.run({}, delay(0.03)).finished;
      await nextFrame();
      return playback;
    },
  };
}
