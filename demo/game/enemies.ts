import type { Container, Sprite } from 'pixi.js';
import {
  callFunc,
  fadeIn,
  followPath,
  moveBy,
  rotateTo,
  type Scope,
  sequence,
  spawn,
} from 'tickwright';
import { addSprite, COLORS } from './art.js';
import { along, destroy, explode, flash, showPoints } from './effects.js';
import type { Point } from './messages.js';
import type { Species, Squad } from './waves.js';

export interface Enemy {
  sprite: Sprite;
  species: Species;
  health: number;
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const bearing = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);

/** The squads in the arena: they fly in on a path, then hunt the ship. */
export class Enemies {
  readonly all = new Set<Enemy>();
  readonly shots = new Set<Sprite>();
  readonly #scope: Scope;
  readonly #layer: Container;
  readonly #prey: Point;

  constructor(scope: Scope, layer: Container, prey: Point) {
    this.#scope = scope;
    this.#layer = layer;
    this.#prey = prey;
  }

  launch({ species, size, start, path, seconds }: Squad): void {
    const sprites = Array.from({ length: size }, () => {
      const sprite = addSprite(this.#layer, species.shape, species.color, start);
      sprite.alpha = 0;
      this.all.add({ sprite, species, health: species.health });
      if (species.reload) {
        const options = { interval: species.reload, target: sprite };
        this.#scope.schedule(() => this.#shoot(sprite), options);
      }
      return sprite;
    });
    const flight = sequence(
      spawn(fadeIn(0.4), followPath(seconds, path, { orient: true })),
      callFunc((sprite) => this.#hunt(sprite as Sprite, species)),
    );
    this.#scope.run(sprites, flight, { stagger: species.radius / 70 });
  }

  /** The closest enemy that has come into the arena. */
  nearest(to: Point): Enemy | undefined {
    let best: Enemy | undefined;
    for (const enemy of this.all) {
      if (enemy.sprite.alpha < 1) continue;
      if (!best || distance(enemy.sprite, to) < distance(best.sprite, to)) best = enemy;
    }
    return best;
  }

  touching(at: Point, radius: number): Enemy | undefined {
    const enemy = this.nearest(at);
    return enemy && distance(enemy.sprite, at) < enemy.species.radius + radius ? enemy : undefined;
  }

  /** Returns the points earned. */
  damage(enemy: Enemy, amount: number): number {
    const { sprite, species } = enemy;
    enemy.health -= amount;
    if (enemy.health > 0) {
      flash(this.#scope, sprite, species.color);
      return 0;
    }
    explode(this.#scope, this.#layer, sprite, species.color);
    showPoints(this.#scope, this.#layer, sprite, species.points);
    this.all.delete(enemy);
    this.#scope.stop(sprite);
    sprite.destroy();
    return species.points;
  }

  #hunt(sprite: Sprite, species: Species): void {
    const angle = bearing(sprite, this.#prey) + (Math.random() - 0.5) * 0.8;
    const lunge = spawn(
      rotateTo(0.25, (angle * 180) / Math.PI),
      moveBy(0.7, along(angle, species.speed * 0.7)),
    );
    this.#scope.run(
      sprite,
      sequence(
        lunge,
        callFunc(() => this.#hunt(sprite, species)),
      ),
    );
  }

  #shoot(from: Sprite): void {
    if (from.alpha < 1) return;
    const shot = addSprite(this.#layer, 'orb', COLORS.violet, from);
    this.shots.add(shot);
    shot.on('destroyed', () => this.shots.delete(shot));
    this.#scope.run(shot, sequence(moveBy(4, along(bearing(from, this.#prey), 950)), destroy));
  }
}
