import { reverse, sequence, targeted } from 'tickwright';
import { followPath } from 'tickwright/svg';
import { expect, test } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';
import { onRoute, page, routes } from '../pages/page.js';
import { distance, inSvg, pathOf, pointAlong, type Point } from './canvas.js';

const BOX = 'width: 20px; height: 10px';
const SHAPE = 'x="30" y="20" width="8" height="4"';

/** A curve under a view box and transformed ancestors, with targets inside and outside its SVG. */
function scene() {
  const root = page(`<div id="it" style="transform: translate(30px, 9px) rotate(10deg) scale(0.8)">
    <svg width="300" height="200" viewBox="-10 -10 100 100" style="margin: 7px; border: 3px solid">
      <g style="transform: scale(0.9); transform-origin: 50% 20%; translate: 3px; rotate: 5deg">
        <g transform="translate(5 9) rotate(-20)"><path id="route" d="M0 40C20 0 50 80 70 30"/></g>
      </g>
      <foreignObject x="9" width="50" height="50"><div id="foreign" style="${BOX}"></div></foreignObject>
      <rect id="shape" ${SHAPE}/>
      <g transform="scale(2 1)"><g id="turned" transform="translate(9 4) rotate(30)"><rect ${SHAPE}/></g></g>
      <rect id="own-box" ${SHAPE} style="transform-box: fill-box; transform-origin: 100% 0; transform: scale(2)"/>
      <svg x="10" width="50" height="50" viewBox="0 0 20 20"><rect id="nested" ${SHAPE}/></svg>
    </svg>
    <div style="rotate: 25deg; scale: 1.5">
      <div id="html" style="${BOX}; margin: 11px"></div>
      <div id="moved" style="${BOX}; transform: translate(-50%, 9px) rotate(40deg) scale(2); transform-origin: 0 0"></div>
      <svg id="icon" viewBox="0 0 5 5" style="${BOX}; translate: 4px 6px"></svg>
    </div></div>`);
  const find = (id: string) => root.querySelector(`#${id}`) as SVGPathElement;
  return { route: find('route'), find };
}

function centerOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Where a part of a path is on screen, as a mark that is put there shows. */
function seenAt(path: SVGPathElement, part: number): Point {
  const [x, y] = pointAlong(path, part);
  path.insertAdjacentHTML('afterend', `<rect x="${x - 1}" y="${y - 1}" width="2" height="2"/>`);
  return centerOf(path.nextElementSibling!);
}

test.each(['shape', 'turned', 'own-box', 'nested', 'html', 'moved', 'icon', 'foreign'])(
  'the centre of "%s" is on the path as it is seen',
  async (id) => {
    const runtime = manualRuntime('inline');
    const { route, find } = scene();
    for (const orient of [false, true, true]) {
      runtime.run(find(id), followPath(1, route, { orient }));
      for (const part of [0.25, 0.5, 0.75, 1]) {
        await runtime.advance(0.25);
        expect(distance(centerOf(find(id)), seenAt(route, part))).toBeLessThan(0.5);
      }
    }
  },
);

test.each(routes)('it plays on the %s route, and is interrupted there', async (route) => {
  const { holdAt, play } = onRoute(route);
  const { route: path, find } = scene();
  const playback = await holdAt(find('html'), followPath(1, path, { orient: true }), 0.4);
  expect(playback.route).toBe(route);
  expect(distance(centerOf(find('html')), seenAt(path, 0.4))).toBeLessThan(1);
  const played = play(find('html'), followPath(0.05, path, { end: '70%' }));
  // While the first run turns the target, the compositor would show fitted values and not the exact end.
  playback.stop();
  await played;
  expect(distance(centerOf(find('html')), seenAt(path, 0.7))).toBeLessThan(0.5);
});

test.each(transports)('it composes on %s', async (transport) => {
  const runtime = manualRuntime(transport);
  const { route, find } = scene();
  const targets = [find('shape'), find('html')];
  const out = followPath(1, route);
  runtime.play(targeted(targets, sequence(out, reverse(out)), { stagger: 0.75 }));
  await runtime.advance(1.25);
  expect(distance(centerOf(targets[0]), seenAt(route, 0.75))).toBeLessThan(0.5);
  expect(distance(centerOf(targets[1]), seenAt(route, 0.5))).toBeLessThan(0.5);
});

test.each([
  [{ start: 0.25, end: '75%' }, [100, 50, 90], [0, 100, 180]],
  [{ start: 0.5, end: 0 }, [100, 50, -90], [0, 0, -180]],
  [{ start: 0.875, end: 1.375 }, [0, 0, 0], [100, 50, 90]],
  [{ start: 0, end: -0.5 }, [0, 50, 90], [100, 100, 0]],
  [{ start: 0.375, end: 0.375 }, [100, 50, 90], [100, 50, 90]],
  [{ start: 1, end: 1 }, [0, 0, -90], [0, 0, -90]],
  [{ start: 0, end: 0 }, [0, 0, 0], [0, 0, 0]],
] as const)('an object goes over the part %j of a square', async (part, early, last) => {
  const runtime = manualRuntime('inline');
  const square = inSvg('<rect id="it" width="100" height="100"/>');
  const object = { x: 0, y: 0, rotation: 0 };
  runtime.run(object, followPath(1, square, { ...part, orient: true }));
  for (const [time, [x, y, rotation]] of [
    [0.25, early],
    [0.75, last],
  ] as const) {
    await runtime.advance(time);
    expect(distance([object.x, object.y], [x, y])).toBeLessThan(0.01);
    expect(Math.cos(((object.rotation - rotation) * Math.PI) / 180)).toBeCloseTo(1, 5);
  }
});

test('orient goes by the direction on screen, through whole turns', async () => {
  const runtime = manualRuntime('inline');
  const circle = inSvg('<circle id="it" r="40" transform="scale(-1 1)"/>');
  const target = page(`<div id="it" style="${BOX}"></div>`);
  runtime.run(target, followPath(1, circle, { orient: true, end: 2 }));
  await runtime.advance(1);
  expect(runtime.get(target, 'rotation')).toBeCloseTo(90 - 720, 1);
});

test('a path that is not painted is followed too', async () => {
  const runtime = manualRuntime('inline');
  const dot = inSvg(
    '<defs><path d="M0 0L30 40"/></defs><path d="M0 0L30 40" display="none"/><circle id="it" r="2"/>',
    'viewBox="0 0 50 50"',
  );
  for (const path of dot.parentElement!.querySelectorAll('path')) {
    runtime.run(dot, followPath(1, path));
    await runtime.advance(1);
    expect(distance([runtime.get(dot, 'x'), runtime.get(dot, 'y')], [30, 40])).toBeLessThan(0.01);
  }
});

test('bad input is refused at the call', () => {
  const path = pathOf('M0 0h9');
  expect(() => followPath(1, 'M0 0h9' as never)).toThrow(/use followPath from 'tickwright'/);
  expect(() => followPath(1, path, { end: 50 })).toThrow(/"end" must be from/);
  expect(() => followPath(1, path, { orient: 1 as never })).toThrow(/"orient"/);
  const run =
    (html: string, along = path) =>
    () =>
      manualRuntime('inline').run(page(html), followPath(1, along));
  expect(run('<p id="it">', pathOf('M5 5z'))).toThrow(/a shape that has a length/);
  const hidden = inSvg('<path id="it" d="M0 0h9"/>', 'style="display: none"');
  expect(run('<p id="it">', hidden)).toThrow(/"path" must be displayed/);
  expect(run('<p id="it" hidden>')).toThrow(/displayed/);
  expect(run('<div style="scale: 0"><p id="it">')).toThrow(/scaled to 0/);
});
