import {
  BoxGeometry,
  Color,
  Euler,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  Object3D,
  PerspectiveCamera,
  PointLight,
  Quaternion,
  SpriteMaterial,
  Vector3,
} from 'three';
import {
  fadeOut,
  fadeTo,
  hide,
  lookAt,
  moveBy,
  orbitCamera,
  orientTo,
  removeSelf,
  repeatForever,
  rotateBy,
  scaleBy,
  sequence,
  spawn,
  tintBy,
  tintTo,
  to,
  transformTo,
} from 'tickwright';
import { threeAdapter } from 'tickwright/three';
import { describe, expect, test, vi } from 'vitest';
import { manualRuntime, transports } from '../../support/runtimes.js';

const turn = (x, y, z, order?) => new Quaternion().setFromEuler(new Euler(x, y, z, order));
const box = (material = new MeshBasicMaterial()) => new Mesh(new BoxGeometry(), material);

function expectCentred(camera, point) {
  camera.updateMatrixWorld();
  const seen = point.clone().applyMatrix4(camera.matrixWorldInverse);
  expect(Math.hypot(seen.x, seen.y)).toBeCloseTo(0, 6);
  expect(seen.z).toBeLessThan(0);
}

test('matches objects and materials, and leaves vectors to the object adapter', () => {
  const targets = [new Group(), new MeshBasicMaterial(), new Vector3(), { position: {} }];
  expect(targets.map((target) => threeAdapter.matches(target))).toEqual([true, true, false, false]);
});

describe.each(transports)('on the %s transport', (transport) => {
  const create = () => manualRuntime(transport, { adapters: [threeAdapter] });

  test('writes position, scale and radians, and the quaternion once a frame', async () => {
    const runtime = create();
    const mesh = box();
    mesh.position.set(1, 2, 3);
    mesh.rotation.x = Math.PI / 4;
    runtime.run(
      mesh,
      spawn(moveBy(1, { x: 2, y: 4, z: -6 }), scaleBy(1, 3), rotateBy(1, { x: 90, y: 60, z: -90 })),
    );
    await runtime.advance(31 / 64);
    const derived = vi.spyOn(mesh.quaternion, 'setFromEuler');
    await runtime.step();
    expect(derived).toHaveBeenCalledTimes(1);
    expect([...mesh.position, ...mesh.scale]).toEqual([2, 4, 0, 2, 2, 2]);
    expect(mesh.quaternion.angleTo(turn(Math.PI / 2, Math.PI / 6, -Math.PI / 4))).toBeCloseTo(0, 6);
  });

  test('an axis that the action does not name stays the user’s', async () => {
    const runtime = create();
    const mesh = box();
    runtime.run(mesh, rotateBy(1, { y: 720 }));
    await runtime.advance(0.5);
    mesh.rotation.x = 0.3;
    await runtime.advance(0.5);
    expect(mesh.rotation.x).toBe(0.3);
    expect(mesh.rotation.y).toBeCloseTo(4 * Math.PI, 12);
  });

  test.each(['XYZ', 'YXZ'])('orientTo takes the short arc in order %s', async (order) => {
    const runtime = create();
    const object = new Object3D();
    object.rotation.set(0.4, -1.1, 0.7, order);
    const start = object.quaternion.clone();
    const near = turn(-0.5, 0.9, 1.2);
    const sign = -Math.sign(start.dot(near));
    const [x, y, z, w] = near.toArray().map((part) => part * sign);
    runtime.run(object, orientTo(1, { x, y, z, w }));
    for (const t of [0.25, 0.5, 0.75, 1]) {
      await runtime.advance(0.25);
      expect(object.quaternion.angleTo(start.clone().slerp(near, t))).toBeCloseTo(0, 6);
      expect(object.quaternion.length()).toBeCloseTo(1, 12);
    }
    expect(object.rotation.order).toBe(order);
  });

  test('an object in another order turns smoothly past 90 degrees', async () => {
    const runtime = create();
    const object = new Object3D();
    object.rotation.order = 'ZYX';
    runtime.run(object, rotateBy(1, { y: 360 }));
    for (let eighth = 1; eighth <= 8; eighth++) {
      await runtime.advance(1 / 8);
      expect(object.quaternion.angleTo(turn(0, (eighth * Math.PI) / 4, 0))).toBeCloseTo(0, 6);
    }
  });

  test('an upright object in another order turns about y from where it faces', async () => {
    const runtime = create();
    const object = new Object3D();
    object.rotation.set(0, 2, 0, 'YXZ');
    runtime.run(object, rotateBy(1, { y: 18 }));
    await runtime.advance(1);
    expect(object.rotation.y).toBeCloseTo(2 + Math.PI / 10, 6);
  });

  test('orientTo takes three’s own quaternion, and transformTo its matrix elements', async () => {
    const runtime = create();
    const [turned, placed] = [new Object3D(), new Object3D()];
    const goal = turn(0.3, -2, 1);
    const matrix = new Matrix4().compose(new Vector3(1, -2, 3), goal, new Vector3(2, 3, 0.5));
    runtime.run(turned, orientTo(1, goal));
    runtime.run(placed, transformTo(1, matrix.elements));
    await runtime.advance(1);
    expect(turned.quaternion.angleTo(goal)).toBeCloseTo(0, 6);
    placed.updateMatrix();
    expect(placed.matrix.elements).toEqual(matrix.elements.map((n) => expect.closeTo(n, 9)));
  });

  test('lookAt keeps a moving mesh in the middle of a camera’s picture', async () => {
    const runtime = create();
    const [camera, mesh] = [new PerspectiveCamera(), box()];
    camera.position.set(3, 4, 5);
    runtime.run(mesh, moveBy(1, { x: 10, z: 12 }));
    runtime.run(camera, lookAt(mesh));
    for (let i = 0; i < 4; i++) {
      await runtime.advance(0.25);
      expectCentred(camera, mesh.position);
    }
    const reference = camera.clone();
    reference.lookAt(mesh.position);
    expect(camera.quaternion.angleTo(reference.quaternion)).toBeCloseTo(0, 6);
  });

  test('orbitCamera circles its centre and faces it', async () => {
    const runtime = create();
    const camera = new PerspectiveCamera();
    const center = new Vector3(1, 2, 3);
    runtime.run(
      camera,
      orbitCamera(1, { center, radius: 5, angleZ: 0, deltaAngleZ: 360, angleX: 0 }),
    );
    for (let eighth = 1; eighth <= 8; eighth++) {
      await runtime.advance(1 / 8);
      const angle = (eighth * Math.PI) / 4;
      const expected = new Vector3(Math.sin(angle), 0, Math.cos(angle)).multiplyScalar(5);
      expect(camera.position.distanceTo(expected.add(center))).toBeCloseTo(0, 9);
      expectCentred(camera, center);
    }
  });

  test('fov reaches the projection matrix', async () => {
    const runtime = create();
    const camera = new PerspectiveCamera(50);
    runtime.run(camera, to(1, { fov: 90 }));
    await runtime.advance(0.5);
    expect(camera.projectionMatrix).toEqual(new PerspectiveCamera(70).projectionMatrix);
  });

  test('colour is sRGB, and a fade makes the material transparent', async () => {
    const runtime = create();
    const mesh = box(new MeshBasicMaterial({ color: 0x2040c0 }));
    runtime.run(mesh, spawn(tintTo(1, { r: 0x60, g: 0x80, b: 0 }), fadeOut(1)));
    await runtime.advance(0.5);
    expect(mesh.material.color.getHexString()).toBe('406060');
    expect(mesh.material).toMatchObject({ opacity: 0.5, transparent: true });
  });

  test('one colour channel leaves the others exactly as they were', async () => {
    const runtime = create();
    const mesh = box(new MeshBasicMaterial({ color: 0x2040c0 }));
    const { g, b } = mesh.material.color;
    runtime.run(mesh, to(1, { r: 255 }));
    await runtime.advance(1);
    expect(mesh.material.color).toMatchObject({ r: expect.closeTo(1, 6), g, b });
    expect(mesh.material.transparent).toBe(false);
  });

  test('animates several materials, a material alone, and a light', async () => {
    const runtime = create();
    const mesh = box([new MeshBasicMaterial(), new MeshBasicMaterial()]);
    const [metal, label, light] = [
      new MeshStandardMaterial(),
      new SpriteMaterial(),
      new PointLight(),
    ];
    runtime.run(mesh, fadeTo(1, 0.25));
    runtime.run(metal, to(1, { roughness: 0.25, opacity: 0.5 }));
    runtime.run(label, rotateBy(1, 180));
    runtime.run(light, spawn(to(1, { intensity: 4 }), tintTo(1, { r: 255, g: 128, b: 0 })));
    await runtime.advance(1);
    expect(mesh.material.map(({ opacity }) => opacity)).toEqual([0.25, 0.25]);
    expect(metal).toMatchObject({ roughness: 0.25, opacity: 0.5 });
    expect(label.rotation).toBeCloseTo(Math.PI, 12);
    expect([light.intensity, light.color.getHexString()]).toEqual([4, 'ff8000']);
  });

  test('a group has no opacity to fade', () => {
    expect(() => create().run(new Group(), fadeOut(1))).toThrow(/opacity/);
  });

  test('hide and removeSelf', async () => {
    const runtime = create();
    const mesh = box();
    const scene = new Group().add(mesh);
    runtime.run(mesh, sequence(hide(), removeSelf()));
    await runtime.step();
    expect([mesh.visible, scene.children.length]).toEqual([false, 0]);
  });

  test('a material can be used again after dispose, and its older runs stay ended', async () => {
    const runtime = create();
    const material = new MeshStandardMaterial();
    const older = runtime.run(material, to(1, { roughness: 0 }));
    await runtime.advance(0.5);
    material.dispose();
    const newer = runtime.run(material, fadeOut(1));
    await runtime.advance(0.5);
    expect([older.state, newer.state]).toEqual(['stopped', 'running']);
    expect([material.roughness, material.opacity]).toEqual([0.5, 0.5]);
    material.dispose();
    await runtime.advance(0.25);
    runtime.set(material, { opacity: 0.125 });
    expect([newer.state, material.opacity]).toEqual(['stopped', 0.125]);
  });

  test('a tint on a Color is in sRGB bytes, and `to` in its own units', async () => {
    const runtime = create();
    const [tinted, named, plain] = [new Color(0x0000ff), new Color(0), new Color(0)];
    runtime.run(named, tintTo(1, '#336699'));
    runtime.run(tinted, sequence(tintTo(0.5, { r: 255, g: 128 }), tintBy(0.5, { b: -255 })));
    runtime.run(plain, to(1, { r: 1, g: 0.5 }));
    await runtime.advance(1);
    expect([tinted.getHex(), named.getHex()]).toEqual([0xff8000, 0x336699]);
    expect(plain.toArray()).toEqual([1, 0.5, 0]);
  });

  test.each([130, -130, 180])('a yaw of %i set by quaternion turns on from there', async (yaw) => {
    const runtime = create();
    const [object, tumbled] = [box(), box()];
    object.quaternion.copy(turn(0, (yaw * Math.PI) / 180, 0));
    tumbled.rotation.set(2, 0.5, 2);
    runtime.run([object, tumbled], rotateBy(1, { y: 10 }));
    await runtime.advance(1);
    expect(object.quaternion.angleTo(turn(0, ((yaw + 10) * Math.PI) / 180, 0))).toBeCloseTo(0, 6);
    expect(tumbled.rotation.y).toBeCloseTo(0.5 + Math.PI / 18, 9);
  });

  test('dispose ends the runs of an object or a material', async () => {
    const runtime = create();
    const [doomed, survivor, material] = [box(), box(), new MeshStandardMaterial()];
    const drift = repeatForever(moveBy(1, { x: 64 }));
    const ended = [runtime.run(doomed, drift), runtime.run(material, fadeOut(1))];
    runtime.run(survivor, drift);
    await runtime.advance(0.5);
    doomed.dispose();
    material.dispose();
    await runtime.advance(0.25);
    expect(ended.map(({ state }) => state)).toEqual(['stopped', 'stopped']);
    expect([doomed.position.x, material.opacity, survivor.position.x]).toEqual([32, 0.5, 48]);
  });
});
