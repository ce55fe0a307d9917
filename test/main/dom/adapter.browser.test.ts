import fc from 'fast-check';
import { ease, moveBy, rotateBy, to } from 'tickwright';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { begin } from './drive.js';

const TRANSFORM_CHANNELS =
  'x y z rotationX rotationY rotation skewX skewY scaleX scaleY scaleZ'.split(' ');

let runtime: ReturnType<typeof manualRuntime>;
beforeEach(() => void (runtime = manualRuntime('inline')));

const stage = document.body.appendChild(document.createElement('div'));
stage.style.cssText = 'width: 400px; font-size: 10px';
afterEach(() => stage.replaceChildren());

function mount<T extends Element = HTMLElement>(html: string) {
  stage.innerHTML = html;
  return stage.querySelector<T>('#it')!;
}
const box = (style = '', sheet = '') =>
  mount(`<style>#it { ${sheet} }</style><div id="it" style="${style}"></div>`);
const css = (element: Element, name: string) => getComputedStyle(element).getPropertyValue(name);
/** Browsers differ in which arguments they leave out. */
const spelled = (transform: string) => Object.assign(new Image().style, { transform }).transform;
const read = (element: Element, ...channels: string[]) =>
  channels.map((channel) => runtime.get(element, channel));

describe('known channels', () => {
  test('start from the transform, opacity, colour and visibility of the style sheets', () => {
    const element = box(
      '',
      'width: 100px; transform: translate(-50%, 4px) rotate(30deg) scale(2, 3); opacity: .4; color: teal; visibility: hidden',
    );
    expect(read(element, 'x', 'y', 'opacity', 'g', 'visible')).toEqual([-50, 4, 0.4, 128, 0]);
    expect(read(element, 'rotation', 'scaleX', 'scaleY')).toEqual([30, 2, 3]);
  });

  test.each([
    ['scaleX(-1)', { scaleX: -1, scaleY: 1, rotation: 0 }],
    ['scaleY(-1)', { scaleX: 1, scaleY: -1, rotation: 0 }],
    ['scale(0)', { scaleX: 0, scaleY: 0, rotation: 0, skewX: 0 }],
    ['rotate(180deg)', { rotation: 180, rotationX: 0, rotationY: 0 }],
    ['rotateY(180deg)', { rotation: 0, rotationX: 0, scaleX: 1 }],
  ])('read %s as its author meant it', (transform, expected) => {
    const element = box('', `transform: ${transform}`);
    expect(read(element, ...Object.keys(expected))).toEqual(Object.values(expected));
  });

  test('any transform looks the same after it is read and written back', () => {
    const number = (min: number, max: number) => fc.integer({ min, max });
    const flat = fc.oneof(
      fc.tuple(number(-99, 99), number(-99, 99)).map(([x, y]) => `translate(${x}px, ${y}px)`),
      number(-400, 400).map((angle) => `rotate(${angle}deg)`),
      number(-40, 40).map((angle) => `skewX(${angle}deg)`),
      number(-40, 40).map((angle) => `skewY(${angle}deg)`),
      fc.constantFrom('scale(2)', 'scaleX(-1)', 'scaleY(0.5)', 'rotate(0.1turn)'),
    );
    const turn = fc
      .tuple(fc.constantFrom('X', 'Y', 'Z'), fc.oneof(number(-180, 180), fc.constant(90)))
      .map(([axis, angle]) => `rotate${axis}(${angle}deg)`);
    const lists = fc.tuple(fc.array(turn, { maxLength: 3 }), fc.array(flat, { maxLength: 3 }));
    fc.assert(
      fc.property(lists, fc.boolean(), (list, inline) => {
        const declaration = `transform: ${list.flat().join(' ') || 'none'}`;
        const element = inline ? box(declaration) : box('', declaration);
        const matrix = () => [...new DOMMatrix(css(element, 'transform')).toFloat64Array()];
        const before = matrix();
        runtime.set(
          element,
          Object.fromEntries(TRANSFORM_CHANNELS.map((c) => [c, read(element, c)[0]!])),
        );
        matrix().forEach((value, index) => expect(value).toBeCloseTo(before[index], 2));
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  test('are written in one order, and once', () => {
    const element = box();
    const observer = new MutationObserver(() => {});
    observer.observe(element, { attributes: true });
    runtime.set(element, {
      scaleX: 2,
      skewX: 5,
      rotation: 4,
      rotationY: 3,
      rotationX: 2,
      x: 1,
      y: 9,
    });
    expect(observer.takeRecords()).toHaveLength(1);
    expect(element.style.transform).toBe(
      spelled(
        'translate(1px, 9px) rotateX(2deg) rotateY(3deg) rotate(4deg) skew(5deg, 0deg) scale(2, 1)',
      ),
    );
  });

  test('keep whole turns between runs, until the user changes the style', async () => {
    const element = box();
    runtime.run(element, to(1, { rotation: 720, opacity: 0.5 }));
    await runtime.advance(1);
    expect(read(element, 'rotation')).toEqual([720]);
    element.style.cssText = 'transform: translateY(8px)';
    expect(read(element, 'rotation', 'y', 'opacity')).toEqual([0, 8, 1]);
  });

  test("a user's change to another channel survives the next frame", async () => {
    const element = box();
    runtime.run(element, moveBy(1, { x: 4 }));
    await runtime.advance(0.25);
    element.style.transform = 'scale(3)';
    await runtime.advance(0.25);
    expect(element.style.transform).toBe(spelled('translate(2px, 0px) scale(3, 3)'));
  });

  test.each([
    ['x', '50%', { x: 50 }],
    ['y', '-50%', { y: -20 }],
    ['x', '3em', { x: 30 }],
    ['x', 'calc(100% - 2em)', { x: 80 }],
    ['rotation', '0.5turn', { rotation: 180 }],
    ['opacity', '25%', { opacity: 0.25 }],
    ['scale', 2, { scaleX: 2, scaleY: 2 }],
    ['tint', 'rebeccapurple', { r: 102, g: 51, b: 153 }],
    ['tint', 'hsl(120 100% 50%)', { r: 0, g: 255, b: 0 }],
    ['color', '#f008', { r: 255, g: 0, b: 0 }],
  ])('%s takes %s', (key, value, expected) => {
    const element = box('width: 100px; height: 40px');
    runtime.set(element, { [key]: value });
    expect(read(element, ...Object.keys(expected))).toEqual(Object.values(expected));
  });

  test('tint takes colour spaces beyond sRGB, on a detached element too', () => {
    for (const element of [box(), document.createElement('p')]) {
      runtime.set(element, { tint: 'oklch(62.8% 0.2577 29.23)' });
      expect(read(element, 'r', 'g', 'b').map(Math.round)).toEqual([255, 0, 0]);
    }
  });
});

describe('other properties', () => {
  test.each([
    ['width: 100px', 'width', 200, 'width', '150px', '200px'],
    ['width: 100px', 'width', '50%', 'width', '150px', '50%'],
    ['width: 50%', 'width', '10em', 'width', '150px', '10em'],
    ['width: 100px', 'width', 'auto', 'width', '250px', 'auto'],
    ['width: 100px', 'width', 'calc(50% + 10em)', 'width', '200px', 'calc(50% + 10em)'],
    ['font-size: 20px', 'fontSize', '3em', 'font-size', '25px', '3em'],
    ['margin-left: 2px', 'margin-left', '-1em', 'margin-left', '-4px', '-1em'],
    ['padding: 2px 4px', 'padding', 10, 'padding', '6px 7px', '10px'],
    ['border-radius: 8px', 'borderRadius', '50%', 'border-radius', 'calc(25% + 4px)', '50%'],
    ['', 'backgroundColor', 'red', 'background-color', 'rgba(255, 0, 0, 0.5)', 'red'],
    ['color: #000', 'color', '#c86400', 'color', 'rgb(100, 50, 0)', 'rgb(200, 100, 0)'],
    [
      '',
      'filter',
      'blur(4px) brightness(2)',
      'filter',
      'blur(2px) brightness(1.5)',
      'blur(4px) brightness(2)',
    ],
    ['filter: blur(4px)', 'filter', 'none', 'filter', 'blur(2px)', 'none'],
    [
      '',
      'boxShadow',
      '0 2px 8px red',
      'box-shadow',
      'rgba(255, 0, 0, 0.5) 0px 1px 4px 0px',
      'red 0px 2px 8px',
    ],
    ['z-index: 0', 'zIndex', 5, 'z-index', '3', '5'],
    ['--gap: 1em', '--gap', '30px', '--gap', '20px', '30px'],
    ['', '--myCount', 10, '--myCount', '5', '10'],
    ['--ink: black', '--ink', 'rgb(0 0 200)', '--ink', 'rgba(0, 0, 100, 1)', 'rgb(0 0 200)'],
    ['--to: 30px; width: 10px', 'width', 'var(--to)', 'width', '20px', 'var(--to)'],
  ])('from "%s", %s goes to %s', async (style, key, value, name, halfway, end) => {
    const element = box(style);
    const at = begin(element, key, value);
    await at(0.5);
    expect(css(element, name)).toBe(halfway);
    await at(1);
    expect(element.style.getPropertyValue(name)).toBe(end);
  });

  test('by takes away as well as adds', async () => {
    const element = box('width: 100px');
    await begin(element, 'width', '-2em', true)(1);
    expect(element.style.width).toBe('80px');
  });

  test('an overshoot below zero shows zero', async () => {
    const element = box('width: 100px');
    runtime.run(element, ease(to(1, { width: 0 }), 'backOut'));
    await runtime.advance(0.625);
    expect(css(element, 'width')).toBe('0px');
  });

  test.each(['padding-left', 'padding'])('%s takes over from paddingLeft', async (key) => {
    const element = box();
    runtime.run(element, to(2, { paddingLeft: 100 }));
    await runtime.advance(1);
    runtime.run(element, to<string>(0.5, { [key]: '1em' }));
    await runtime.advance(1);
    expect(element.style.paddingLeft).toBe('1em');
  });

  test('converting a value changes no style and starts no transition', () => {
    const element = box('width: 10px; transition: all 9s');
    const before = element.outerHTML;
    runtime.run(element, to(1, { width: 'calc(1vw + 10%)' }));
    expect([element.outerHTML, element.getAnimations()]).toEqual([before, []]);
  });

  test('a numeric field of the element is animated', async () => {
    const element = mount(
      '<p id="it" style="height: 9px; overflow: auto">a<br>b<br>c<br>d<br>e</p>',
    );
    await begin(element, 'scrollTop', 20)(0.5);
    // A browser may snap a scroll position to a device pixel.
    expect(Math.round(element.scrollTop)).toBe(10);
  });

  test.each([
    ['widht', 10],
    ['display', 'gone'],
    ['x', 'var(--missing)'],
    ['width', 'var(--missing)'],
    ['x', '+=10'],
    ['width', 'red'],
    ['width', '1px; color: red'],
    ['--x', 'url(a1.png)'],
    ['x', '4deg'],
    ['rotation', '4px'],
    ['tint', 'reddish'],
    ['innerHTML', '1'],
    ['__proto__', 1],
  ])('%s: %s is refused by name', (key, value) => {
    expect(() => runtime.run(box(), to(1, { [key]: value }))).toThrow(`"${key}"`);
  });

  test('random text is refused by name, or changes that one property to something finite', async () => {
    const piece = fc.constantFrom(
      ...'1 -2.5 .5 1e3 1e999 px % em deg ( ) calc( rgb( blur( var( --a , ; : ! " { } {N} # f00 red none auto + / * \\ constructor'.split(
        ' ',
      ),
      ' ',
    );
    const keys = fc.constantFrom('width', 'color', 'filter', '--a', 'x', 'tint', 'line-height');
    let accepted = 0;
    await fc.assert(
      fc.asyncProperty(
        keys,
        fc.array(piece, { maxLength: 5, size: 'max' }),
        async (key, pieces) => {
          const element = box();
          try {
            runtime.run(element, to(1, { [key]: pieces.join('') }));
          } catch (error) {
            expect((error as Error).message).toContain(`"${key}"`);
            expect(element.style).toHaveLength(0);
            return;
          }
          accepted++;
          for (let half = 0; half < 2; half++) {
            await runtime.advance(0.5);
            // A value that switches, or that was there already, may have left nothing.
            expect([{ x: 'transform', tint: 'color' }[key as 'x'] ?? key]).toEqual(
              expect.arrayContaining([...element.style]),
            );
            expect(element.style.cssText).not.toMatch(/NaN|undefined|Infinity/);
          }
        },
      ),
      { seed: 11, numRuns: 3000 },
    );
    expect(accepted).toBeGreaterThan(50);
  });
});

describe('SVG', () => {
  const shape = (markup: string) => mount<SVGElement>(`<svg>${markup}</svg>`);

  test.each([
    ['<circle id="it" cx="10"/>', 'cx', 30, 'cx', '20'],
    ['<circle id="it" r="10"/>', 'attr:r', 30, 'r', '20'],
    ['<rect id="it"/>', 'width', 30, 'width', '15'],
    ['<path id="it" d="M0,0L10-10"/>', 'd', 'M 2 2 L 20 20', 'd', 'M 1 1 L 15 5'],
    ['<polygon id="it" points="0,0 4,4"/>', 'points', '2,2 8,8', 'points', '1 1 6 6'],
    ['<svg id="it" viewBox="0 0 10 10"/>', 'viewBox', '0 0 20 30', 'viewBox', '0 0 15 20'],
  ])('%s animates %s', async (markup, key, value, attribute, halfway) => {
    const element = shape(markup);
    await begin(element, key, value)(0.5);
    expect(element.getAttribute(attribute)).toBe(halfway);
  });

  test('presentation attributes start from their value and are written as styles', async () => {
    const element = shape('<path id="it" fill="#00c800" stroke-dashoffset="10"/>');
    await begin(element, 'fill', 'black')(0.5);
    await begin(element, 'strokeDashoffset', 0)(0.5);
    expect(css(element, 'fill')).toBe('rgb(0, 100, 0)');
    expect(css(element, 'stroke-dashoffset')).toBe('5px');
  });

  test('the transform attribute is where the channels start', () => {
    const element = shape('<g id="it" transform="translate(5 6) scale(2)"/>');
    expect(read(element, 'x', 'y', 'scaleX')).toEqual([5, 6, 2]);
  });

  test.each(['attr:onclick', 'href', 'attr:style'])('%s is refused', (key) => {
    expect(() => runtime.run(shape('<a id="it"/>'), to(1, { [key]: 1 }))).toThrow(key);
  });
});

test('an element of another window is matched and measured there', () => {
  const inner = mount<HTMLIFrameElement>('<iframe id="it"></iframe>').contentDocument!;
  inner.documentElement.style.fontSize = '7px';
  runtime.set(inner.body, { x: '2rem' });
  expect(read(inner.body, 'x')).toEqual([14]);
});

describe('revert', () => {
  test('puts back the inline styles, and their absence', async () => {
    const element = box('width: 50%; transform: translateX(1em)', 'opacity: .5');
    const before = element.style.cssText;
    const scope = runtime.scope();
    scope.run(element, to(1, { width: 10, x: 90, opacity: 1 }));
    await runtime.advance(1);
    scope.revert();
    expect(element.style.cssText).toBe(before);
    expect(read(element, 'x', 'opacity')).toEqual([10, 0.5]);
  });

  test('leaves the channels that the scope has not moved', async () => {
    const element = box();
    const scope = runtime.scope();
    scope.run(element, moveBy(1, { x: 90 }));
    runtime.run(element, rotateBy(1, 45));
    await runtime.advance(1);
    scope.revert();
    expect(element.style.transform).toBe('rotate(45deg)');
  });
});
