import type { IParticle, ParticleContainer, PointData, Texture } from 'pixi.js';
import { checkNumber, checkObject, isObject, refuse } from '../../src/check.js';
import { RowParticle, particleDataOf, type ParticleData } from './pixi-row.js';
import {
  bindingOf,
  checkSource,
  checkUnbound,
  type RowBinding,
  type RowSource,
} from './row-source.js';

/**
 * How `bindParticles` draws each row.
 * @example const options: BindParticlesOptions = { texture: sheet.animations.spark, anchor: 0.5 };
 */
export interface BindParticlesOptions {
  /** One texture, or several from one sheet, which `frame` chooses among. By default, the container's. */
  texture?: Texture | readonly Texture[];
  /** The point of the texture that is placed and turned about, from 0 to 1. By default, the top left. */
  anchor?: number | PointData;
}

const WHERE = 'bindParticles';

function checkContainer(container: ParticleContainer): void {
  if (!Array.isArray(container?.particleChildren) || container.destroyed)
    refuse(WHERE, 'container', 'a ParticleContainer that is not destroyed', container);
  checkUnbound(WHERE, 'container', container);
  const { particleChildren } = container;
  if (particleChildren.length)
    refuse(
      WHERE,
      'container',
      'empty',
      particleChildren,
      'Give the rows a container of their own.',
    );
}

function checkTextures(given: Texture | readonly Texture[]): Texture[] {
  const textures = [given].flat();
  if (!textures.length || !textures.every((texture) => texture?.isTexture))
    refuse(WHERE, 'texture', 'a Texture or a list of them', given);
  if (textures.some(({ source }) => source !== textures[0].source))
    refuse(WHERE, 'texture', 'textures that share one source', given, 'Pack them into a sheet.');
  return textures;
}

function checkAnchor(anchor: number | PointData): [x: number, y: number] {
  if (!isObject(anchor)) return [checkNumber(WHERE, 'anchor', anchor), anchor];
  return [checkNumber(WHERE, 'anchor.x', anchor.x), checkNumber(WHERE, 'anchor.y', anchor.y)];
}

/**
 * Whether Pixi uploads all that can change without being asked. It has no public way to tell, so a
 * container whose settings cannot be found is asked on every frame.
 */
function isAllDynamic(container: ParticleContainer, data: ParticleData): boolean {
  const settings = (container as { _properties?: Record<string, { dynamic?: boolean }> })
    ._properties;
  return Object.entries({
    position: data.x ?? data.y,
    rotation: data.rotation,
    vertex: data.scaleX ?? data.scaleY ?? data.frame,
    uvs: data.frame,
    color: data.opacity ?? data.r,
  }).every(([property, column]) => !column || settings?.[property]?.dynamic);
}

/** Makes `shown` the rows that are visible, in order. It is always the start of `particles`. */
function listVisible(shown: IParticle[], particles: RowParticle[], visible: Float32Array): void {
  let count = 0;
  for (let row = 0; row < particles.length; row++) {
    if (visible[row] !== 0) particles[count++].rowIndex = row;
  }
  resize(shown, particles, count);
}

function resize(shown: IParticle[], particles: RowParticle[], count: number): void {
  for (let index = shown.length; index < count; index++) shown.push(particles[index]);
  shown.length = count;
}

/**
 * Draws the rows of a batch, a pool or a view as the particles of an empty `ParticleContainer`. Each
 * render shows their present `x`, `y`, `rotation`, `scaleX`, `scaleY`, `opacity`, `r` `g` `b` and
 * `frame`, and leaves out those whose `visible` is 0.
 * @example
 * const sparks = runtime.batch(10_000, { x: 400, y: 300, opacity: 1 });
 * bindParticles(stage.addChild(new ParticleContainer()), sparks, { texture, anchor: 0.5 });
 * runtime.run(sparks, fadeOut(1), { stagger: 0.001 });
 */
export function bindParticles(
  container: ParticleContainer,
  source: RowSource,
  options: BindParticlesOptions = {},
): RowBinding {
  checkContainer(container);
  checkSource(WHERE, source);
  const { onRender, texture: ownTexture } = container;
  const { texture = ownTexture, anchor = 0 } = checkObject(WHERE, 'options', options);
  const data = particleDataOf(source.values, checkTextures(texture), ...checkAnchor(anchor));
  const particles = Array.from({ length: source.count }, (_, row) => new RowParticle(data, row));
  const isDynamic = isAllDynamic(container, data);
  const { visible } = source.values;
  let isBound = true;

  const showRows: typeof onRender = (renderer) => {
    onRender?.call(container, renderer);
    if (!isBound) return;
    source.update?.();
    const shown = container.particleChildren;
    const lastCount = shown.length;
    if (visible) listVisible(shown, particles, visible);
    else resize(shown, particles, particles.length);
    // What has no column is the same for all rows, so only their number matters to it.
    if (!isDynamic || shown.length !== lastCount) container.update();
  };
  container.texture = data.textures[0];
  container.onRender = showRows;

  return bindingOf(container, () => {
    isBound = false;
    if (container.destroyed) return;
    if (container.onRender === showRows) container.onRender = onRender;
    container.texture = ownTexture;
    container.particleChildren.length = 0;
    container.update();
  });
}
