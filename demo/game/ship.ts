import type { Container, Sprite } from 'pixi.js';
import { blink, perRow, type Scope, spawn } from 'tickwright';
import { chase, drift, task } from 'tickwright/game';
import { addSprite, ARENA, COLORS } from './art.js';
import type { Effects } from './effects.js';
import { along, bearing, clamp, degrees } from './geometry.js';
import type { Point } from './messages.js';
import type { Pools } from './pools.js';

export const LIVES = 5;
export const BOLT_SPEED = 850;

const SPEED = 330;
const WALL = 36;
const FAN = [-5, 0, 5];
const MISSILE_SECONDS = 2;

/** The player's ship: how it flies, fires and takes a hit. */
export class Ship {
  readonly sprite: Sprite;
  lives = LIVES;
  readonly #scope: Scope;
  readonly #pools: Pools;
  readonly #effects: Effects;
  readonly #velocity: Point = { x: 0, y: 0 };
  /** An emitter starts its rows where its target is, so the exhaust has a point behind the ship. */
  readonly #nozzle: Point;
  #firing = false;
  #shielded = false;

  constructor(scope: Scope, layer: Container, pools: Pools, effects: Effects) {
    this.#scope = scope;
    this.#pools = pools;
    this.#effects = effects;
    this.#nozzle = { x: ARENA.width / 2, y: ARENA.height / 2 };
    this.sprite = addSprite(layer, 'ship', COLORS.amber, this.#nozzle);
    scope.run(this.#nozzle, effects.trail('amber', 260));
  }

  get vulnerable(): boolean {
    return this.lives > 0 && !this.#shielded;
  }

  /** This is ordinary code that writes `x` and `y`. The camera, the chasers and the exhaust read them. */
  fly({ x, y }: Point, aim: Point | undefined, seconds: number): void {
    if (this.lives === 0) return;
    const { sprite } = this;
    const velocity = this.#velocity;
    const thrust = SPEED / Math.max(1, Math.hypot(x, y));
    const grip = 1 - Math.exp(-9 * seconds);
    velocity.x += (x * thrust - velocity.x) * grip;
    velocity.y += (y * thrust - velocity.y) * grip;
    sprite.x = clamp(sprite.x + velocity.x * seconds, WALL, ARENA.width - WALL);
    sprite.y = clamp(sprite.y + velocity.y * seconds, WALL, ARENA.height - WALL);

    this.#firing = aim !== undefined;
    if (aim) sprite.rotation = bearing(sprite, aim);
    else if (x !== 0 || y !== 0) sprite.rotation = Math.atan2(velocity.y, velocity.x);
    Object.assign(this.#nozzle, along(sprite.rotation, -20, sprite));
  }

  fireBolts(): void {
    if (!this.#firing) return;
    const heading = this.sprite.rotation;
    const rotation = FAN.map((offset) => degrees(heading) + offset);
    const flight = drift(0.75, { speed: BOLT_SPEED, angle: perRow(rotation) });
    this.#pools.bolts.emit(FAN.length, { ...along(heading, 22, this.sprite), rotation }, flight);
  }

  /** Sends a missile out from each wing, to curve in on the target. */
  fireMissiles(target: Sprite | undefined): void {
    if (!this.#firing || !target) return;
    const { x, y } = this.sprite;
    const rotation = [-80, 80].map((offset) => degrees(this.sprite.rotation) + offset);
    const flight = spawn(
      chase(target, { speed: 480, turnRate: 380, duration: MISSILE_SECONDS }),
      this.#effects.trail('blue', 140, MISSILE_SECONDS),
    );
    this.#pools.missiles.emit(rotation.length, { x, y, rotation }, flight);
  }

  loseLife(): void {
    this.#effects.explode(this.sprite, 'amber', 40);
    if (--this.lives > 0) return void task(this.#scope, () => this.#shield());
    this.sprite.visible = this.#firing = false;
    this.#scope.stop(this.#nozzle);
  }

  *#shield() {
    this.#shielded = true;
    yield this.#scope.run(this.sprite, blink(2.5, 15));
    this.#shielded = false;
  }
}
