import { Container } from 'pixi.js';
import { delay, ease, fadeIn, fadeOut, scaleTo, type Scope, sequence, spawn } from 'tickwright';
import { addSprite, addText, COLORS } from './art.js';
import { VIEW } from './messages.js';
import { LIVES } from './ship.js';

const ANNOUNCE = sequence(
  spawn(fadeIn(0.25), ease(scaleTo(0.5, 1), 'backOut')),
  delay(0.9),
  fadeOut(0.4),
);

/** The score, the lives, the number of rows alive and the name of each wave. */
export class Hud {
  readonly view = new Container();
  readonly #score = addText(this.view, '0', 24, { x: 24, y: 32 });
  readonly #rows = addText(this.view, '', 13, { x: 24, y: 58 });
  readonly #banner = addText(this.view, '', 34, { x: VIEW.width / 2, y: 90 });
  readonly #lives = Array.from({ length: LIVES }, (_, index) =>
    addSprite(this.view, 'ship', COLORS.amber, { x: VIEW.width - 36 - index * 32, y: 34 }),
  );

  constructor() {
    this.#score.anchor.x = this.#rows.anchor.x = 0;
    this.#rows.style.fill = COLORS.muted;
    for (const icon of this.#lives)
      icon.updateTransform({ rotation: -Math.PI / 2, scaleX: 0.65, scaleY: 0.65 });
  }

  show(score: number, lives: number): void {
    this.#score.text = String(score).padStart(5, '0');
    this.#lives.forEach((icon, index) => (icon.alpha = index < lives ? 1 : 0.15));
  }

  showRows(rows: number): void {
    this.#rows.text = `${rows.toLocaleString('en')} ROWS ALIVE`;
  }

  announce(scope: Scope, text: string): void {
    this.#banner.text = text;
    scope.set(this.#banner, { opacity: 0, scaleX: 0.5, scaleY: 0.5 });
    scope.run(this.#banner, ANNOUNCE);
  }
}
