import * as Phaser from 'phaser';
import {
  by,
  fadeTo,
  hide,
  moveBy,
  removeSelf,
  repeatForever,
  rotateBy,
  scaleTo,
  spawn,
  tintTo,
} from 'tickwright';
import { expect, onTestFinished, test } from 'vitest';
import { manualRuntime, transports, until } from '../../support/runtimes.js';
import { phaserAdapter } from './recipes/phaser-adapter.js';
import { gameRuntime, sceneScope } from './recipes/phaser-scope.js';

/** A running scene. The canvas renderer needs no WebGL, which headless Firefox lacks. */
async function startScene() {
  let scene;
  const game = new Phaser.Game({
    ...{ type: Phaser.CANVAS, width: 64, height: 64, banner: false, audio: { noAudio: true } },
    scene: {
      create() {
        scene = game.scene.scenes[0];
      },
    },
  });
  onTestFinished(() => game.destroy(true));
  await until(() => !!scene);
  return scene;
}

const nextFrame = ({ game }) => new Promise((resolve) => game.events.once('postrender', resolve));

test.each(transports)('game objects get Phaser’s units (%s)', async (transport) => {
  const scene = await startScene();
  const runtime = manualRuntime(transport, { adapters: [phaserAdapter] });
  const image = scene.add.image(10, 20, '__WHITE').setAngle(90).setScale(2).setTint(0x204060);
  const change = spawn(
    moveBy(1, { x: 20, y: -10 }),
    rotateBy(1, 360),
    scaleTo(1, 4),
    fadeTo(1, 0),
    tintTo(1, { r: 0x40, g: 0, b: 0xa0 }),
    by(1, { depth: 8 }),
  );
  runtime.run(image, change);
  await runtime.advance(0.5);
  expect(image).toMatchObject({ x: 20, y: 15, scaleX: 3, scaleY: 3, alpha: 0.5, depth: 4 });
  expect([image.angle, image.tintBottomRight]).toEqual([expect.closeTo(-90), 0x302080]);

  const [group, doomed, leaving] = [0, 1, 2].map(() => scene.add.container());
  expect(() => runtime.run(group, tintTo(1, { r: 0, g: 0, b: 0 }))).toThrow('has no tint');
  expect(() => runtime.run(image, by(1, { frame: 2 }))).toThrow('Phaser’s animations');
  runtime.run(group, hide());
  runtime.run(leaving, removeSelf());
  const endless = runtime.run(doomed, repeatForever(moveBy(1, { x: 10 })));
  doomed.destroy();
  await runtime.advance(0.5);
  expect([group.visible, doomed.x, await endless.finished]).toEqual([false, 0, 'stopped']);
  expect([scene.children.length, leaving.scene]).toEqual([2, undefined]);
});

test('Phaser’s loop shows the values, and the game’s end stops the runtime', async () => {
  const scene = await startScene();
  const runtime = gameRuntime(scene.game);
  const box = scene.add.rectangle(8, 8, 8, 8, 0xff0000);
  const redAt = (x) => scene.game.context.getImageData(x, 8, 1, 1).data[0];
  await runtime.run(box, moveBy(0.05, { x: 40 })).finished;
  await nextFrame(scene);
  expect([redAt(8), redAt(48)]).toEqual([0, 255]);

  const long = runtime.run(box, moveBy(1000, { y: 1000 }));
  await until(() => box.y > 8);
  scene.game.destroy(true);
  expect(await long.finished).toBe('stopped');
});

test('a scene’s runs pause, sleep and end with it', async () => {
  const scene = await startScene();
  const runtime = manualRuntime('inline', { adapters: [phaserAdapter] });
  const listeners = scene.events.listenerCount('sleep');
  const box = scene.add.container();
  const playback = sceneScope(runtime, scene).run(box, moveBy(10, { x: 100 }));
  const places = [];
  for (const command of ['pause', 'resume', 'sleep', 'wake']) {
    scene.scene[command]();
    await nextFrame(scene);
    await runtime.advance(0.5);
    places.push(box.x);
  }
  expect(places).toEqual([0, 5, 5, 10].map((x) => expect.closeTo(x)));
  scene.scene.restart();
  expect(await playback.finished).toBe('stopped');
  expect(scene.events.listenerCount('sleep')).toBe(listeners);
});
