import type { IParticle, Texture } from 'pixi.js';
import { RADIANS_PER_DEGREE } from './properties.js';
import { isTinted, type Values } from './row-source.js';

/** What the particles of one binding share. It has one shape whatever the channels, which keeps Pixi's loop fast. */
export function particleDataOf(
  values: Values,
  textures: readonly Texture[],
  anchorX: number,
  anchorY: number,
) {
  const { x, y, rotation, scaleX, scaleY, opacity } = values;
  const { r, g, b }: Values = isTinted(values) ? values : {};
  const frame = textures.length > 1 ? values.frame : undefined;
  return { x, y, rotation, scaleX, scaleY, opacity, r, g, b, frame, textures, anchorX, anchorY };
}

export type ParticleData = ReturnType<typeof particleDataOf>;

/** A particle that holds no values: Pixi's own loop reads them from the columns, so nothing is copied beforehand. */
export class RowParticle implements Readonly<IParticle> {
  constructor(
    private readonly data: ParticleData,
    public rowIndex: number,
  ) {}

  get x(): number {
    const { x } = this.data;
    return x ? x[this.rowIndex] : 0;
  }

  get y(): number {
    const { y } = this.data;
    return y ? y[this.rowIndex] : 0;
  }

  get scaleX(): number {
    const { scaleX } = this.data;
    return scaleX ? scaleX[this.rowIndex] : 1;
  }

  get scaleY(): number {
    const { scaleY } = this.data;
    return scaleY ? scaleY[this.rowIndex] : 1;
  }

  get rotation(): number {
    const { rotation } = this.data;
    return rotation ? rotation[this.rowIndex] * RADIANS_PER_DEGREE : 0;
  }

  get anchorX(): number {
    return this.data.anchorX;
  }

  get anchorY(): number {
    return this.data.anchorY;
  }

  /** The bytes are alpha, blue, green and red, from the highest. Adding a half makes the shifts round. */
  get color(): number {
    const { data, rowIndex: row } = this;
    const { r, g, b, opacity } = data;
    const alpha = (opacity ? opacity[row] * 255 + 0.5 : 255) << 24;
    if (!r) return alpha | 0xffffff;
    return alpha | ((b![row] + 0.5) << 16) | ((g![row] + 0.5) << 8) | (r[row] + 0.5);
  }

  /** The number wraps round, as an AnimatedSprite's does under the adapter. */
  get texture(): Texture {
    const { frame, textures } = this.data;
    if (!frame) return textures[0];
    const index = (Math.floor(frame[this.rowIndex]) | 0) % textures.length;
    return textures[index < 0 ? index + textures.length : index];
  }
}
