// The GLSL that places, tints and hides each instance.

import type { InstancedColumns } from './three-columns.js';

/** The part of three's program parameters that is edited. */
export interface ShaderText {
  vertexShader: string;
  fragmentShader: string;
}

const MAIN = /\bvoid\s+main\s*\(/g;

/** Puts code round one of three's chunks. The chunk stays, so a user's own edit still finds it. */
function surround(text: string, chunk: string, before: string, after = ''): string {
  return text.replace(`#include <${chunk}>`, `${before}\n$&\n${after}`);
}

/** Gives the shader a new `main`, which calls the old one only for a row that shows. */
function wrapMain(shader: ShaderText, header: string, isHidden: string, prepare: string): void {
  shader.vertexShader = `${shader.vertexShader.replace(MAIN, 'void rowMain(')}
${header}
void main() {
  if (${isHidden}) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  ${prepare}
  rowMain();
}`;
}

/** A user's shader reads the columns itself, and may be in either version of GLSL. */
export function hideRows(shader: ShaderText): void {
  const header = `#if __VERSION__ >= 300
in float row_visible;
#else
attribute float row_visible;
#endif`;
  wrapMain(shader, header, 'row_visible == 0.0', '');
}

/** Has a built-in shader use the row's transform and tint, which `readRows` works out. */
export function applyRows(shader: ShaderText): void {
  // A displacement map reads the normal later, in the geometry's own space, so it is put back.
  const vertex = surround(
    shader.vertexShader,
    'defaultnormal_vertex',
    `vec3 rowOwnNormal = objectNormal;
objectNormal = rowTurn * (objectNormal * rowScale.yzx * rowScale.zxy);
#ifdef USE_TANGENT
objectTangent = rowTurn * (objectTangent * rowScale);
#endif`,
    'objectNormal = rowOwnNormal;',
  );
  const place = 'transformed = rowTurn * (transformed * rowScale) + rowPlace;';
  shader.vertexShader = `mat3 rowTurn;
vec3 rowScale, rowPlace;
varying vec4 rowTint;
${surround(vertex, 'project_vertex', place)}`;
  shader.fragmentShader = `varying vec4 rowTint;
${surround(shader.fragmentShader, 'color_fragment', 'diffuseColor *= rowTint;')}`;
}

/** The turn about one axis, as a matrix of the cosine `c` and the sine `s`, in XYZ order. */
const TURNS = {
  rotationX: '1, 0, 0, 0, c, s, 0, -s, c',
  rotationY: 'c, 0, -s, 0, 1, 0, s, 0, c',
  rotation: 'c, s, 0, -s, c, 0, 0, 0, 1',
};

export function readRows(shader: ShaderText, { inputs, inputTypes }: InstancedColumns): void {
  const { x = 0, y = 0, z = 0, scaleX = 1, scaleY = 1, scaleZ = 1 } = inputs;
  const { r = 255, g = 255, b = 255, opacity = '1.0', visible = '1.0' } = inputs;
  // A GPU's sine is poor for large angles, so whole turns are left out first.
  const turns = Object.entries(TURNS).map(([name, matrix]) =>
    inputs[name]
      ? `{
    float angle = radians(mod(${inputs[name]}, 360.0)), c = cos(angle), s = sin(angle);
    rowTurn *= mat3(${matrix});
  }`
      : '',
  );
  const prepare = `rowPlace = vec3(${x}, ${y}, ${z});
  rowScale = vec3(${scaleX}, ${scaleY}, ${scaleZ});
  rowTurn = mat3(1.0);
  ${turns.join('')}
  vec3 srgb = vec3(${r}, ${g}, ${b}) / 255.0;
  vec3 curved = pow((srgb + 0.055) / 1.055, vec3(2.4));
  rowTint = vec4(mix(srgb / 12.92, curved, step(0.04045, srgb)), ${opacity});`;
  const header = [...inputTypes].map(([name, type]) => `attribute ${type} ${name};`).join('\n');
  // A row that has faded out would still write depth and cast a shadow.
  wrapMain(shader, header, `${visible} == 0.0 || ${opacity} == 0.0`, prepare);
}
