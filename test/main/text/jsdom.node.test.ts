// @vitest-environment jsdom
import { splitText } from 'tickwright/text';
import { expect, test } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';

test('under jsdom, text is split without a layout, stays readable, and is put back', () => {
  const html = 'Hi <a href="#a">you all</a><br>now';
  const heading = document.body.appendChild(document.createElement('h1'));
  heading.innerHTML = html;
  const split = splitText(manualRuntime('inline'), heading, { by: ['chars', 'lines'], mask: true });
  expect(split.chars).toHaveLength(11);
  expect(split.lines.map((line) => line.textContent)).toEqual(['Hi you all', 'now']);
  expect(split.chars.filter((char) => char.closest('[aria-hidden]'))).toEqual([]);
  split.stop();
  expect(heading.innerHTML).toBe(html);
});
