import { Container } from 'pixi.js';
import { follow, type Scope } from 'tickwright';
import { shake, task } from 'tickwright/game';
import { ARENA, drawArena } from './art.js';
import { Effects } from './effects.js';
import { Enemies } from './enemies.js';
import { along, bearing, clamp, distance } from './geometry.js';
import { type Controls, type Point, VIEW } from './messages.js';
import { addPools, type Pools, rowsNear } from './pools.js';
import { BOLT_SPEED, Ship } from './ship.js';
import { squadsOf } from './waves.js';

/** Only the ship's middle can be hit, so that it fits between the orbs. */
const HIT_RADIUS = 9;
const CLEARED_RADIUS = 260;
const MISSILE_DAMAGE = 3;
const RAM_DAMAGE = 10;
const JOLT = shake(0.5, { x: 16, y: 12 });
const RUMBLE = shake(0.35, { x: 6, y: 6 });

export interface RoundEvents {
  wave(number: number): void;
  hit(): void;
}

/** One game, from the first wave to the last life. Its runs, tasks and pools all belong to `scope`. */
export class Round {
  readonly view = new Container();
  readonly scope: Scope;
  score = 0;
  wave = 0;
  readonly #world = this.view.addChild(new Container());
  readonly #pools: Pools;
  readonly #effects: Effects;
  readonly #ship: Ship;
  readonly #enemies: Enemies;
  readonly #events: RoundEvents;

  constructor(scope: Scope, events: RoundEvents) {
    this.scope = scope;
    this.#events = events;
    const [below, sprites, above] = [new Container(), new Container(), new Container()];
    this.#world.addChild(drawArena(), below, sprites, above);
    const pools = (this.#pools = addPools(scope, below, above));
    const effects = (this.#effects = new Effects(scope, sprites, pools.sparks));
    const ship = (this.#ship = new Ship(scope, sprites, pools, effects));
    const enemies = (this.#enemies = new Enemies(scope, sprites, pools, effects, ship.sprite));

    this.#world.position.set(VIEW.width / 2 - ship.sprite.x, VIEW.height / 2 - ship.sprite.y);
    scope.run(this.#world, follow(ship.sprite, { viewport: VIEW, bounds: ARENA, lag: 0.15 }));
    scope.schedule(() => ship.fireBolts(), { interval: 0.11 });
    scope.schedule(() => ship.fireMissiles(enemies.nearest(ship.sprite)?.sprite), {
      interval: 0.8,
    });
    scope.schedule(() => {
      if (ship.lives === 0) return;
      this.#hitEnemies();
      this.#hitShip();
    });
    task(scope, () => this.#sendWaves());
  }

  get lives(): number {
    return this.#ship.lives;
  }

  /** How many bullets and sparks are alive. */
  get rows(): number {
    return Object.values(this.#pools).reduce((sum, pool) => sum + pool.size, 0);
  }

  steer({ move, pointer, pressed, autoFire }: Controls, seconds: number): void {
    const { sprite } = this.#ship;
    const at = { x: pointer.x - this.#world.x, y: pointer.y - this.#world.y };
    const touching = pressed === 'touch';
    if (touching && distance(sprite, at) > 30) move = along(bearing(sprite, at), 1);
    let aim: Point | undefined;
    if (pressed === 'mouse') aim = at;
    else if (autoFire || touching) aim = this.#aheadOfNearest();
    this.#ship.fly(move, aim, seconds);
  }

  destroy(): void {
    this.scope.dispose();
    this.view.destroy({ children: true });
  }

  /** Roughly where the nearest enemy will be when a bolt gets there. */
  #aheadOfNearest(): Point | undefined {
    const enemy = this.#enemies.nearest(this.#ship.sprite);
    if (!enemy) return undefined;
    const { sprite, species } = enemy;
    const flight = distance(sprite, this.#ship.sprite) / BOLT_SPEED;
    return along(sprite.rotation, species.speed * 1.4 * flight, sprite);
  }

  *#sendWaves() {
    yield 0.3;
    while (this.lives > 0) {
      this.#events.wave(++this.wave);
      const { x, y } = this.#ship.sprite;
      const around = {
        x: clamp(x, VIEW.width / 2, ARENA.width - VIEW.width / 2),
        y: clamp(y, VIEW.height / 2, ARENA.height - VIEW.height / 2),
      };
      for (const squad of squadsOf(this.wave, around)) {
        this.#enemies.launch(squad);
        yield 0.8;
      }
      while (this.#enemies.all.size > 0) yield 0.4;
    }
  }

  #hitEnemies(): void {
    const { bolts, missiles } = this.#pools;
    for (const enemy of this.#enemies.arrived) {
      const { sprite, species } = enemy;
      const reach = species.radius + 8;
      const bolted = rowsNear(bolts, sprite, reach);
      const struck = rowsNear(missiles, sprite, reach);
      const damage = bolted.length + struck.length * MISSILE_DAMAGE;
      if (damage === 0) continue;
      this.#effects.shatter(bolts, bolted, 'hit');
      this.#effects.shatter(missiles, struck, 'hit');
      const points = this.#enemies.damage(enemy, damage);
      this.score += points;
      if (points >= 100) this.scope.run(this.view, RUMBLE);
    }
  }

  #hitShip(): void {
    if (!this.#ship.vulnerable) return;
    const { sprite } = this.#ship;
    const hazards = [this.#pools.orbs, this.#pools.seekers];
    const rammer = this.#enemies.arrived.find(
      (enemy) => distance(enemy.sprite, sprite) < enemy.species.radius + HIT_RADIUS,
    );
    if (rammer) this.score += this.#enemies.damage(rammer, RAM_DAMAGE);
    else if (!hazards.some((pool) => rowsNear(pool, sprite, HIT_RADIUS).length > 0)) return;

    for (const pool of hazards)
      this.#effects.shatter(pool, rowsNear(pool, sprite, CLEARED_RADIUS), 'cleared');
    this.scope.run(this.view, JOLT);
    this.#ship.loseLife();
    this.#events.hit();
  }
}
