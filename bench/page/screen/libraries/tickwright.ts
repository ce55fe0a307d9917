import {
  bezierBy,
  callFunc,
  ease,
  followPath,
  jumpBy,
  keyframes,
  moveBy,
  moveTo,
  repeatForever,
  rotateBy,
  sequence,
  springTo,
  targeted,
  timeline,
  to,
  yoyo,
} from 'tickwright';
import { sleep } from '../../meter.js';
import { warmRuntime } from '../../tickwright.js';
import * as scene from '../scenes.js';

const runtime = await warmRuntime();
const across = ease(moveTo(scene.SECONDS, { x: scene.DISTANCE }), 'quadOut');

export const scenes: scene.Scenes = {
  tween: (box) => runtime.run(box, across).ready,
  bezier: (box) => runtime.run(box, bezierBy(scene.SECONDS, [...scene.CURVE])).ready,
  jumps: (box) =>
    runtime.run(box, jumpBy(scene.SECONDS, { x: scene.DISTANCE, y: 0 }, scene.HEIGHT, scene.JUMPS))
      .ready,
  async stacked(box) {
    const bounce = yoyo(ease(moveBy(scene.BOUNCE_SECONDS, { y: -scene.HEIGHT }), 'quadOut'));
    await Promise.all([
      runtime.run(box, across).ready,
      runtime.run(box, repeatForever(bounce)).ready,
    ]);
  },
  sequence(box) {
    const steps = scene.STOPS.flatMap((stop) => [
      moveTo(scene.STEP_SECONDS, stop),
      callFunc(scene.countCall),
    ]);
    return runtime.run(box, sequence(...steps)).ready;
  },
  drift: (box) => runtime.run(box, repeatForever(moveBy(scene.STEP_SECONDS, { x: 40 }))).ready,
  async retarget(box) {
    await runtime.run(box, across).ready;
    await sleep(scene.RETARGET_AFTER_MS);
    await runtime.run(box, ease(moveTo(scene.SECONDS, { x: 200, y: scene.HEIGHT }), 'quadOut'))
      .ready;
  },
  spring: (box) => runtime.run(box, springTo({ x: 200 }, scene.SPRING)).ready,
  path: (box) => runtime.run(box, followPath(scene.SECONDS, scene.PATH)).ready,
  timeline(box) {
    const moves = sequence(...scene.STOPS.map((stop) => moveTo(scene.STEP_SECONDS, stop)));
    const turn = rotateBy(scene.SECONDS, 180);
    return runtime.play(
      timeline([
        [targeted(box, moves), 0],
        [targeted(box, turn), '<'],
      ]),
    ).ready;
  },
  colour: (box) => runtime.run(box, to(scene.SECONDS, { backgroundColor: scene.COLOUR })).ready,
  wipe: (box) =>
    runtime.run(scene.widened(box), keyframes(scene.SECONDS, { clipPath: scene.WIPE })).ready,
  filter: (box) => runtime.run(box, keyframes(scene.SECONDS, { filter: scene.FILTER })).ready,
};
