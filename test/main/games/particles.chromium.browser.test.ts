import { Container, ParticleContainer, Rectangle, Sprite, Texture, TextureSource } from 'pixi.js';
import { by } from 'tickwright';
import { bindParticles } from 'tickwright/pixi';
import { afterAll, expect, test, vi } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { pixiPainter } from './painters.js';
import { BLACK, BLUE, RED, WHITE, differences, rowOf } from './pictures.js';

const { draw, dispose } = await pixiPainter();
afterAll(dispose);

const canvas = new OffscreenCanvas(24, 8);
const context = canvas.getContext('2d');
const sheet = ['#fff', '#f00', '#00f'].map((colour, index) => {
  context.fillStyle = colour;
  context.fillRect(8 * index, 0, 8, 8);
  return new Rectangle(8 * index, 0, 8, 8);
});
const { source } = Texture.from({ resource: canvas, scaleMode: 'nearest' });
const textures = sheet.map((frame) => new Texture({ source, frame }));
const [texture] = textures;

function bound(values, options = {}, settings = {}) {
  const runtime = manualRuntime('inline');
  const batch = runtime.batch(values.x.length, values);
  const container = new ParticleContainer(settings);
  const stage = new Container({ children: [container] });
  const binding = bindParticles(container, batch, { texture, ...options });
  return { runtime, batch, container, stage, binding };
}

test.each([
  ['default', {}],
  ['no', { position: false }],
  ['all', { vertex: true, rotation: true, color: true, uvs: true }],
])('rows look as sprites do, with %s dynamic properties', async (_, dynamicProperties) => {
  const anchor = { x: 0.5, y: 0.25 };
  const values = {
    ...{ x: [14, 40, 20, 44], y: [12, 14, 40, 44], rotation: [0, 30, 90, -50] },
    ...{ scaleX: [1, 2, 3, 2], scaleY: [2, 1, 1, 2], opacity: [1, 0.6, 1, 0.8] },
    ...{ r: [255, 200, 0, 9], g: [0, 100, 255, 9], b: [0, 0, 99, 255], visible: [1, 1, 0, 1] },
  };
  const { runtime, batch, stage } = bound(values, { anchor }, { dynamicProperties });
  const sprites = () =>
    values.x.map((_, row) => {
      const { x, y, rotation: angle, scaleX, scaleY, opacity, visible, ...rgb } = rowOf(batch, row);
      const look = { alpha: opacity, tint: rgb, visible: !!visible };
      return new Sprite({ texture, anchor, x, y, angle, scale: { x: scaleX, y: scaleY }, ...look });
    });
  const expectSprites = () => {
    const picture = draw(stage);
    expect(differences(picture, draw(new Container({ children: sprites() })))).toBeLessThan(3);
    return picture;
  };
  const first = expectSprites();
  expect([first.at(14, 12), first.at(40, 14), first.at(20, 40)]).toEqual([
    RED,
    [120, 60, 0],
    BLACK,
  ]);

  runtime.run(batch, by(1, { x: 6, rotation: 40, scaleY: 1, opacity: -0.4, g: 80 }));
  await runtime.advance(0.5);
  expect(differences(first, expectSprites())).toBeGreaterThan(100);
  for (const visible of [[0, 1, 1, 1], 0, 1]) {
    batch.set({ visible });
    await runtime.step();
    expectSprites();
  }
});

test('rows that appear after the first render are drawn', async () => {
  const x = Array.from({ length: 20_000 }, (_, row) => (row === 19_999 ? 40 : row ? -99 : 0));
  const { runtime, batch, stage } = bound({ x, visible: x.map((_, row) => +!row) });
  expect([draw(stage).at(4, 4), draw(stage).at(44, 4)]).toEqual([WHITE, BLACK]);
  batch.set({ visible: 1 });
  await runtime.step();
  expect(draw(stage).at(44, 4)).toEqual(WHITE);
});

test('frame chooses a texture, and wraps round', async () => {
  const values = { x: [0, 16, 32], frame: [0, 1.9, -1] };
  const { runtime, batch, stage } = bound(values, { texture: textures });
  const colours = () => values.x.map((x) => draw(stage).at(x + 4, 4));
  expect(colours()).toEqual([WHITE, RED, BLUE]);
  batch.set({ frame: [4, 2, 3] });
  await runtime.step();
  expect(colours()).toEqual([RED, BLUE, WHITE]);
});

test('stop empties the container, gives back its onRender, and frees it for other rows', () => {
  const onRender = vi.fn();
  const { batch, container, stage, binding } = bound({ x: [0] }, {}, { onRender });
  expect(draw(stage).at(4, 4)).toEqual(WHITE);
  expect(onRender).toHaveBeenCalledOnce();
  binding.stop();
  expect(draw(stage).at(4, 4)).toEqual(BLACK);
  expect([container.onRender, container.texture]).toEqual([onRender, null]);

  container.texture = textures[1];
  const second = bindParticles(container, batch);
  binding.stop();
  expect(draw(stage).at(4, 4)).toEqual(RED);
  container.destroy();
  second.stop();
  expect(draw(stage).at(4, 4)).toEqual(BLACK);
});

test('bad input is refused, and changes nothing', () => {
  const { batch, container: taken } = bound({ x: [0] });
  const container = new ParticleContainer();
  const other = new Texture({ source: new TextureSource() });
  for (const [args, message] of [
    [[new Container(), batch], '"container" must be a ParticleContainer'],
    [[taken, batch], 'Call stop()'],
    [[new ParticleContainer({ particles: [{}] }), batch], '"container" must be empty'],
    [[container, undefined], '"source" must be a batch'],
    [[container, [batch]], '"source" must be a batch'],
    [[container, batch.share()], 'attachBatch'],
    [[container, { count: 2, values: batch.values }], '"source.values.x"'],
    [[container, batch, null], '"options"'],
    [[container, batch], '"texture" must be a Texture'],
    [[container, batch, { texture: [] }], '"texture" must be a Texture'],
    [[container, batch, { texture: [texture, other] }], 'share one source'],
    [[container, batch, { texture, anchor: { x: 1 } }], '"anchor.y"'],
  ])
    expect(() => bindParticles(...(args as []))).toThrow(message);
  expect([container.onRender, container.texture]).toEqual([null, null]);
});
