import type { Container } from 'pixi.js';
import {
  type Action,
  assign,
  callFunc,
  ease,
  fadeOut,
  moveBy,
  scaleTo,
  type Scope,
  sequence,
  spawn,
} from 'tickwright';
import { drift, emit, type Pool, random } from 'tickwright/game';
import { addSprite, addText, COLORS, type Hue } from './art.js';
import type { Point } from './messages.js';
import { frameOf } from './sheets.js';

const destroy = callFunc((target) => (target as Container).destroy());
const SHOCKWAVE = sequence(spawn(ease(scaleTo(0.45, 1.3), 'cubicOut'), fadeOut(0.45)), destroy);
const FLOAT_AWAY = sequence(spawn(moveBy(0.8, { y: -36 }), ease(fadeOut(0.8), 'cubicIn')), destroy);

/** The life of a spark: it flies off in any direction, slows and fades. */
function spark(hue: Hue, seconds: number, topSpeed: number, opacity = 1): Action {
  // One `random` that is used twice is one number, so the flight and the fade end together.
  const life = random(seconds / 2, seconds);
  const flight = drift(life, { speed: random(0, topSpeed), angle: random(0, 360), drag: 2.4 });
  return sequence(
    assign({ frame: frameOf(hue), opacity }),
    spawn(flight, ease(fadeOut(life), 'quadIn')),
  );
}

const CHIP = spark('white', 0.45, 300);
const EMBER = spark('blue', 1.2, 110);

/** What is only for show. Nothing collides with it. */
export class Effects {
  readonly #scope: Scope;
  readonly #layer: Container;
  readonly #sparks: Pool;

  constructor(scope: Scope, layer: Container, sparks: Pool) {
    this.#scope = scope;
    this.#layer = layer;
    this.#sparks = sparks;
  }

  /** An action that leaves sparks behind whatever runs it, be that a sprite or a row. */
  trail(hue: Hue, rate: number, duration = Infinity): Action {
    return emit(this.#sparks, { rate, duration }, spark(hue, 1.1, 55, 0.6));
  }

  explode({ x, y }: Point, hue: Hue, radius: number): void {
    const ring = addSprite(this.#layer, 'ring', COLORS[hue], { x, y });
    ring.scale.set(0.15);
    const cloud = emit(this.#sparks, { burst: radius * 16 }, spark(hue, 2.6, radius * 30, 0.75));
    const core = emit(this.#sparks, { burst: radius * 3 }, spark('white', 0.8, radius * 12));
    this.#scope.run(ring, spawn(cloud, core, SHOCKWAVE));
  }

  /** Frees some rows of a pool, and leaves a few sparks where each was. */
  shatter(pool: Pool, rows: number[], how: 'hit' | 'cleared'): void {
    const { x, y } = pool.values;
    const action = how === 'hit' ? CHIP : EMBER;
    for (const row of rows) this.#sparks.emit(8, { x: x[row], y: y[row] }, action);
    pool.kill(rows);
  }

  showPoints(at: Point, points: number): void {
    this.#scope.run(addText(this.#layer, String(points), 14, at), FLOAT_AWAY);
  }
}
