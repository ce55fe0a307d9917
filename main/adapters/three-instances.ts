import type { InstancedMesh, Mesh } from 'three';
import { refuse } from '../../src/check.js';
import {
  bindingOf,
  checkSource,
  checkUnbound,
  type RowBinding,
  type RowSource,
} from './row-source.js';
import { instancedColumns } from './three-columns.js';
import { MaterialEditor, restoreMaterial } from './three-materials.js';
import { override } from './three-override.js';

const WHERE = 'bindInstances';

function checkMesh(mesh: Mesh, { count, values }: RowSource): void {
  if (!mesh?.isMesh || 'isBatchedMesh' in mesh)
    refuse(WHERE, 'mesh', 'a Mesh or an InstancedMesh', mesh);
  checkUnbound(WHERE, 'mesh', mesh);
  if ([mesh.material].flat().some((material) => 'isNodeMaterial' in material))
    refuse(WHERE, 'mesh.material', 'a built-in material or a ShaderMaterial', 'a node material');
  const room = (mesh as Partial<InstancedMesh>).instanceMatrix?.count ?? count;
  if (room < count)
    refuse(WHERE, 'mesh.count', `at least ${count}`, room, 'A plain Mesh needs no count.');
  const clash = Object.keys(values).find((name) => mesh.geometry.hasAttribute(name));
  if (clash)
    refuse(WHERE, 'channel', 'a name that the geometry does not use', clash, 'Rename the channel.');
}

/**
 * Draws a mesh once for each row of a batch, a pool or a view, in one call to a `WebGLRenderer`. Each
 * render shows the present values, and leaves out the rows whose `visible` is 0. Built-in materials and
 * shadows follow position, rotation, scale, `opacity` and `r` `g` `b`. A `ShaderMaterial` reads each
 * channel as a `float` attribute of that name.
 * @example
 * const cubes = runtime.batch(10_000, { x: xs, z: zs, rotationY: 0 });
 * const mesh = new Mesh(new BoxGeometry(), new MeshStandardMaterial());
 * scene.add(mesh);
 * bindInstances(mesh, cubes);
 * runtime.run(cubes, by(1, { rotationY: 90 }), { stagger: 0.001 });
 */
export function bindInstances(mesh: Mesh, source: RowSource): RowBinding {
  checkSource(WHERE, source);
  checkMesh(mesh, source);
  const instanced = instancedColumns(mesh, source);
  const editor = new MaterialEditor(mesh, instanced);
  const updateMatrixWorld = mesh.updateMatrixWorld.bind(mesh);
  const onBeforeRender = mesh.onBeforeRender.bind(mesh);
  const onBeforeShadow = mesh.onBeforeShadow.bind(mesh);
  const onAfterShadow = mesh.onAfterShadow.bind(mesh);
  let isBound = true;

  function refresh(): void {
    source.update?.();
    instanced.markChanged();
    editor.allowOpacity();
  }

  refresh();
  const restore = override(mesh, {
    ...('isInstancedMesh' in mesh && { count: source.count }),
    geometry: instanced.geometry,
    // The geometry's bounds say nothing of where the rows are.
    frustumCulled: false,
    // three uploads attributes before it calls `onBeforeRender`, and this is the call that comes earlier.
    updateMatrixWorld(force) {
      updateMatrixWorld(force);
      if (isBound) refresh();
    },
    onBeforeRender(renderer, scene, camera, geometry, material, group) {
      onBeforeRender(renderer, scene, camera, geometry, material, group);
      if (!isBound) return;
      // In a scene that does not update its matrices, this readies the next render.
      if (!scene.matrixWorldAutoUpdate) refresh();
      editor.editMaterial(material);
    },
    onBeforeShadow(renderer, scene, camera, shadowCamera, geometry, material, group) {
      onBeforeShadow(renderer, scene, camera, shadowCamera, geometry, material, group);
      if (isBound) editor.editMaterial(material);
    },
    onAfterShadow(renderer, scene, camera, shadowCamera, geometry, material, group) {
      // A shadow pass does not call a material's `onBeforeRender`, which would take the edit off in time.
      restoreMaterial(material);
      onAfterShadow(renderer, scene, camera, shadowCamera, geometry, material, group);
    },
  });

  return bindingOf(mesh, () => {
    isBound = false;
    restore();
    editor.restoreAll();
    instanced.geometry.dispose();
  });
}
