import { AnimatedSprite, Container, Particle, Sprite, Texture } from 'pixi.js';
import {
  callFunc,
  fadeTo,
  follow,
  frames,
  hide,
  lookAt,
  moveBy,
  moveTo,
  removeSelf,
  repeatForever,
  rotateBy,
  scaleTo,
  sequence,
  show,
  skewTo,
  spawn,
  tintTo,
  to,
} from 'tickwright';
import { pixiAdapter } from 'tickwright/pixi';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../../support/runtimes.js';

test('matches Pixi objects and nothing else', () => {
  const ours = [new Container(), new Sprite(), new Particle(Texture.WHITE)];
  expect(ours.map((target) => pixiAdapter.matches(target))).toEqual([true, true, true]);
  const others = [{ x: 0, y: 0, alpha: 1, tint: 0 }, new Sprite().scale, Texture.WHITE];
  expect(others.map((target) => pixiAdapter.matches(target))).toEqual([false, false, false]);
});

describe.each(transports)('on the %s transport', (transport) => {
  const create = () => manualRuntime(transport, { adapters: [pixiAdapter] });

  test('starts from the sprite’s values and writes Pixi’s units', async () => {
    const runtime = create();
    const sprite = new Sprite({ x: 10, y: 20, rotation: Math.PI / 2, alpha: 0.5, scale: 2 });
    runtime.run(
      sprite,
      spawn(
        moveBy(1, { x: 100, y: -40 }),
        rotateBy(1, 180),
        fadeTo(1, 1),
        scaleTo(1, 4),
        skewTo(1, { x: 90, y: -45 }),
      ),
    );
    await runtime.advance(0.5);
    expect([sprite.x, sprite.y, sprite.alpha]).toEqual([60, 0, 0.75]);
    expect([sprite.scale.x, sprite.scale.y]).toEqual([3, 3]);
    expect(sprite.rotation).toBeCloseTo(Math.PI, 12);
    expect(sprite.skew.x).toBeCloseTo(Math.PI / 4, 12);
    expect(sprite.skew.y).toBeCloseTo(-Math.PI / 8, 12);
    expect(runtime.get(sprite, 'rotation')).toBeCloseTo(180, 9);
    expect(sprite).not.toHaveProperty('scaleZ');
  });

  test('Pixi’s own transform follows, and other channels stay the user’s', async () => {
    const runtime = create();
    const sprite = new Sprite();
    const stage = new Container({ x: 5, children: [sprite] });
    runtime.run(sprite, moveTo(1, { x: 64 }));
    await runtime.advance(0.5);
    expect(sprite.getGlobalPosition().x).toBe(stage.x + 32);
    sprite.y = 7;
    await runtime.advance(0.5);
    expect(sprite.getGlobalPosition()).toMatchObject({ x: 69, y: 7 });
  });

  test.each([tintTo(0.5, { r: 255, g: 0, b: 0 }), to(0.5, { tint: 0xff0000 })])(
    'a tint from white to red passes through no other hue (%#)',
    async (redden) => {
      const runtime = create();
      const sprite = new Sprite();
      runtime.run(sprite, redden);
      await runtime.step();
      for (let tick = 1; tick <= 32; tick++) {
        await runtime.step();
        const fading = Math.round(255 * (1 - tick / 32));
        expect(sprite.tint).toBe(0xff0000 | (fading << 8) | fading);
      }
    },
  );

  test('one colour channel leaves the other bytes alone', async () => {
    const runtime = create();
    const sprite = new Sprite({ tint: 0x102030 });
    runtime.run(sprite, to(1, { g: 0x60 }));
    await runtime.advance(0.5);
    expect(sprite.tint).toBe(0x104030);
  });

  test('frames picks an animated sprite’s textures, and wraps past the last', async () => {
    const runtime = create();
    const textures = [0, 1, 2, 3].map(() => new Texture());
    const sprite = new AnimatedSprite(textures, false);
    runtime.run(sprite, repeatForever(frames(1, 4)));
    await runtime.advance(0.125);
    const seen = [];
    for (let i = 0; i < 6; i++) {
      seen.push(textures.indexOf(sprite.texture));
      await runtime.advance(0.25);
    }
    expect(seen).toEqual([0, 1, 2, 3, 0, 1]);
    runtime.stop(sprite);
    runtime.set(sprite, { frame: 6 });
    expect(sprite.texture).toBe(textures[2]);
  });

  test('visibility is a boolean, and removeSelf detaches', async () => {
    const runtime = create();
    const sprite = new Sprite();
    const stage = new Container({ children: [sprite] });
    runtime.run(sprite, sequence(hide(), moveBy(1, { x: 1 }), show(), removeSelf()));
    await runtime.advance(0.5);
    expect(sprite.visible).toBe(false);
    await runtime.advance(0.5);
    expect([sprite.visible, sprite.destroyed, stage.children.length]).toEqual([true, false, 0]);
  });

  test('other numeric properties go by name, and a missing one is refused', async () => {
    const runtime = create();
    const sprite = new Sprite(Texture.WHITE);
    runtime.run(sprite, to(1, { width: 33, zIndex: 8 }));
    runtime.run(sprite.anchor, moveTo(1, { x: 1 }));
    await runtime.advance(0.5);
    expect([sprite.width, sprite.zIndex, sprite.anchor.x]).toEqual([17, 4, 0.5]);
    expect(() => runtime.run(sprite, to(1, { glow: 1 }))).toThrow(/glow/);
    expect(() => runtime.run(sprite, to(1, { label: 1 }))).toThrow(/label/);
    expect(() => runtime.run(sprite, frames(1, 4))).toThrow(/AnimatedSprite/);
  });

  test('moves particles', async () => {
    const runtime = create();
    const particle = new Particle({ texture: Texture.WHITE, x: 4 });
    runtime.run(
      particle,
      spawn(
        moveBy(1, { x: 6, y: 2 }),
        rotateBy(1, 90),
        scaleTo(1, 3),
        fadeTo(1, 0.5),
        tintTo(1, { r: 1, g: 2, b: 3 }),
      ),
    );
    await runtime.advance(1);
    expect(particle).toMatchObject({ x: 10, y: 2, scaleX: 3, scaleY: 3, rotation: Math.PI / 2 });
    expect([particle.alpha, particle.tint]).toEqual([0.5, 0x010203]);
  });

  test('a world follows a sprite that user code moves, and a turret faces it', async () => {
    const runtime = create();
    const [hero, turret] = [new Sprite(), new Sprite({ x: 500 })];
    const world = new Container({ children: [hero, turret] });
    runtime.run(world, follow(hero, { viewport: { width: 200, height: 100 } }));
    runtime.run(turret, lookAt(hero));
    hero.position.set(500, 300);
    await runtime.step(3);
    expect(hero.getGlobalPosition()).toMatchObject({ x: 100, y: 50 });
    expect(turret.rotation).toBeCloseTo(Math.PI / 2, 9);
    hero.destroy();
    await runtime.step(3);
    expect([world.x, world.y]).toEqual([-400, -250]);
  });

  test('a destroyed sprite leaves a shared run, and the others go on', async () => {
    const runtime = create();
    const [doomed, survivor] = [new Sprite(), new Sprite()];
    const arrived = vi.fn();
    const both = runtime.run([doomed, survivor], sequence(moveBy(1, { x: 64 }), callFunc(arrived)));
    const own = runtime.run(doomed, repeatForever(rotateBy(1, 90)));
    await runtime.advance(0.5);
    doomed.destroy();
    await runtime.advance(0.5);
    expect([await own.finished, await both.finished]).toEqual(['stopped', 'finished']);
    expect(survivor.x).toBe(64);
    expect(arrived.mock.calls.map(([target]) => target === survivor)).toEqual([true]);
    expect(runtime.stats().nodes).toBe(0);
  });

  test('run, set and revert on a destroyed sprite throw nothing', async () => {
    const runtime = create();
    const scope = runtime.scope();
    const sprite = new Sprite();
    scope.run(sprite, moveBy(1, { x: 64 }));
    await runtime.advance(0.5);
    sprite.destroy();
    scope.revert();
    runtime.set(sprite, { x: 3 });
    const late = runtime.run(sprite, moveBy(1, { x: 1 }));
    await runtime.step(2);
    expect(late.state).toBe('stopped');
  });

  test('a sprite destroyed with frames in flight ends its run', async () => {
    const runtime = testRuntime({ transport, adapters: [pixiAdapter] });
    const [doomed, survivor] = [new Sprite(), new Sprite()];
    const drift = repeatForever(moveBy(1, { x: 100 }));
    const playback = runtime.run(doomed, drift);
    runtime.run(survivor, drift);
    await until(() => doomed.x > 0);
    doomed.destroy();
    expect(await playback.finished).toBe('stopped');
    const x = survivor.x;
    await until(() => survivor.x > x);
  });
});
