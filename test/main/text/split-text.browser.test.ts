import { enter, moveBy, repeatForever, rotateBy } from 'tickwright';
import { splitText, type SplitText, type SplitTextOptions } from 'tickwright/text';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { server } from 'vitest/browser';
import { nextFrame } from '../../support/frames.js';
import { manualRuntime, testRuntime, until } from '../../support/runtimes.js';
import { SAMPLES } from './samples.js';
import { lettersOf, nodesOf, scene, textsOf } from './scene.js';

const PROSE = SAMPLES.prose;
const LINKED = `<p id="it">Do read <a id="terms" href="#terms" style="color:red">all of the terms and the conditions</a>, please.</p>`;
const EVERY_WAY: SplitTextOptions[] = [
  { by: 'words' },
  { by: 'chars', mask: true },
  { by: 'lines', mask: true },
];
/** WebKit gives the place of a letter only in whole pixels, both to the split and to the test. */
const LETTER_ERROR = server.browser === 'webkit' ? 2 : 0.5;

const rectOf = (element: Element) => element.getBoundingClientRect();
const rowsOf = (pieces: readonly Element[]) =>
  new Set(pieces.map((piece) => Math.round(rectOf(piece).y))).size;

function selectedIn(element: Element): string {
  const selection = getSelection()!;
  selection.selectAllChildren(element);
  const text = String(selection);
  selection.removeAllRanges();
  return text;
}

describe('a split looks and copies as the text did, and is undone exactly', () => {
  test.each(Object.keys(SAMPLES))('%s', (name) => {
    const { frame, it, runtime } = scene(SAMPLES[name]);
    // A letter's box on a turned page says little, so the turn is there only for the split.
    const turned = frame.querySelector<HTMLElement>('[style*=rotate]');
    function look() {
      const upright = turned?.animate({ transform: ['none', 'none'] }, 1000);
      const seen = { box: rectOf(it), letters: lettersOf(frame), copied: selectedIn(frame) };
      upright?.cancel();
      return { ...seen, text: frame.textContent };
    }
    const [html, nodes, before] = [frame.innerHTML, nodesOf(frame), look()];
    for (const options of EVERY_WAY) {
      const split = splitText(runtime, it, options);
      const after = look();
      expect(split[options.by as 'words'].length).toBeGreaterThan(0);
      expect([after.text, after.copied]).toEqual([before.text, before.copied]);
      expect(after.box.width).toBeCloseTo(before.box.width, 0);
      expect(after.box.height).toBeCloseTo(before.box.height, 0);
      const moved = before.letters.filter(({ rect }, index) => {
        const now = after.letters[index].rect;
        // A kerned letter has one edge inside its neighbour.
        const apart = (...sides: ('left' | 'right' | 'top' | 'bottom')[]) =>
          Math.min(...sides.map((side) => Math.abs(now[side] - rect[side])));
        return Math.max(apart('left', 'right'), apart('top', 'bottom')) > LETTER_ERROR;
      });
      expect(moved, String(options.by)).toEqual([]);
      split.stop();
      expect(frame.innerHTML).toBe(html);
      expect(nodesOf(frame).filter((node, index) => node !== nodes[index])).toEqual([]);
    }
  });

  test.each([
    ['Latin', 'AVATAR To Wave, Type office'],
    ['Russian', 'УГАДАТЬ ГДЕ Таллин'],
    ['Hebrew', 'שלום עולם גדול'],
    ['Arabic', 'مرحبا بالعالم لا'],
    ['Hindi', 'क्षत्रिय हिन्दी किताब'],
    ['Thai', 'สวัสดีชาวโลก'],
    ['Japanese', '今日は良い天気'],
    ['emoji', '👨‍👩‍👧‍👦 🇯🇵 👋🏽'],
  ])('a heading in %s keeps its width within 0.5 px', (_, text) => {
    const { it, runtime } = scene(`<h1 id="it" dir="auto" style="width:max-content">${text}</h1>`);
    const { width } = rectOf(it);
    for (const options of EVERY_WAY) {
      splitText(runtime, it, options);
      expect(rectOf(it).width).toBeCloseTo(width, 0);
    }
  });

  test('an uppercased "ß" leaves each word where "ss" would', () => {
    const text = 'Große Grüße aus der <b>weißen</b> Straße, schließlich heißt es Maß halten, groß';
    const { frame, it, runtime } = scene(
      `<div style="text-transform:uppercase"><p id="it">${text}</p><p>${text.replaceAll('ß', 'ss')}</p></div>`,
    );
    const control = frame.querySelector('#it + p')!;
    const html = it.innerHTML;
    function placesIn(element: Element, options: SplitTextOptions): number[] {
      const split = splitText(runtime, element, options);
      const places = split.words
        .map(rectOf)
        .flatMap(({ x, y, width }) => [x, y - rectOf(element).y, width]);
      split.stop();
      return places;
    }
    for (const options of EVERY_WAY)
      expect(placesIn(it, options), String(options.by)).toEqual(
        placesIn(control, options).map((place) => expect.closeTo(place, 0)),
      );
    expect(it.innerHTML).toBe(html);
    expect(textsOf(splitText(runtime, it, { by: 'chars' }).chars).join('')).toMatch(/^GroßeGrüße/);
  });

  test('the font of these tests has kerning, which plain inline blocks lose', () => {
    const { it } = scene(SAMPLES['a kerned heading']);
    const { width } = rectOf(it);
    it.innerHTML = it.textContent.replace(/\S/g, '<span style="display:inline-block">$&</span>');
    expect(rectOf(it).width).toBeGreaterThan(width + 5);
  });
});

describe('the pieces', () => {
  const split = (html: string, options: SplitTextOptions) => {
    const { it, runtime } = scene(`<p id="it" style="width:max-content">${html}</p>`);
    return splitText(runtime, it, options);
  };

  test.each([
    ['Hi, you', 'H|i|,|y|o|u'],
    ['👨‍👩‍👧‍👦🇯🇵👋🏽e\u0301', '👨‍👩‍👧‍👦|🇯🇵|👋🏽|e\u0301'],
    ['مرحبا دار', 'مر|حبا|د|ا|ر'],
    ['किताब क्षमा', 'कि|ता|ब|क्ष|मा'],
    ['ที่นี่', 'ที่|นี่'],
    ['a&shy;b', 'a\xad|b'],
  ])('the characters of %s', (html, chars) => {
    expect(textsOf(split(html, { by: 'chars' }).chars).join('|')).toBe(chars);
  });

  test.each([
    [`"Don't," a well-known 3.5&nbsp;km`, `"Don't,"|a|well-known|3.5|km`],
    ['Hel<!-- -->lo <b>big</b>ger', 'Hello|big|ger'],
    ['東京は「天気」です。', '東京|は|「天気」|です。'],
    ['ภาษาไทย', 'ภาษา|ไทย'],
    ['a <svg><text>b</text></svg> <i hidden>c</i><style>d{}</style><textarea>e</textarea>', 'a'],
    [' \n ', ''],
    ['', ''],
  ])('the words of %s', (html, words) => {
    const { chars, lines, ...made } = split(html, {});
    expect(textsOf(made.words).join('|')).toBe(words);
    expect([chars, lines]).toEqual([[], []]);
  });

  test('lines hold their words, images and markup, in reading order', () => {
    const { lines, words, chars } = split(
      'a <b>b<br>c</b> <button>d</button><i style="display:block">e</i>',
      {
        by: ['lines', 'chars'],
      },
    );
    expect(textsOf(lines)).toEqual(['a b', 'c d', 'e']);
    expect(words.map((word) => lines.findIndex((line) => line.contains(word)))).toEqual([
      0, 0, 1, 1, 2,
    ]);
    expect(chars.map((char) => !!char.closest('b'))).toEqual([false, true, true, false, false]);
  });

  test('a word that a line ends in is two pieces, and shows its hyphen', () => {
    const { it, runtime } = scene('<p id="it" style="width:90px">extra&shy;ordinary</p>');
    const { words } = splitText(runtime, it);
    expect(textsOf(words)).toEqual(['extra\xad', 'ordinary']);
    expect(words.map((word) => word.lastElementChild?.shadowRoot!.textContent)).toEqual([
      '-',
      undefined,
    ]);
  });

  test('each has the underline of its link, through other markup too', () => {
    const { chars } = split('a <a href="#a">b <i>c</i></a>', { by: 'chars', mask: true });
    expect(chars.map((char) => getComputedStyle(char).textDecorationLine)).toEqual([
      'none',
      'underline',
      'underline',
    ]);
  });

  test("a page's rules for spans do not reach them", () => {
    const { chars } = split('<style>#it span, #it div { color: red }</style>a', { by: 'chars' });
    expect(getComputedStyle(chars[0]).color).toBe('rgb(0, 0, 0)');
  });

  test.each(['chars', 'words', 'lines'] as const)(
    '%s move, and a mask hides them a height down',
    (by) => {
      const { it, runtime } = scene('<p id="it" style="font-size:60px;line-height:.8">jÉg</p>');
      const [piece] = splitText(runtime, it, { by, mask: true })[by];
      const mask = rectOf(piece.parentElement!);
      const [{ rect }] = lettersOf(piece);
      expect([mask.top <= rect.top, mask.bottom >= rect.bottom]).toEqual([true, true]);
      const isSeen = () =>
        piece.contains(document.elementFromPoint(rect.x + 5, rectOf(piece).y + 20));
      expect(isSeen()).toBe(true);
      runtime.set(piece, { y: '100%' });
      expect(rectOf(piece).top).toBeCloseTo(mask.bottom, 0);
      expect(isSeen()).toBe(false);
    },
  );

  test('a link on two lines has one id, one stop for the Tab key, its listeners and the focus', () => {
    const { it, runtime } = scene(LINKED);
    const link = it.querySelector('a')!;
    const onClick = vi.fn((event: Event) => event.preventDefault());
    link.addEventListener('click', onClick);
    link.focus();
    const { words } = splitText(runtime, it, { by: 'lines' });
    expect([...it.querySelectorAll('a')].map(({ id, tabIndex }) => [id, tabIndex])).toEqual([
      ['terms', 0],
      ['', -1],
    ]);
    expect(document.activeElement).toBe(link);
    for (const text of ['all', 'conditions'])
      words.find((word) => word.textContent === text)!.click();
    expect([onClick.mock.calls.length, location.hash]).toEqual([2, '']);
  });
});

describe('splitting again', () => {
  test('follows the width, keeps the pieces and their runs, and tells of new lines', async () => {
    const { frame, it, runtime } = scene(PROSE);
    const onSplit = vi.fn();
    const split = splitText(runtime, it, { by: ['chars', 'lines'], onSplit });
    const { chars, lines } = split;
    expect(onSplit.mock.calls).toEqual([[split]]);
    runtime.run([chars[0], lines[0]], moveBy(1, { x: 10 }));
    const ofLastLine = runtime.run(lines.at(-1)!, repeatForever(rotateBy(1, 90)));
    await runtime.advance(0.5);
    frame.style.width = '600px';
    await until(() => onSplit.mock.calls.length === 2);
    expect(split.lines.length).toBeLessThan(lines.length);
    expect(rowsOf(split.words)).toBe(split.lines.length);
    expect(split.chars.every((char, index) => char === chars[index])).toBe(true);
    expect(await ofLastLine.finished).toBe('stopped');
    await runtime.advance(0.6);
    expect([runtime.get(split.chars[0], 'x'), runtime.get(split.lines[0], 'x')]).toEqual([10, 10]);
  });

  test('lets a flex item shrink, and is not told of when the pieces stay', async () => {
    const { frame, it, runtime } = scene(`<div style="display:flex">${PROSE}</div>`);
    const onSplit = vi.fn();
    const { words } = splitText(runtime, it, { onSplit });
    const holder = words[0].parentElement;
    frame.style.width = '150px';
    expect(rectOf(it).width).toBe(150);
    await until(() => words[0].parentElement !== holder);
    expect(onSplit).toHaveBeenCalledOnce();
  });

  test('follows a font that loads', async () => {
    const style = `font-family:Late,'DejaVu Serif';width:max-content`;
    const { it, frame, runtime } = scene(
      `<p id="it" style="${style}">Will it fit</p><p style="${style}">Will it fit</p>`,
    );
    splitText(runtime, it, { by: 'chars' });
    const { width } = rectOf(it);
    const face = new FontFace('Late', 'local("DejaVu Sans Mono")');
    onTestFinished(() => void document.fonts.delete(face));
    document.fonts.add(await face.load());
    await until(() => rectOf(it).width !== width);
    expect(rectOf(it).width).toBeCloseTo(rectOf(frame.lastElementChild!).width, 0);
  });

  test.each(['hidden', 'detached'])(
    'gives a %s element its lines when it is shown',
    async (state) => {
      const { frame, it, runtime } = scene(PROSE);
      if (state === 'hidden') frame.hidden = true;
      else it.remove();
      const split = splitText(runtime, it, { by: 'lines' });
      const { words } = split;
      expect([words.length, split.lines.length]).toEqual([32, 1]);
      await nextFrame();
      frame.hidden = false;
      frame.append(it);
      await until(() => split.lines.length > 1);
      expect(rowsOf(words)).toBe(split.lines.length);
    },
  );

  test('follows what a framework does to its own nodes', async () => {
    const { it, runtime } = scene('<p id="it">One <b>two</b> three</p>');
    const [one, two, three] = it.childNodes;
    const split = splitText(runtime, it);
    one.nodeValue = 'Now ';
    it.removeChild(three);
    it.insertBefore(new Text('just '), two);
    await until(() => textsOf(split.words).join() === 'Now,just,two');
    one.nodeValue = '';
    split.stop();
    expect(it.innerHTML).toBe('just <b>two</b>');
  });

  test('does not bring back text that was replaced, or undo what is done to a piece', async () => {
    const { it, runtime } = scene(LINKED);
    const split = splitText(runtime, it, { by: ['chars', 'lines'] });
    split.chars[0].textContent = '#';
    await nextFrame();
    expect(it.textContent).toMatch(/^#o read/);
    it.textContent = 'New';
    await until(() => split.chars.length === 3);
    split.stop();
    expect(it.innerHTML).toBe('New');
  });

  test('an entrance on the real clock ends well though the width changes under it', async () => {
    const { frame, it } = scene(PROSE);
    const runtime = testRuntime({ reducedMotion: 'never' });
    const { words } = splitText(runtime, it, { by: 'words', mask: true });
    const entrance = runtime.run(words, enter(0.2, { y: '100%', opacity: 0 }), { stagger: 0.005 });
    expect(getComputedStyle(words.at(-1)!).opacity).toBe('0');
    frame.style.width = '400px';
    expect(await entrance.finished).toBe('finished');
    const looks = words
      .map((word) => getComputedStyle(word))
      .map(({ opacity, transform }) => opacity + transform);
    expect(new Set(looks)).toEqual(new Set(['1none']));
  });
});

describe('the end of a split', () => {
  test.each(['revert', 'dispose', 'dispose of the runtime'])(
    '%s undoes it for good',
    async (how) => {
      const { frame, it, runtime } = scene(LINKED);
      const [html, scope] = [frame.innerHTML, runtime.scope()];
      const split = splitText(scope, it, { by: ['chars', 'lines'], mask: 'words' });
      scope.run(split.chars, enter(1, { opacity: 0 }));
      if (how === 'revert') scope.revert();
      else (how === 'dispose' ? scope : runtime).dispose();
      frame.style.width = '200px';
      await nextFrame();
      await nextFrame();
      expect([frame.innerHTML, split.chars, split.words, split.lines]).toEqual([html, [], [], []]);
    },
  );

  test('stop ends only its own runs, and keeps styles that were set meanwhile', () => {
    const { it, runtime } = scene(LINKED);
    const link = it.querySelector('a')!;
    const other = runtime.run({ x: 0 }, moveBy(1, { x: 1 }));
    const split = splitText(runtime, it, { by: 'lines' });
    runtime.run(split.lines, repeatForever(rotateBy(1, 90)));
    link.style.color = 'blue';
    split.stop();
    split.stop();
    expect([runtime.playbacks(), link.style.cssText]).toEqual([[other], 'color: blue;']);
  });

  test('a split replaces one of the same element, or of one around or inside it', () => {
    const { frame, it, runtime } = scene(LINKED);
    const html = frame.innerHTML;
    const splits = [it, it, it.querySelector('a')!, it].map((each) =>
      splitText(runtime, each, { by: 'lines' }),
    );
    expect(splits.map(({ words }) => words.length)).toEqual([0, 0, 0, 11]);
    splits[0].stop();
    expect(splits[3].words[0].isConnected).toBe(true);
    splits[3].stop();
    expect(frame.innerHTML).toBe(html);
  });

  test('a disposed scope splits nothing', () => {
    const { it, runtime } = scene('<p id="it">Text</p>');
    runtime.dispose();
    expect([splitText(runtime, it).words, it.innerHTML]).toEqual([[], 'Text']);
  });

  test('onSplit may stop the split, and what it throws is reported', () => {
    const { it } = scene('<p id="it">Text</p>');
    const [onError, error] = [vi.fn(), new Error('mine')];
    function onSplit(split: SplitText): never {
      split.stop();
      throw error;
    }
    splitText(manualRuntime('inline', { onError }), it, { onSplit });
    expect([onError.mock.calls[0][0], it.innerHTML]).toEqual([error, 'Text']);
  });
});

describe('input', () => {
  test('may be typed loosely', () => {
    const { it, runtime } = scene('<p id="it">Two words</p>');
    const { chars, lines } = splitText(runtime, it, {
      by: ' Chars, LINES',
      mask: 'Lines ',
    } as never);
    expect([chars.length, lines[0].parentElement!.localName]).toEqual([8, 'tw-mask']);
  });

  test('that is bad is refused, and leaves an earlier split alone', () => {
    const { it, runtime } = scene('<p id="it">Text <svg><text>a</text></svg></p>');
    const { words } = splitText(runtime, it);
    const refusals: [string, ...unknown[]][] = [
      ['scope', {}, it],
      ['element', runtime, '#it'],
      ['element', runtime, words[0]],
      ['element', runtime, it.querySelector('text')],
      ['options', runtime, it, 'chars'],
      ['by', runtime, it, { by: 'letters' }],
      ['by', runtime, it, { by: ['chars', 1] }],
      ['by', runtime, it, { by: [] }],
      ['mask', runtime, it, { mask: 'yes' }],
      ['onSplit', runtime, it, { onSplit: 1 }],
    ];
    for (const [name, ...given] of refusals)
      expect(() => Reflect.apply(splitText, undefined, given)).toThrow(
        `splitText: "${name}" must be`,
      );
    expect(words[0].isConnected).toBe(true);
  });

  test('may be in a frame with a strict CSP and Trusted Types', async () => {
    const { it, runtime } = scene('<iframe id="it" width="200"></iframe>');
    const policy = `default-src 'none'; require-trusted-types-for 'script'`;
    const inner = it as HTMLIFrameElement;
    inner.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${policy}"><p>Read <a href="#a">all of the many terms and conditions here</a></p>`;
    await new Promise((loaded) => (inner.onload = loaded));
    const text = inner.contentDocument!.querySelector('p')!;
    text.querySelector('a')!.style.color = 'red';
    const [html, { height }] = [text.outerHTML, rectOf(text)];
    const split = splitText(runtime, text, { by: 'lines', mask: true });
    expect(split.lines.map((line) => getComputedStyle(line).display)).toContain('inline-block');
    expect([rectOf(text).height, rowsOf(split.words)]).toEqual([height, split.lines.length]);
    split.stop();
    expect([text.outerHTML, text.querySelector('a')!.style.color]).toEqual([html, 'red']);
  });
});
