import { autoDetectRenderer } from 'pixi.js';
import { OrthographicCamera, WebGLRenderer } from 'three';
import { SIZE, pictureOf } from './pictures.js';

export async function pixiPainter() {
  const renderer = await autoDetectRenderer({
    canvas: new OffscreenCanvas(SIZE, SIZE),
    width: SIZE,
    height: SIZE,
    preference: ['webgl'],
    skipExtensionImports: true,
  });
  return {
    dispose: () => renderer.destroy(),
    draw: (stage) => {
      renderer.render(stage);
      return pictureOf(renderer.gl);
    },
  };
}

/** A unit is a pixel, and the origin is at the bottom left. */
export function threePainter() {
  const renderer = new WebGLRenderer({ canvas: new OffscreenCanvas(SIZE, SIZE) });
  renderer.shadowMap.enabled = true;
  renderer.debug.onShaderError = (gl, program, vertex, fragment) => {
    const logs = [vertex, fragment].map((shader) => gl.getShaderInfoLog(shader));
    throw new Error([gl.getProgramInfoLog(program), ...logs].join('\n'));
  };
  const camera = new OrthographicCamera(0, SIZE, SIZE, 0, 1, 200);
  camera.position.z = 100;
  return {
    renderer,
    dispose: () => renderer.dispose(),
    draw: (scene) => {
      renderer.render(scene, camera);
      return pictureOf(renderer.getContext());
    },
  };
}
