import fc from 'fast-check';
import { by, delay, ease, repeat, sequence, targeted, to, yoyo } from 'tickwright';
import { random } from 'tickwright/game';
import { hover } from 'tickwright/gestures';
import { scroll } from 'tickwright/scroll';
import { morphTo } from 'tickwright/svg';
import { expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';
import { page } from '../pages/page.js';
import { inSvg, pathOf, strayOf } from './canvas.js';

const square = (x: number, y: number, side: number) => `M${x} ${y}h${side}v${side}h${-side}z`;
const ring = (x: number, y: number, r: number, sweep = 1) =>
  `M${x + r} ${y}a${r} ${r} 0 0 ${sweep} ${-2 * r} 0a${r} ${r} 0 0 ${sweep} ${2 * r} 0z`;
const STAR = 'M50 5L61 38H95L67 58L78 92L50 71L22 92L33 58L5 38H39Z';
const dataOf = (path: Element) => path.getAttribute('d')!;
const widthOf = (path: SVGPathElement) => path.getBBox().width;
const isFilled = (path: SVGPathElement, x: number, y: number) =>
  path.isPointInFill(Object.assign(path.ownerSVGElement!.createSVGPoint(), { x, y }));

/** A path that is held part of the way from one shape to another. */
async function morphed(start: string, goal: string | Element, progress: number, attributes = '') {
  const path = pathOf(start, attributes);
  const runtime = manualRuntime('inline');
  runtime.run(path, morphTo(1 / progress, goal));
  await runtime.advance(1);
  return path;
}

test.each(transports)('morphs follow one another, seek and revert on %s', async (transport) => {
  const runtime = manualRuntime(transport);
  const scope = runtime.scope();
  const path = pathOf(square(0, 0, 20));
  const steps = sequence(morphTo(1, square(0, 0, 60)), morphTo(1, STAR));
  const playback = scope.run(path, steps, { keep: true });
  await runtime.advance(0.5);
  expect(widthOf(path)).toBeCloseTo(40, 1);
  await runtime.advance(0.5);
  expect(dataOf(path)).toBe(square(0, 0, 60));
  await runtime.advance(0.25);
  const played = dataOf(path);
  await runtime.advance(0.75);
  expect(dataOf(path)).toBe(STAR);
  playback.pause();
  playback.seek(0.25);
  await runtime.advance(0);
  expect(widthOf(path)).toBeCloseTo(30, 1);
  playback.seek(1.25);
  await runtime.advance(0);
  expect(dataOf(path)).toBe(played);
  scope.revert();
  expect(dataOf(path)).toBe(square(0, 0, 20));
});

test.each([
  'm10,10 80-5-.5.5e2L2e1 90z',
  'M10 50C10 0 50 0 50 50s40 50 40 0S60 5 99 5',
  'M5 50Q20 0 35 50t30 0T95 50L95 90T50 95',
  'M20 50a30 20 30 1060 0A5 5 0 0120 50zl9 40a0 5 0 0 0 9 0',
])('%s keeps its shape as it leaves and as it arrives', async (data) => {
  const exact = pathOf(data);
  for (const path of [await morphed(data, STAR, 1e-4), await morphed(STAR, data, 1 - 1e-4)]) {
    expect(dataOf(path)).not.toBe(data);
    expect(strayOf(exact, path)).toBeLessThan(0.5);
    expect(path.getTotalLength() / exact.getTotalLength()).toBeCloseTo(1, 2);
  }
});

test.each([
  '<circle id="it" cx="50%" cy="60" r="3em"/>',
  '<circle id="it" cx="50" cy="60" r="5" style="r: 30px"/>',
  '<ellipse id="it" cx="50" cy="60" rx="40" ry="20"/>',
  '<rect id="it" x="5" y="10" width="80" height="40"/>',
  '<rect id="it" x="5" y="10" width="80" height="40" rx="30"/>',
  '<line id="it" x1="5" y1="10" x2="80" y2="40"/>',
  '<polyline id="it" points=" 5,10 80,40 20,70 "/>',
  '<polygon id="it" points="5,10 80,40 20,70"/>',
])('a morph ends on %s, also if that is only defined', async (markup) => {
  const shape = inSvg(markup);
  const hidden = inSvg(`<defs>${markup}</defs>`);
  const path = await morphed(STAR, shape, 1);
  expect(strayOf(path, shape)).toBeLessThan(0.5);
  expect(path.getTotalLength() / shape.getTotalLength()).toBeCloseTo(1, 1);
  expect(dataOf(await morphed(STAR, hidden, 1))).toBe(dataOf(path));
});

test('a morph ends on a shape from an SVG that is not displayed', async () => {
  const shape = inSvg('<circle id="it" cx="50" cy="50" r="3em"/>', 'style="display: none"');
  expect(widthOf(await morphed(STAR, shape, 1))).toBeCloseTo(60, 1);
});

test('a polygon stands still on its way to itself, from any corner and either way round', async () => {
  const radii = fc.array(fc.integer({ min: 20, max: 90 }), {
    minLength: 3,
    maxLength: 150,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(radii, fc.nat(), fc.boolean(), async (all, first, isReversed) => {
      const corners = all.map((radius, index) => {
        const angle = (2 * Math.PI * index) / all.length;
        return [Math.cos(angle), Math.sin(angle)]
          .map((at) => Math.round(100 + radius * at))
          .join(' ');
      });
      const others = corners.map((_, index) => corners[(index + first) % corners.length]);
      if (isReversed) others.reverse();
      const path = await morphed(`M${corners.join('L')}Z`, `M${others.join('L')}Z`, 0.5);
      expect(new Set(dataOf(path).match(/\d[^LZ]*/g))).toEqual(new Set(corners));
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('a square becomes a circle without turning, and a line does not flip over', async () => {
  const path = await morphed(square(10, 10, 80), ring(50, 50, 40, 0), 0.5);
  for (const x of [16.5, 83.5])
    for (const y of [16.5, 83.5]) expect(isFilled(path, x, y)).toBe(true);
  expect(dataOf(await morphed('M0 0H100', 'M100 20H0', 0.5))).toBe('M0 10L100 10');
});

test('subpaths pair by place, whatever their order', async () => {
  const [left, right] = [square(0, 0, 20), square(80, 0, 20)];
  const path = await morphed(left + right, right + left, 0.5);
  expect([10, 50, 90].map((x) => isFilled(path, x, 10))).toEqual([true, false, true]);
});

test.each([
  ['nonzero', ring(50, 50, 45, 0) + ring(50, 50, 20), square(30, 30, 40) + ring(50, 50, 60, 0)],
  ['evenodd', ring(50, 50, 45) + ring(50, 50, 20), square(30, 30, 40) + ring(50, 50, 60, 0)],
  ['nonzero', ring(25, 50, 20) + ring(75, 50, 20), ring(50, 50, 45, 0) + ring(50, 50, 20)],
])('a hole is open before the morph ends: %s, %s', async (rule, start, goal) => {
  const path = await morphed(start, goal, 0.8, `fill-rule="${rule}"`);
  expect([50, 20].map((x) => isFilled(path, x, 50))).toEqual([false, true]);
});

test('a hole that has no partner closes inside its shape', async () => {
  const path = await morphed(ring(20, 20, 20) + ring(20, 20, 10, 0), square(100, 100, 40), 0.5);
  expect([70, 80].map((x) => isFilled(path, x, 70))).toEqual([false, true]);
  expect(isFilled(path, 20, 20)).toBe(false);
});

test('a path with no data grows into its goal', async () => {
  expect(widthOf(await morphed('', square(0, 0, 80), 0.25))).toBeCloseTo(20, 1);
});

test.each([false, true])(
  'interruptions make no jump and pile up no points (replace: %s)',
  async (replace) => {
    const runtime = manualRuntime('inline');
    const path = pathOf(square(10, 10, 80));
    for (let turn = 0; turn < 16; turn++) {
      const before = turn % 13 === 1 && pathOf(dataOf(path));
      runtime.run(path, ease(morphTo(1, turn % 2 ? STAR : ring(50, 50, 40)), 'cubicIn'), {
        tag: 'shape',
        replace,
      });
      await runtime.advance(1 / 32);
      if (before) expect(strayOf(path, before)).toBeLessThan(0.5);
      await runtime.advance(0.75);
    }
    expect(dataOf(path).match(/[CL]/g)!.length).toBeLessThan(40);
  },
);

test('a morph composes with yoyo, repeat, targeted, stagger, random and to', async () => {
  const runtime = manualRuntime('inline');
  const paths = [pathOf(square(0, 0, 20)), pathOf(square(0, 0, 40))];
  const grow = morphTo(random(1, 1), square(0, 0, 100));
  runtime.play(targeted(paths, repeat(yoyo(grow), 2), { stagger: 0.5 }));
  await runtime.advance(3.25);
  expect(paths.map(widthOf)).toEqual([80, 85]);
  await runtime.advance(2);
  expect(paths.map(dataOf)).toEqual([square(0, 0, 20), square(0, 0, 40)]);
  runtime.run(paths[0], sequence(to(1, { d: square(0, 0, 60) }), delay(1), grow));
  await runtime.advance(2.5);
  expect(widthOf(paths[0])).toBeCloseTo(80, 1);
});

test('plain steps on "d" follow a morph, and a revert goes back past both', async () => {
  const runtime = manualRuntime('inline');
  const scope = runtime.scope();
  const path = pathOf(STAR);
  scope.run(path, sequence(morphTo(1, square(0, 0, 20)), to(1, { d: square(0, 0, 60) })));
  await runtime.advance(1.5);
  expect(widthOf(path)).toBeCloseTo(40, 1);
  await runtime.advance(1);
  scope.run(path, by(1, { d: square(0, 0, 20) }));
  await runtime.advance(1);
  expect(widthOf(path)).toBeCloseTo(80, 1);
  scope.run(path, morphTo(1, ring(5, 5, 5)));
  await runtime.advance(0.5);
  scope.revert();
  expect(dataOf(path)).toBe(STAR);
});

test('a hover morphs there and back', async () => {
  const runtime = manualRuntime('inline');
  const path = pathOf(ring(50, 50, 10));
  hover(runtime, path, morphTo(0.25, square(0, 0, 100)));
  path.dispatchEvent(new PointerEvent('pointerenter', { pointerType: 'mouse' }));
  await runtime.advance(0.5);
  path.dispatchEvent(new PointerEvent('pointerleave', { pointerType: 'mouse' }));
  await runtime.advance(1 / 16);
  expect(widthOf(path)).toBeGreaterThan(30);
  expect(widthOf(path)).toBeLessThan(90);
  await runtime.advance(1);
  expect(dataOf(path)).toBe(ring(50, 50, 10));
});

test('on the real clock, a morph plays to its end and a scroll drives one', async () => {
  const runtime = testRuntime();
  const path = pathOf(STAR);
  await runtime.run(path, morphTo(0.05, square(0, 0, 20))).finished;
  expect(dataOf(path)).toBe(square(0, 0, 20));
  const scroller = page(
    '<div id="it" style="height: 50px; overflow: auto"><p style="height: 500px"></div>',
  );
  runtime.run(path, morphTo(1, square(0, 0, 100)), {
    drive: scroll({ scroller, start: 0, end: 100 }),
  });
  for (const top of [75, 25]) {
    scroller.scrollTop = top;
    await until(() => Math.abs(widthOf(path) - (20 + 0.8 * scroller.scrollTop)) < 0.1);
  }
});

test('bad input is refused at the call', () => {
  for (const data of ['', '#star', 'M0 0L9', 'M0 0L1e99 0', '0,0 9,9'])
    expect(() => morphTo(1, data)).toThrow(
      /morphTo: "shape" must be a shape element, or path data/,
    );
  expect(() => morphTo(1, inSvg('<g id="it"/>'))).toThrow(/an SVG shape element, got "g"/);
  expect(() => morphTo(-1, STAR)).toThrow(/morphTo/);
  const runtime = manualRuntime('inline');
  const rect = inSvg('<rect id="it" width="5" height="5"/>');
  expect(() => runtime.run(rect, morphTo(1, STAR))).toThrow(
    /a <path>, got "rect". Draw the shape as one/,
  );
  expect(() => runtime.run({ d: STAR }, morphTo(1, STAR))).toThrow(/a <path>/);
});
