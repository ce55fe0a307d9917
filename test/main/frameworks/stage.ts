import { from, to, type RuntimeOptions } from 'tickwright';
import { expect, onTestFinished, vi } from 'vitest';
import { nextPaint } from '../../support/frames.js';
import { manualRuntime } from '../../support/runtimes.js';
import { css, matrixOf, page } from '../pages/page.js';

export const ACTIONS = {
  enter: from(1, { opacity: 0, y: 40 }),
  exit: to(1, { opacity: 0, x: 80 }),
};
export const EVEN = { duration: 1, easing: 'linear' } as const;

export const near = (values: number[]) => values.map((value) => expect.closeTo(value, 1));

/** A place for an app, whose lines are 20 pixels high, and a runtime on the manual clock. Any warning fails the test. */
export function stage(html = '', options: RuntimeOptions = {}) {
  const container = page(`<div id="it">${html}</div>`);
  const runtime = manualRuntime('inline', { reducedMotion: 'never', ...options });
  const warnings = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => {
    // Vitest gives the browser the build of Vue's compiler that is meant for Node, which says so of each template.
    const messages = warnings.mock.calls.map(String).filter((text) => !/decodeEntities/.test(text));
    warnings.mockRestore();
    expect(messages).toEqual([]);
  });
  const find = (id: string) => container.querySelector(`#${id}`) as HTMLElement;
  const topOf = (id: string) =>
    Math.round(find(id).getBoundingClientRect().top - container.getBoundingClientRect().top);
  return {
    container,
    runtime,
    find,
    topOf,
    /** The opacity, x and y. */
    lookOf: (id: string) => [+css(find(id), 'opacity'), matrixOf(find(id)).e, matrixOf(find(id)).f],
    /** The opacity in each frame, until a condition holds. */
    opacitiesUntil: async (id: string, isOver: (opacity: number) => boolean) => {
      const opacities: number[] = [];
      do {
        await nextPaint();
        opacities.push(find(id) ? +css(find(id), 'opacity') : -1);
      } while (!isOver(opacities.at(-1)!));
      return opacities;
    },
  };
}

export function expectRising(opacities: number[]) {
  expect(opacities).toEqual(opacities.toSorted((a, b) => a - b));
  expect(opacities.some((opacity) => opacity > 0 && opacity < 1)).toBe(true);
}

/** Counts the workers that are started from now on, and those of them that are still there. */
export function countWorkers() {
  const count = { started: 0, alive: new Set<Worker>() };
  vi.stubGlobal(
    'Worker',
    class extends Worker {
      constructor(...given: ConstructorParameters<typeof Worker>) {
        super(...given);
        count.started++;
        count.alive.add(this);
      }
      override terminate() {
        super.terminate();
        count.alive.delete(this);
      }
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  return count;
}
