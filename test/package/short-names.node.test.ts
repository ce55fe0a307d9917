import { expect, test } from 'vitest';
import { internalNames } from '../../scripts/short-names.mjs';
import { reservedNames } from './support/reserved-names.js';

test('no name that the build shortens belongs to the platform, the public API or a string', () => {
  const reserved = reservedNames();
  expect([...reserved]).toEqual(expect.arrayContaining(['getAnimations', 'tickRate', 'nesting']));
  expect(internalNames.filter((name) => reserved.has(name))).toEqual([]);
  expect(new Set(internalNames).size).toBe(internalNames.length);
});
