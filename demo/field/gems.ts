import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  OctahedronGeometry,
  Points,
  ShaderMaterial,
} from 'three';
import type { Batch } from 'tickwright';

export const GEM_LAYER = 1;
export const POINT_LAYER = 2;

const vertexShader = `
  attribute float row_x, row_y, row_z, row_r, row_g, row_b, row_lift, row_glow;
  uniform float radius, screenHeight;
  varying vec3 shade;
  void main() {
    vec3 place = vec3(row_x, row_y + row_lift + row_glow, row_z);
    float size = radius * (1.0 + row_glow);
    float light = 1.0;
    #ifdef USE_GEMS
      place += position * size;
      light = 0.8 + 0.45 * dot(normal, normalize(vec3(0.5, 0.8, 0.3)));
    #endif
    vec4 seen = modelViewMatrix * vec4(place, 1.0);
    vec3 lit = vec3(row_r, row_g, row_b) / 255.0 * light + row_glow * 0.3;
    shade = mix(lit, vec3(0.027, 0.035, 0.07), smoothstep(17.0, 40.0, -seen.z));
    gl_Position = projectionMatrix * seen;
    gl_PointSize = 0.6 * size * screenHeight * projectionMatrix[1][1] / -seen.z;
  }`;

const fragmentShader = `
  varying vec3 shade;
  void main() {
    gl_FragColor = vec4(shade, 1.0);
  }`;

/**
 * One instanced gem for each row, and on another layer one point. The batch's own arrays are the
 * attributes of both: nothing is copied.
 */
export class Gems {
  readonly group = new Group();
  readonly #looks: { geometry: BufferGeometry; material: ShaderMaterial }[];
  readonly #columns: BufferAttribute[] = [];

  constructor(count: number, values: Batch['values']) {
    const gem = new OctahedronGeometry();
    const instances = new InstancedBufferGeometry();
    instances.setAttribute('position', gem.getAttribute('position'));
    instances.setAttribute('normal', gem.getAttribute('normal'));
    instances.instanceCount = count;
    const vertices = new BufferGeometry();
    vertices.setDrawRange(0, count);
    for (const [channel, array] of Object.entries(values)) {
      const perInstance = new InstancedBufferAttribute(array, 1).setUsage(DynamicDrawUsage);
      const perVertex = new BufferAttribute(array, 1).setUsage(DynamicDrawUsage);
      instances.setAttribute(`row_${channel}`, perInstance);
      vertices.setAttribute(`row_${channel}`, perVertex);
      this.#columns.push(perInstance, perVertex);
    }

    const uniforms = { radius: { value: 8 / Math.sqrt(count) }, screenHeight: { value: 1 } };
    const shader = { vertexShader, fragmentShader, uniforms };
    const gems = new Mesh(instances, new ShaderMaterial({ ...shader, defines: { USE_GEMS: 1 } }));
    const points = new Points(vertices, new ShaderMaterial(shader));
    gems.layers.set(GEM_LAYER);
    points.layers.set(POINT_LAYER);
    points.onBeforeRender = ({ domElement }) => (uniforms.screenHeight.value = domElement.height);
    gems.frustumCulled = points.frustumCulled = false;
    this.#looks = [gems, points];
    this.group.add(gems, points);
  }

  upload(): void {
    for (const column of this.#columns) column.needsUpdate = true;
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const { geometry, material } of this.#looks) {
      geometry.dispose();
      material.dispose();
    }
  }
}
