import type { Container, Sprite } from 'pixi.js';
import { type Action, fadeIn, followPath, type Scope, sequence, spawn } from 'tickwright';
import { chase, punch } from 'tickwright/game';
import { addSprite, COLORS } from './art.js';
import type { Effects } from './effects.js';
import { distance } from './geometry.js';
import type { Point } from './messages.js';
import { type Pattern, patternsFor } from './patterns.js';
import type { Pools } from './pools.js';
import type { Species, Squad } from './waves.js';

export interface Enemy {
  sprite: Sprite;
  species: Species;
  health: number;
}

const FLINCH = punch(0.25, { scale: 0.3 });

/** The squads in the arena: they fly in on a path, then hunt the ship. */
export class Enemies {
  readonly all = new Set<Enemy>();
  readonly #scope: Scope;
  readonly #layer: Container;
  readonly #effects: Effects;
  readonly #prey: Point;
  readonly #patterns: Record<Pattern, Action>;

  constructor(scope: Scope, layer: Container, pools: Pools, effects: Effects, prey: Point) {
    this.#scope = scope;
    this.#layer = layer;
    this.#effects = effects;
    this.#prey = prey;
    this.#patterns = patternsFor(pools, effects, prey);
  }

  /** Those that have come into the arena, and so can hit and be hit. */
  get arrived(): Enemy[] {
    return [...this.all].filter(({ sprite }) => sprite.alpha === 1);
  }

  launch({ species, size, start, path, seconds }: Squad): void {
    const { shape, hue, health, speed, radius, pattern } = species;
    const sprites = Array.from({ length: size }, () => {
      const sprite = addSprite(this.#layer, shape, COLORS[hue], start);
      sprite.alpha = 0;
      this.all.add({ sprite, species, health });
      return sprite;
    });
    const flight = sequence(
      followPath(seconds, path, { orient: true }),
      chase(this.#prey, { speed, turnRate: 100 }),
    );
    const weapons = pattern ? [this.#patterns[pattern]] : [];
    const life = spawn(fadeIn(0.4), flight, this.#effects.trail(hue, 60), ...weapons);
    this.#scope.run(sprites, life, { stagger: radius ** 2 / 1400 });
  }

  nearest(to: Point): Enemy | undefined {
    let best: Enemy | undefined;
    for (const enemy of this.arrived) {
      if (!best || distance(enemy.sprite, to) < distance(best.sprite, to)) best = enemy;
    }
    return best;
  }

  /** Returns the points earned. */
  damage(enemy: Enemy, amount: number): number {
    const { sprite, species } = enemy;
    enemy.health -= amount;
    if (enemy.health > 0) {
      // Punches add up, so under steady fire each takes the place of the last.
      this.#scope.run(sprite, FLINCH, { tag: 'flinch', replace: true });
      return 0;
    }
    this.#effects.explode(sprite, species.hue, species.radius);
    this.#effects.showPoints(sprite, species.points);
    this.all.delete(enemy);
    this.#scope.stop(sprite);
    sprite.destroy();
    return species.points;
  }
}
