// A material may also be another mesh's, and the depth materials of shadows are every mesh's. So a binding edits a
// material just before it draws with it, and the edit is taken off before any other object does.

import type { Material, Mesh } from 'three';
import type { InstancedColumns } from './three-columns.js';
import { override } from './three-override.js';
import { applyRows, hideRows, readRows } from './three-shader.js';

interface Edit {
  readonly owner: MaterialEditor;
  readonly compileHook: Material['onBeforeCompile'];
  readonly undo: () => void;
}

const edits = /* @__PURE__ */ new WeakMap<Material, Edit>();

export function restoreMaterial(material: Material): void {
  edits.get(material)?.undo();
}

/** Makes materials draw the rows of one mesh. */
export class MaterialEditor {
  private readonly edited = new Set<Material>();
  private readonly madeTransparent = new Set<Material>();
  /** Bindings with the same inputs share their programs. */
  private readonly programKey: string;

  constructor(
    private readonly mesh: Mesh,
    private readonly instanced: InstancedColumns,
  ) {
    this.programKey = JSON.stringify(instanced.inputs);
  }

  editMaterial(material: Material): void {
    const edit = edits.get(material);
    if (edit?.owner === this && edit.compileHook === material.onBeforeCompile) return;
    edit?.undo();
    if (!('isShaderMaterial' in material) || this.instanced.inputs.visible) this.addEdit(material);
  }

  private addEdit(material: Material): void {
    const { mesh, instanced } = this;
    const isBuiltIn = !('isShaderMaterial' in material);
    const ownCompile = material.onBeforeCompile.bind(material);
    const ownRender = material.onBeforeRender.bind(material);
    const ownKey = material.customProgramCacheKey.bind(material);
    // The default key is the text of `onBeforeCompile`, which is about to be replaced.
    const suffix = ownKey() + this.programKey;
    const compileHook: Material['onBeforeCompile'] = (shader, renderer) => {
      if (isBuiltIn) applyRows(shader);
      ownCompile(shader, renderer);
      if (isBuiltIn) readRows(shader, instanced);
      else hideRows(shader);
    };
    const restore = override(material, {
      onBeforeCompile: compileHook,
      customProgramCacheKey: () => ownKey() + suffix,
      onBeforeRender(renderer, scene, camera, geometry, object, group) {
        if (object !== mesh) restoreMaterial(material);
        ownRender(renderer, scene, camera, geometry, object, group);
      },
    });
    const undo = (): void => {
      restore();
      material.needsUpdate = true;
      edits.delete(material);
      this.edited.delete(material);
    };
    material.needsUpdate = true;
    edits.set(material, { owner: this, compileHook, undo });
    this.edited.add(material);
  }

  /** This must come before three sorts the scene into what is opaque and what is not. */
  allowOpacity(): void {
    if (!this.instanced.inputs.opacity) return;
    const { material } = this.mesh;
    if (!Array.isArray(material)) this.makeTransparent(material);
    else for (let i = 0; i < material.length; i++) this.makeTransparent(material[i]);
  }

  private makeTransparent(material: Material): void {
    if (material.transparent || material.alphaHash || 'isShaderMaterial' in material) return;
    material.transparent = material.needsUpdate = true;
    this.madeTransparent.add(material);
  }

  restoreAll(): void {
    this.edited.forEach(restoreMaterial);
    for (const material of this.madeTransparent) {
      material.transparent = false;
      material.needsUpdate = true;
    }
  }
}
