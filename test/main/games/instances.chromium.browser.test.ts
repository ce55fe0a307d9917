import {
  BoxGeometry,
  DataTexture,
  DirectionalLight,
  Group,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshNormalMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  PointLight,
  RawShaderMaterial,
  Scene,
  ShaderMaterial,
  SphereGeometry,
} from 'three';
import { by } from 'tickwright';
import { bindInstances } from 'tickwright/three';
import { afterAll, expect, test, vi } from 'vitest';
import { manualRuntime } from '../../support/runtimes.js';
import { threePainter } from './painters.js';
import { BLACK, BLUE, RED, WHITE, differences, rowOf } from './pictures.js';

const { renderer, draw, dispose } = threePainter();
afterAll(dispose);

const EVERY_CHANNEL = {
  ...{ x: [14, 44, 18, 44], y: [14, 16, 44, 44], z: [0, 4, 8, 12], visible: [1, 1, 0, 1] },
  ...{ rotationX: [0, 30, 0, 50], rotationY: [0, 40, 10, -20], rotation: [0, 20, 90, 3670] },
  ...{ scaleX: [1, 2, 1, 0.7], scaleY: [1.5, 1, 1, 2], scaleZ: [1, 0.5, 1, 1] },
  ...{ r: [255, 200, 0, 9], g: [0, 100, 255, 150], b: [0, 0, 99, 255], opacity: [1, 0.6, 1, 0.8] },
};

function bound(values, mesh = new Mesh(new PlaneGeometry(8, 8), new MeshBasicMaterial())) {
  const runtime = manualRuntime('inline');
  const batch = runtime.batch(values.x.length, values);
  const binding = bindInstances(mesh, batch);
  return { runtime, batch, mesh, binding, scene: new Scene().add(mesh) };
}

/** What three itself makes of the rows, with a mesh for each. */
function meshesOf(batch, geometry, makeMaterial) {
  const meshes = Array.from({ length: batch.count }, (_, index) => {
    const row = rowOf(batch, index);
    const mesh = new Mesh(geometry, makeMaterial());
    mesh.position.set(row.x, row.y, row.z);
    mesh.rotation.set(...[row.rotationX, row.rotationY, row.rotation].map(MathUtils.degToRad));
    mesh.scale.set(row.scaleX, row.scaleY, row.scaleZ);
    mesh.material.color?.setRGB(row.r / 255, row.g / 255, row.b / 255, 'srgb');
    if (mesh.material.color) mesh.material.setValues({ opacity: row.opacity, transparent: true });
    return Object.assign(mesh, { visible: !!row.visible, castShadow: true });
  });
  return new Group().add(...meshes);
}

function sun() {
  const light = new DirectionalLight(0xffffff, 3);
  light.position.set(30, 20, 100);
  Object.assign(light.shadow.camera, { left: -90, right: 90, top: 90, bottom: -90 });
  return light;
}

function lamp() {
  const light = new PointLight(0xffffff, 3, 0, 0);
  light.position.set(32, 32, 70);
  return light;
}

const map = Object.assign(new DataTexture(Uint8Array.of(255, 255, 255, 255)), {
  needsUpdate: true,
});

test.each([
  ['a basic material', Mesh, () => new MeshBasicMaterial(), sun],
  ['a standard material with a map', Mesh, () => new MeshStandardMaterial({ map }), sun],
  ['an InstancedMesh under a point light', InstancedMesh, () => new MeshLambertMaterial(), lamp],
])('rows and their shadows look as meshes do: %s', async (_, Kind, makeMaterial, makeLight) => {
  const geometry = new BoxGeometry(10, 10, 10);
  const mesh = Object.assign(new Kind(geometry, makeMaterial(), 9), { castShadow: true });
  // The geometry itself is out of sight, so that culling by its bounds would hide every row.
  mesh.position.x = -500;
  const { runtime, batch, scene } = bound(EVERY_CHANNEL, mesh);
  const wall = new Mesh(new PlaneGeometry(200, 200), new MeshLambertMaterial());
  wall.position.z = -20;
  const bystander = new Mesh(geometry, wall.material);
  bystander.position.set(30, 30, -10);
  const light = makeLight();
  light.shadow.mapSize.set(128, 128);
  wall.receiveShadow = light.castShadow = bystander.castShadow = true;
  scene.add(wall, bystander, light);
  runtime.run(batch, by(0, { x: 500 }));
  await runtime.step();

  const expectMeshes = () => {
    const picture = draw(scene);
    const meshes = meshesOf(batch, geometry, makeMaterial);
    meshes.position.x = -500;
    expect(differences(picture, draw(scene.remove(mesh).add(meshes)))).toBeLessThan(8);
    scene.remove(meshes).add(mesh);
    return picture;
  };
  const first = expectMeshes();
  runtime.run(batch, by(1, { x: 6, rotationY: 40, scaleY: 1, opacity: -0.4, g: 80 }));
  batch.set({ visible: [0, 1, 1, 1] });
  await runtime.advance(0.5);
  expect(differences(first, expectMeshes())).toBeGreaterThan(300);
});

test('normals follow a row’s turn and uneven scale', () => {
  const geometry = new SphereGeometry(7);
  const { opacity: _, ...values } = EVERY_CHANNEL;
  const { batch, scene } = bound(values, new Mesh(geometry, new MeshNormalMaterial()));
  const meshes = meshesOf(batch, geometry, () => new MeshNormalMaterial());
  expect(draw(scene).at(14, 49)).not.toEqual(BLACK);
  expect(differences(draw(scene), draw(new Scene().add(meshes)))).toBeLessThan(8);
});

test('the columns are uploaded as they are, and a steady frame edits no material', () => {
  const { batch, mesh, scene } = bound({ x: [8], y: 8, opacity: 1 });
  expect(mesh.geometry.getAttribute('x').array).toBe(batch.values.x);
  draw(scene);
  const { version } = mesh.material;
  expect(draw(scene).at(8, 56)).toEqual(WHITE);
  expect(mesh.material.version).toBe(version);
});

const vertexShader = `attribute float x, heat; varying float vHeat;
  void main() { vHeat = heat; gl_Position = vec4((position.x + x) / 32.0 - 1.0, position.y, 0, 1); }`;
const fragmentShader = `precision highp float; varying float vHeat;
  void main() { gl_FragColor = vec4(vHeat, 0, 1.0 - vHeat, 1); }`;

test.each([
  ['ShaderMaterial', ShaderMaterial, ''],
  ['RawShaderMaterial', RawShaderMaterial, 'attribute vec3 position;'],
])('a %s reads channels by name, and hidden rows are left out', async (_, Kind, header) => {
  const material = new Kind({ vertexShader: header + vertexShader, fragmentShader });
  const values = { x: [8, 24, 40], heat: [1, 0, 1], visible: [1, 1, 0] };
  const { runtime, batch, scene } = bound(values, new Mesh(new PlaneGeometry(8, 8), material));
  const colours = () => values.x.map((x) => draw(scene).at(x, 32));
  expect(colours()).toEqual([RED, BLUE, BLACK]);
  batch.set({ heat: 0, visible: [1, 0, 1] });
  await runtime.step();
  expect(colours()).toEqual([BLUE, BLACK, BLUE]);
});

test('a geometry and a material can be shared, edited by their owner, and replaced', () => {
  const [geometry, material] = [new PlaneGeometry(8, 8), new MeshBasicMaterial()];
  material.onBeforeCompile = (shader) => {
    const edit = 'diffuseColor.g = 0.0;';
    shader.fragmentShader = shader.fragmentShader.replace('#include <color_fragment>', edit);
  };
  const { mesh, scene } = bound(
    { x: [8], y: 32, r: 255, g: 255, b: 0 },
    new Mesh(geometry, material),
  );
  const second = bound({ x: [24], y: 32, visible: 1 }, new Mesh(geometry, material)).mesh;
  const plain = new Mesh(geometry, material);
  plain.position.set(40, 32, 0);
  scene.add(second, plain);
  const colours = () => [8, 24, 40].map((x) => draw(scene).at(x, 32));
  expect(colours()).toEqual([RED, [255, 0, 255], [255, 0, 255]]);
  mesh.material = new MeshBasicMaterial();
  expect(colours()[0]).toEqual([255, 255, 0]);
});

test('rows move in a scene that does not update its matrices', async () => {
  const { runtime, batch, scene } = bound({ x: [8], y: 32 });
  scene.matrixWorldAutoUpdate = false;
  expect(draw(scene).at(8, 32)).toEqual(WHITE);
  batch.set({ x: 40 });
  await runtime.step();
  expect(draw(scene).at(40, 32)).toEqual(WHITE);
});

test('stop leaves the mesh as it was, and frees the buffers', () => {
  const mesh = new Mesh(new PlaneGeometry(8, 8), new MeshBasicMaterial());
  mesh.onBeforeRender = vi.fn();
  draw(new Scene().add(mesh));
  const members = () => [
    Object.assign({}, mesh, { parent: null }),
    Object.assign({}, mesh.material, { version: 0 }),
  ];
  const before = members();
  const { geometries } = renderer.info.memory;
  const { batch, scene, binding } = bound({ x: [32], y: 32, opacity: 0.6 }, mesh);
  const colours = () => [draw(scene).at(32, 32), draw(scene).at(1, 62)];
  expect(colours()).toEqual([[153, 153, 153], BLACK]);
  expect(before[0].onBeforeRender).toHaveBeenCalledTimes(3);
  binding.stop();
  expect(colours()).toEqual([BLACK, WHITE]);
  expect(members()).toEqual(before);
  expect(renderer.info.memory.geometries).toBe(geometries);
  bindInstances(mesh, batch);
  expect(colours()).toEqual([[153, 153, 153], BLACK]);
});

test('bad input is refused, and changes nothing', () => {
  const { runtime, batch, mesh: taken } = bound({ x: [0, 0] });
  const geometry = new BoxGeometry();
  const mesh = new Mesh(geometry);
  for (const [args, message] of [
    [[new Group(), batch], '"mesh" must be a Mesh'],
    [[taken, batch], 'Call stop()'],
    [[new InstancedMesh(geometry, undefined, 1), batch], '"mesh.count" must be at least 2'],
    [[new Mesh(geometry, { isNodeMaterial: true }), batch], 'node material'],
    [[mesh, batch.values], '"source" must be a batch'],
    [[mesh, runtime.batch(1, { uv: 0 })], 'got "uv"'],
  ])
    expect(() => bindInstances(...(args as []))).toThrow(message);
  expect(mesh.geometry).toBe(geometry);
});
