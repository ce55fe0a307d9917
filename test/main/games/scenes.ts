import { autoDetectRenderer, Container, Sprite, Texture } from 'pixi.js';
import {
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  WebGLRenderer,
} from 'three';
import { createRuntime, fadeTo, lookAt, moveTo, spawn, tintTo } from 'tickwright';
import { pixiAdapter } from 'tickwright/pixi';
import { threeAdapter } from 'tickwright/three';

const SIZE = 32;

function pixel(gl, x, y) {
  const rgba = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  return [...rgba.subarray(0, 3)];
}

/** Each scene is drawn before and after a run, on whichever thread calls it. */
export const scenes = {
  async pixi() {
    const canvas = new OffscreenCanvas(SIZE, SIZE);
    const renderer = await autoDetectRenderer({
      canvas,
      width: SIZE,
      height: SIZE,
      preference: ['webgl'],
      skipExtensionImports: true,
    });
    const sprite = new Sprite({ texture: Texture.WHITE, width: SIZE / 2, height: SIZE });
    const stage = new Container({ children: [sprite] });
    const draw = () => {
      renderer.render(stage);
      return { left: pixel(renderer.gl, 4, 16), right: pixel(renderer.gl, 28, 16) };
    };
    const runtime = createRuntime({ adapters: [pixiAdapter] });
    const before = draw();
    const change = spawn(
      moveTo(0.1, { x: SIZE / 2 }),
      tintTo(0.1, { r: 200, g: 100, b: 0 }),
      fadeTo(0.1, 0.6),
    );
    await runtime.run(sprite, change).finished;
    const after = draw();
    runtime.dispose();
    renderer.destroy();
    return { before, after };
  },

  async three() {
    const renderer = new WebGLRenderer({ canvas: new OffscreenCanvas(SIZE, SIZE) });
    const ball = new Mesh(new SphereGeometry(1), new MeshBasicMaterial());
    ball.position.z = -5;
    const [scene, camera] = [new Scene().add(ball), new PerspectiveCamera()];
    const draw = () => {
      renderer.render(scene, camera);
      return pixel(renderer.getContext(), 16, 16);
    };
    const runtime = createRuntime({ adapters: [threeAdapter] });
    const before = draw();
    const change = spawn(
      moveTo(0.1, { x: 4, y: 3, z: 2 }),
      tintTo(0.1, { r: 200, g: 100, b: 0 }),
      fadeTo(0.1, 0.6),
    );
    await runtime.run(ball, change).finished;
    const away = draw();
    await runtime.run(camera, lookAt(ball)).ready;
    while (camera.rotation.y === 0) await new Promise(requestAnimationFrame);
    const after = draw();
    runtime.dispose();
    renderer.dispose();
    return { before, away, after };
  },
};
