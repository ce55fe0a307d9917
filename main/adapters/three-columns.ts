import type { BufferAttribute, BufferGeometry, Mesh } from 'three';
import { isTinted, type RowSource } from './row-source.js';

/** WebGL promises a vertex shader this many attributes, and most devices have no more. */
const ATTRIBUTE_SLOTS = 16;
const DYNAMIC_DRAW = 0x88e8;

/** A source's columns as the attributes of a geometry. */
export interface InstancedColumns {
  readonly geometry: BufferGeometry;
  /** The GLSL that gives each channel which a built-in material shows. */
  readonly inputs: Readonly<Partial<Record<string, string>>>;
  /** The GLSL type of each attribute that `inputs` name. */
  readonly inputTypes: ReadonlyMap<string, string>;
  /** Has three upload the present values at its next chance. */
  markChanged(): void;
}

/** The class is taken from an index that three makes, so that this entry need not import three. */
function attributeClassOf(geometry: BufferGeometry): typeof BufferAttribute {
  const { index } = geometry;
  const { constructor } = geometry.setIndex([0]).index!;
  geometry.setIndex(index);
  return Object.getPrototypeOf(constructor) as typeof BufferAttribute;
}

function shownChannels({ values }: RowSource): string[] {
  const transform = ['x', 'y', 'z', 'rotationX', 'rotationY', 'rotation'];
  const scale = ['scaleX', 'scaleY', 'scaleZ'];
  const tint = isTinted(values) ? ['r', 'g', 'b'] : [];
  return ['visible', ...transform, ...scale, 'opacity', ...tint].filter((name) => values[name]);
}

function freeSlots(mesh: Mesh): number {
  const own = new Set(['position', 'normal', 'uv', ...Object.keys(mesh.geometry.attributes)]);
  // An InstancedMesh takes four for its matrices, and may take one for its colours.
  return ATTRIBUTE_SLOTS - own.size - ('isInstancedMesh' in mesh ? 5 : 0);
}

function interleave(into: Float32Array, columns: readonly Float32Array[]): void {
  const first = columns[0];
  const second = columns[1];
  const third = columns[2];
  const fourth = columns[3];
  for (let row = 0, at = 0; at < into.length; row++, at += 4) {
    into[at] = first[row];
    into[at + 1] = second[row];
    into[at + 2] = third[row];
    into[at + 3] = fourth[row];
  }
}

/** Makes a copy of the mesh's geometry that is drawn once for each row. */
export function instancedColumns(mesh: Mesh, source: RowSource): InstancedColumns {
  const { count, values } = source;
  // three tells its instanced classes from the others by these members alone.
  const geometry = Object.assign(mesh.geometry.clone(), {
    isInstancedBufferGeometry: true,
    instanceCount: count,
  });
  const Attribute = attributeClassOf(geometry);
  const attributes: BufferAttribute[] = [];
  const add = (name: string, array: Float32Array, size: number): void => {
    const attribute = new Attribute(array, size).setUsage(DYNAMIC_DRAW);
    Object.assign(attribute, { isInstancedBufferAttribute: true, meshPerAttribute: 1 });
    geometry.setAttribute(name, attribute);
    attributes.push(attribute);
  };
  for (const [name, column] of Object.entries(values)) add(name, column, 1);

  const inputs: Record<string, string> = {};
  const inputTypes = new Map<string, string>();
  const packs: { array: Float32Array; parts: Float32Array[] }[] = [];
  const single = shownChannels(source);
  // Where the channels outnumber the slots, some are copied into one attribute, four at a time.
  while (single.length > 4 && single.length + packs.length > freeSlots(mesh)) {
    const names = single.splice(-4);
    const alias = `row_pack${packs.length}`;
    const array = new Float32Array(4 * count);
    packs.push({ array, parts: names.map((name) => values[name]) });
    add(alias, array, 4);
    inputTypes.set(alias, 'vec4');
    names.forEach((name, index) => (inputs[name] = `${alias}[${index}]`));
  }
  // three's shaders use names such as `opacity` themselves, so they read the same buffers under other names.
  for (const name of single) {
    const alias = `row_${name}`;
    geometry.setAttribute(alias, geometry.getAttribute(name));
    inputTypes.set(alias, 'float');
    inputs[name] = alias;
  }

  return {
    geometry,
    inputs,
    inputTypes,
    markChanged() {
      for (let i = 0; i < packs.length; i++) interleave(packs[i].array, packs[i].parts);
      for (let i = 0; i < attributes.length; i++) attributes[i].needsUpdate = true;
    },
  };
}
