import { Container, type Sprite } from 'pixi.js';
import { blink, by, follow, moveBy, type Scope, sequence } from 'tickwright';
import { addSprite, ARENA, COLORS, drawArena } from './art.js';
import { along, destroy, explode } from './effects.js';
import { bearing, distance, Enemies } from './enemies.js';
import { type Controls, type Point, VIEW } from './messages.js';
import { squadsOf } from './waves.js';

const SHIP_SPEED = 330;
const BULLET_SPEED = 900;
const SHIP_RADIUS = 11;
const WALL = 36;
const SHAKE = sequence(
  by(0.03, { x: 9, y: -6 }),
  by(0.05, { x: -16, y: 10 }),
  by(0.05, { x: 11, y: -2 }),
  by(0.04, { x: -4, y: -2 }),
);

const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

export interface RoundEvents {
  wave(number: number): void;
  hit(): void;
}

/** One game, from the first wave to the last life. All that moves in it runs in `scope`. */
export class Round {
  readonly view = new Container();
  readonly scope: Scope;
  score = 0;
  lives = 3;
  wave = 0;
  readonly #world = this.view.addChild(new Container({ children: [drawArena()] }));
  readonly #ship = addSprite(this.#world, 'ship', COLORS.amber, {
    x: ARENA.width / 2,
    y: ARENA.height / 2,
  });
  readonly #velocity: Point = { x: 0, y: 0 };
  readonly #bullets = new Set<Sprite>();
  readonly #enemies: Enemies;
  readonly #events: RoundEvents;
  #firing = false;
  #shielded = false;

  constructor(scope: Scope, events: RoundEvents) {
    this.scope = scope;
    this.#events = events;
    this.#enemies = new Enemies(scope, this.#world, this.#ship);
    this.#world.position.set(VIEW.width / 2 - this.#ship.x, VIEW.height / 2 - this.#ship.y);
    scope.run(this.#world, follow(this.#ship, { viewport: VIEW, bounds: ARENA }));
    scope.schedule(() => this.#collide());
    scope.schedule(() => this.#fire(), { interval: 0.11 });
    scope.schedule(() => this.#sendWave(), { interval: 1.5, delay: 0.3 });
  }

  /** Moves the ship. It is ordinary code that writes `x` and `y`; the camera's `follow` reads them. */
  steer(controls: Controls, seconds: number): void {
    if (this.lives === 0) return;
    const ship = this.#ship;
    const velocity = this.#velocity;
    const pointer = {
      x: controls.pointer.x - this.#world.x,
      y: controls.pointer.y - this.#world.y,
    };
    const touching = controls.pressed === 'touch';
    let { x, y } = controls.move;
    if (touching && distance(ship, pointer) > 30) ({ x, y } = along(bearing(ship, pointer), 1));

    const thrust = SHIP_SPEED / Math.max(1, Math.hypot(x, y));
    const grip = 1 - Math.exp(-9 * seconds);
    velocity.x += (x * thrust - velocity.x) * grip;
    velocity.y += (y * thrust - velocity.y) * grip;
    ship.x = clamp(ship.x + velocity.x * seconds, WALL, ARENA.width - WALL);
    ship.y = clamp(ship.y + velocity.y * seconds, WALL, ARENA.height - WALL);

    let aim: Point | undefined;
    if (controls.pressed === 'mouse') aim = pointer;
    else if (controls.autoFire || touching) aim = this.#aheadOfNearest();
    this.#firing = aim !== undefined;
    if (aim) ship.rotation = bearing(ship, aim);
    else if (x !== 0 || y !== 0) ship.rotation = Math.atan2(velocity.y, velocity.x);
  }

  destroy(): void {
    this.scope.stop();
    this.view.destroy({ children: true });
  }

  /** Roughly where the nearest enemy will be when a bullet gets there. */
  #aheadOfNearest(): Point | undefined {
    const enemy = this.#enemies.nearest(this.#ship);
    if (!enemy) return undefined;
    const { sprite, species } = enemy;
    const flight = distance(sprite, this.#ship) / BULLET_SPEED;
    const lead = along(sprite.rotation, species.speed * 1.4 * flight);
    return { x: sprite.x + lead.x, y: sprite.y + lead.y };
  }

  #sendWave(): void {
    if (this.#enemies.all.size > 0) return;
    this.#events.wave(++this.wave);
    const around = {
      x: clamp(this.#ship.x, VIEW.width / 2, ARENA.width - VIEW.width / 2),
      y: clamp(this.#ship.y, VIEW.height / 2, ARENA.height - VIEW.height / 2),
    };
    for (const squad of squadsOf(this.wave, around)) this.#enemies.launch(squad);
  }

  #fire(): void {
    if (!this.#firing) return;
    const bullet = addSprite(this.#world, 'bullet', COLORS.blue, this.#ship);
    bullet.rotation = this.#ship.rotation + (Math.random() - 0.5) * 0.14;
    this.#bullets.add(bullet);
    bullet.on('destroyed', () => this.#bullets.delete(bullet));
    this.scope.run(
      bullet,
      sequence(moveBy(0.75, along(bullet.rotation, BULLET_SPEED * 0.75)), destroy),
    );
  }

  #collide(): void {
    const enemies = this.#enemies;
    for (const bullet of this.#bullets) {
      const enemy = enemies.touching(bullet, 8);
      if (!enemy) continue;
      this.score += enemies.damage(enemy, 1);
      bullet.destroy();
    }
    if (this.#shielded || this.lives === 0) return;
    const rammer = enemies.touching(this.#ship, SHIP_RADIUS);
    const shot = [...enemies.shots].find((orb) => distance(orb, this.#ship) < SHIP_RADIUS + 5);
    if (rammer) this.score += enemies.damage(rammer, 3);
    shot?.destroy();
    if (rammer || shot) this.#loseLife();
  }

  #loseLife(): void {
    explode(this.scope, this.#world, this.#ship, COLORS.amber);
    this.scope.run(this.view, SHAKE);
    if (--this.lives === 0) {
      this.#ship.visible = false;
      this.#firing = false;
    } else {
      this.#shielded = true;
      void this.scope.run(this.#ship, blink(2, 12)).finished.then(() => (this.#shielded = false));
    }
    this.#events.hit();
  }
}
