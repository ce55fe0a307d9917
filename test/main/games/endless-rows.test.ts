import {
  bezierBy,
  ease,
  moveBy,
  moveTo,
  perRow,
  repeatForever,
  rotateBy,
  scaleBy,
  sequence,
  spawn,
  to,
  yoyo,
} from 'tickwright';
import { expect, test } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';

const seconds = perRow(new Float32Array([0.11, 0.25, 0.7]));
const there = { x: perRow(new Float32Array([10, -20, 30])), y: 5 };
const arc = [
  { x: 0, y: 9 },
  { x: 4, y: 9 },
  { x: 6, y: 1 },
];
const start = { x: 1, y: 2, rotation: 0, scaleX: 1, scaleY: 1 };

// A batch's rows go round these by a formula, and a few objects by the steps.
test.each(
  Object.entries({
    drift: ease(spawn(moveBy(seconds, there), rotateBy(seconds, 90)), 'backOut'),
    'there and back': sequence(
      ease(moveTo(seconds, there), 'quadOut'),
      ease(moveTo(seconds, { x: 1, y: 2 }), 'quadOut'),
    ),
    'there and elsewhere': sequence(to(seconds, there), to(seconds, { x: -3, y: 0 })),
    'by and back': sequence(moveBy(seconds, { x: 4 }), moveBy(seconds, { x: -4 })),
    'by and further': sequence(moveBy(seconds, { x: 4 }), moveBy(seconds, { x: 1 })),
    yoyo: yoyo(ease(spawn(moveTo(seconds, there), scaleBy(seconds, 2)), 'sineIn')),
    'yoyo of a curve': yoyo(bezierBy(seconds, arc)),
  }),
)('endless rows move as objects do, through many laps and interruptions: %s', async (_, lap) => {
  const runtime = manualRuntime('inline');
  const batch = runtime.batch(3, start);
  const nodes = [{ ...start }, { ...start }, { ...start }];
  const playbacks = [batch, nodes].map((targets) =>
    runtime.run(targets, repeatForever(lap), { stagger: 0.03 }),
  );
  const interruptions = [
    () => {},
    () => playbacks.forEach((playback) => (playback.speed = 1.7)),
    () => [batch.at(1), nodes[1]].forEach((target) => runtime.set(target, { x: 50 })),
    () => playbacks.forEach((playback) => (playback.speed = -0.5)),
  ];
  for (const interrupt of interruptions) {
    interrupt();
    for (const ticks of [1, 1, 7, 16, 500, 3]) {
      await runtime.step(ticks);
      for (const [name, column] of Object.entries(batch.values)) {
        const expected = nodes.map((node) => expect.closeTo(Math.fround(node[name]), 2));
        expect([...column], name).toEqual(expected);
      }
    }
  }
});
