import { splitText } from 'tickwright/text';
import { expect, test } from 'vitest';
import { cdp } from 'vitest/browser';
import { SAMPLES } from './samples.js';
import { scene } from './scene.js';

interface TreeNode {
  nodeId: string;
  ignored: boolean;
  childIds: string[];
  role?: { value: string };
  name?: { value: string };
}

const send = (method: string, parameters: object = {}) =>
  (cdp() as never as { send: Function }).send(method, parameters);

/** What Chromium gives to screen readers for the tests' frame: each node's depth, role and name. */
async function accessibleTree(): Promise<string[]> {
  const { frameTree } = await send('Page.getFrameTree');
  const { frame } = frameTree.childFrames.find(({ frame }) => frame.url === location.href);
  const { nodes }: { nodes: TreeNode[] } = await send('Accessibility.getFullAXTree', {
    frameId: frame.id,
  });
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  function describe({ ignored, childIds, role, name }: TreeNode, indent: string): string[] {
    // An inline text box is the part of a text that is on one line, and is not read out.
    if (role?.value === 'InlineTextBox') return [];
    const text =
      role?.value === 'StaticText' ? name!.value.replace(/\s+/g, ' ').trim() : name?.value;
    const children = childIds.flatMap((id) =>
      describe(byId.get(id)!, ignored ? indent : `${indent} `),
    );
    return ignored ? children : [`${indent}${role?.value} ${text}`, ...children];
  }
  return describe(nodes[0], '');
}

/** A heading takes its name from all that is in it, so a space too many or too few shows there. */
const asHeading = (html: string) => html.replace('id="it"', 'id="it" role="heading"');
const namedOnly = (tree: string[]) =>
  tree
    .map((line) => line.trim())
    .filter((line) => /^(heading|link|image|button|StaticText) ./.test(line));

/** In these, lines cut through markup that has more markup in it. */
const CUT_DEEPLY = ['markup across lines', 'breaks and fixed spaces'];

test.each(Object.keys(SAMPLES))('the accessible tree of %s is unchanged', async (name) => {
  const { it, runtime } = scene(asHeading(SAMPLES[name]));
  const before = await accessibleTree();
  expect(before.join()).toMatch(/heading +\S/);
  splitText(runtime, it, { by: 'chars', mask: true });
  expect(await accessibleTree()).toEqual(before);
  splitText(runtime, it, { by: 'lines', mask: true });
  const after = await accessibleTree();
  if (CUT_DEEPLY.includes(name)) expect(namedOnly(after)).toEqual(namedOnly(before));
  else expect(after).toEqual(before);
});

test('a link on several lines is one link, with its image in its name', async () => {
  const { it, runtime } = scene(
    `<p id="it">See <a href="#a">the long report on all of the things that we did <svg role="img" aria-label="in a new tab" width="9" height="9"></svg></a>.</p>`,
  );
  const links = async () =>
    namedOnly(await accessibleTree()).filter((line) => line.startsWith('link'));
  expect(splitText(runtime, it, { by: 'lines' }).lines.length).toBeGreaterThan(1);
  expect((await links()).map((line) => line.replace(/ +/g, ' '))).toEqual([
    'link the long report on all of the things that we did in a new tab',
  ]);
});

test('the page is laid out a few times for a split, however long the text', async () => {
  const { it, runtime } = scene(
    `<p id="it">${'Some <a href="#a">linked words that wrap</a> here. '.repeat(60)}</p>`,
  );
  async function layouts(): Promise<number> {
    const { metrics } = await send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'LayoutCount').value;
  }
  await send('Performance.enable');
  const before = await layouts();
  expect(splitText(runtime, it, { by: ['chars', 'lines'] }).lines.length).toBeGreaterThan(60);
  const count = (await layouts()) - before;
  await send('Performance.disable');
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(10);
});
