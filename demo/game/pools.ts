import { type Container, ParticleContainer, type Texture } from 'pixi.js';
import type { Scope } from 'tickwright';
import { createPool, type Pool } from 'tickwright/game';
import { bindParticles } from 'tickwright/pixi';
import type { Point } from './messages.js';
import { frameOf, SHEETS } from './sheets.js';

export type Pools = ReturnType<typeof addPools>;

/** Makes a round's pools, which are disposed with `scope`. Sparks go `below`, so that they hide no danger. */
export function addPools(scope: Scope, below: Container, above: Container) {
  function add(capacity: number, texture: Texture[], channels: Record<string, number>): Pool {
    const pool = createPool(scope, capacity, { x: 0, y: 0, opacity: 1, ...channels });
    const dynamicProperties = {
      position: true,
      rotation: true,
      color: true,
      uvs: true,
      vertex: true,
    };
    const container = new ParticleContainer({ dynamicProperties });
    (texture === SHEETS.spark ? below : above).addChild(container);
    bindParticles(container, pool, { texture, anchor: 0.5 });
    return pool;
  }

  below.blendMode = 'add';
  return {
    sparks: add(10_000, SHEETS.spark, { frame: 0 }),
    bolts: add(200, SHEETS.bolt, { rotation: 0, frame: frameOf('blue') }),
    missiles: add(50, SHEETS.missile, { rotation: 0, frame: frameOf('blue') }),
    orbs: add(4000, SHEETS.orb, { frame: 0 }),
    seekers: add(200, SHEETS.missile, { rotation: 0, frame: frameOf('pink') }),
  };
}

/** The living rows of a pool that are within `radius` of a point. */
export function rowsNear(pool: Pool, at: Point, radius: number): number[] {
  const { x, y, visible } = pool.values;
  const { x: atX, y: atY } = at;
  const rows: number[] = [];
  for (let row = 0; row < pool.count; row++) {
    if (visible[row] && (x[row] - atX) ** 2 + (y[row] - atY) ** 2 < radius ** 2) rows.push(row);
  }
  return rows;
}
