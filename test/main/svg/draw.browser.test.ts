import {
  assign,
  delay,
  ease,
  repeat,
  reverse,
  sequence,
  spawn,
  targeted,
  to,
  yoyo,
} from 'tickwright';
import { hover } from 'tickwright/gestures';
import { drawTo, morphTo } from 'tickwright/svg';
import { expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports } from '../../support/runtimes.js';
import { inSvg, inkOf, pathOf, pointAlong } from './canvas.js';

const STROKE = 'fill="none" stroke="#000" stroke-width="4"';
const lineOf = (attributes = '') => pathOf('M50 50h100', `${STROKE} ${attributes}`);

/** For each tenth of a shape's length, whether its middle is painted. */
async function tenthsOf(shape: SVGPathElement, scale = [1, 1]): Promise<string> {
  const hasInk = await inkOf(shape);
  return Array.from({ length: 10 }, (_, tenth) => {
    const [x, y] = pointAlong(shape, (tenth + 0.5) / 10);
    return hasInk([x * scale[0], y * scale[1]]) ? '#' : '.';
  }).join('');
}

test.each(transports)('draws follow one another, seek and revert on %s', async (transport) => {
  const runtime = manualRuntime(transport);
  const scope = runtime.scope();
  const line = lineOf();
  const steps = sequence(drawTo(1, '20%'), drawTo(1, [0.8, '100%']));
  const playback = scope.run(line, steps, { keep: true });
  await runtime.advance(0.5);
  expect(await tenthsOf(line)).toBe('######....');
  await runtime.advance(1);
  expect(await tenthsOf(line)).toBe('....##....');
  playback.pause();
  playback.seek(0.25);
  await runtime.advance(0);
  expect(await tenthsOf(line)).toBe('########..');
  scope.revert();
  expect(line.getAttribute('style')).toBeNull();
});

test.each([
  '<path id="it" d="M20 20C200 0 0 200 180 180"',
  '<path id="it" d="M20 20h150v150" pathLength="1"',
  '<line id="it" x1="10" y1="10" x2="90%" y2="50"',
  '<polyline id="it" points="10,10 190,10 100,190"',
  '<polygon id="it" points="10,10 190,10 100,190"',
  '<circle id="it" cx="100" cy="100" r="80" pathLength="360"',
  '<ellipse id="it" cx="100" cy="100" rx="80" ry="30"',
  '<rect id="it" x="10" y="10" width="150" height="90" rx="30"',
])('a part of %s/> is drawn', async (markup) => {
  const runtime = manualRuntime('inline');
  const shape = inSvg(`${markup} ${STROKE}/>`);
  runtime.run(shape, drawTo(1, [0.2, 0.7]));
  await runtime.advance(1);
  expect(await tenthsOf(shape)).toBe('..#####...');
});

test.each(['', 'pathLength="7"'])('a non-scaling stroke is measured on screen %s', async (more) => {
  const runtime = manualRuntime('inline');
  const line = inSvg(
    `<path id="it" d="M5 50h40" ${STROKE} vector-effect="non-scaling-stroke" ${more}/>`,
    'viewBox="0 0 50 100" preserveAspectRatio="none"',
  );
  runtime.run(line, drawTo(0, 0.6));
  await runtime.advance(1);
  expect(await tenthsOf(line, [4, 2])).toBe('######....');
});

test.each([
  ['stroke-dasharray="100" stroke-dashoffset="100"', '#####.....'],
  ['stroke-dasharray="99.5" stroke-dashoffset="99.5"', '#####.....'],
  ['style="stroke-dasharray: 1000; stroke-dashoffset: 1000"', '#####.....'],
  ['pathLength="1" stroke-dasharray="1" stroke-dashoffset="0.8"', '######....'],
  ['stroke-dasharray="20 200" stroke-dashoffset="-40"', '..######..'],
  ['stroke-dasharray="0 100"', '#####.....'],
])('a draw starts from what %s shows', async (attributes, halfWay) => {
  const runtime = manualRuntime('inline');
  const line = lineOf(attributes);
  runtime.run(line, drawTo(1, 1));
  await runtime.advance(0.5);
  expect(await tenthsOf(line)).toBe(halfWay);
});

test('a draw starts from what an earlier step, an ended run or an interrupted one has left', async () => {
  const runtime = manualRuntime('inline');
  const line = lineOf();
  runtime.run(line, sequence(assign({ strokeDasharray: '20 200' }), drawTo(1, [0.6, 0.6])));
  await runtime.advance(0.5);
  expect(await tenthsOf(line)).toBe('...#......');
  await runtime.advance(1);
  runtime.run(line, drawTo(1, 1));
  await runtime.advance(0.5);
  expect(await tenthsOf(line)).toBe('...#####..');
  runtime.run(line, drawTo(1, [0.1, 0.4]));
  await runtime.advance(0.5);
  expect(await tenthsOf(line)).toBe('..####....');
});

test('round caps leave no dot where nothing is drawn, also when an easing overshoots', async () => {
  const runtime = manualRuntime('inline');
  for (const [part, time] of [
    [0, 1],
    [0.5, 1],
    [1, 1],
    [0, 0.75],
  ]) {
    const line = lineOf('stroke-linecap="round"');
    runtime.run(line, ease(drawTo(1, [part, part]), 'backOut'));
    await runtime.advance(time);
    const hasInk = await inkOf(line);
    expect([50, 100, 150].filter((x) => hasInk([x, 50]))).toEqual([]);
  }
});

test('"from" shows at once on strokes of any length, whatever their turn, and leaves nothing behind', async () => {
  const runtime = manualRuntime('inline');
  const lines = [lineOf(), pathOf('M10 10v180', STROKE)];
  runtime.play(sequence(delay(1), targeted(lines, drawTo(1, 1, { from: 0 }), { stagger: 0.5 })));
  const drawn = () => Promise.all(lines.map((line) => tenthsOf(line)));
  expect(await drawn()).toEqual(['..........', '..........']);
  await runtime.advance(1.8125);
  expect(await drawn()).toEqual(['########..', '###.......']);
  await runtime.advance(1);
  expect(lines.map((line) => line.getAttribute('style'))).toEqual([null, null]);
});

const drawIn = drawTo(1, 0.8, { from: 0 });
test.each([
  ['repeat', repeat(drawIn, 2), '##########', '##........'],
  ['yoyo', yoyo(drawIn), '##########', '######....'],
  ['reverse', sequence(delay(1), reverse(drawIn)), '##########', '######....'],
  ['a later place', sequence(drawTo(1, 0), drawIn), '##########', '##........'],
])('"from" works under %s, and is reverted', async (_, action, before, after) => {
  const runtime = manualRuntime('inline');
  const scope = runtime.scope();
  const line = lineOf();
  scope.run(line, action);
  await runtime.advance(1.25);
  expect(await tenthsOf(line)).toBe(after);
  scope.revert();
  expect(await tenthsOf(line)).toBe(before);
});

test('subpaths are drawn side by side, for the whole duration', async () => {
  const runtime = manualRuntime('inline');
  const lines = pathOf('M50 50h100M50 90h100', STROKE);
  runtime.run(lines, drawTo(1, 0.6));
  await runtime.advance(1);
  expect(await tenthsOf(lines)).toBe('###..###..');
});

test('a draw goes by the length that a morph gives', async () => {
  const runtime = manualRuntime('inline');
  for (const join of [sequence, spawn]) {
    const line = pathOf('M10 50h20', STROKE);
    runtime.run(line, join(morphTo(1, 'M10 50h180'), drawTo(1, 0.5)));
    await runtime.advance(2);
    expect(await tenthsOf(line)).toBe('#####.....');
  }
});

test('a plain step moves the dash that a draw has left', async () => {
  const runtime = manualRuntime('inline');
  const line = lineOf();
  runtime.run(line, sequence(drawTo(1, 0.2), to(1, { strokeDashoffset: -80 })));
  await runtime.advance(1.5);
  expect(await tenthsOf(line)).toBe('....##....');
});

test('a hover draws there and back', async () => {
  const runtime = manualRuntime('inline');
  const line = lineOf('stroke-dasharray="100" stroke-dashoffset="100"');
  hover(runtime, line, drawTo(0.25, 1));
  line.dispatchEvent(new PointerEvent('pointerenter', { pointerType: 'mouse' }));
  await runtime.advance(0.5);
  line.dispatchEvent(new PointerEvent('pointerleave', { pointerType: 'mouse' }));
  await runtime.advance(1 / 16);
  expect(await tenthsOf(line)).toMatch(/^#{3,8}\.+$/);
  await runtime.advance(1);
  expect(await tenthsOf(line)).toBe('..........');
});

test('on the real clock, a part ends as it was given, however that was typed', async () => {
  const line = lineOf();
  await testRuntime().run(line, drawTo(0.05, [' 70 % ', '.2'] as never, { from: 0 })).finished;
  expect(await tenthsOf(line)).toBe('..#####...');
});

test('bad input is refused at the call, and changes nothing', () => {
  for (const part of [50, -0.1, NaN, '', '20% 80%', '9px', [0], [0, 2], null])
    expect(() => drawTo(1, part as never)).toThrow(/drawTo: "part" must be from 0 to 1/);
  expect(() => drawTo(1, 1, { from: 2 })).toThrow(/"from"/);
  const line = lineOf();
  const start = () => manualRuntime('inline').run([line, inSvg('<g id="it"/>')], drawIn);
  expect(start).toThrow(/"target" must be an SVG shape element, got "g"/);
  expect(line.getAttribute('style')).toBeNull();
});
