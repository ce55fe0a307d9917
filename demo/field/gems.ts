import {
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  OctahedronGeometry,
  ShaderMaterial,
} from 'three';
import type { Batch } from 'tickwright';

const material = new ShaderMaterial({
  vertexShader: `
    attribute float row_x, row_y, row_z, row_r, row_g, row_b, row_lift, row_glow;
    varying vec3 shade;
    void main() {
      vec3 centre = vec3(row_x, row_y + row_lift + row_glow, row_z);
      vec4 seen = modelViewMatrix * vec4(centre + position * (1.0 + row_glow), 1.0);
      float light = 0.72 + 0.45 * dot(normal, normalize(vec3(0.5, 0.8, 0.3)));
      float haze = smoothstep(14.0, 34.0, -seen.z);
      vec3 lit = vec3(row_r, row_g, row_b) / 255.0 * light + row_glow * 0.3;
      shade = mix(lit, vec3(0.027, 0.035, 0.07), haze);
      gl_Position = projectionMatrix * seen;
    }`,
  fragmentShader: `
    varying vec3 shade;
    void main() {
      gl_FragColor = vec4(shade, 1.0);
    }`,
});

/** One gem for each row. The batch's own arrays are the instance attributes: nothing is copied. */
export class Gems {
  readonly mesh: Mesh;
  readonly #columns: InstancedBufferAttribute[] = [];

  constructor(count: number, values: Batch['values']) {
    const gem = new OctahedronGeometry(8 / Math.sqrt(count));
    const geometry = new InstancedBufferGeometry();
    geometry.setAttribute('position', gem.getAttribute('position'));
    geometry.setAttribute('normal', gem.getAttribute('normal'));
    geometry.instanceCount = count;
    for (const [channel, array] of Object.entries(values)) {
      const column = new InstancedBufferAttribute(array, 1).setUsage(DynamicDrawUsage);
      geometry.setAttribute(`row_${channel}`, column);
      this.#columns.push(column);
    }
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  upload(): void {
    for (const column of this.#columns) column.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
  }
}
