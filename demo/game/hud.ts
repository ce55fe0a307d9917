import { Container } from 'pixi.js';
import { delay, ease, fadeIn, fadeOut, scaleTo, type Scope, sequence, spawn } from 'tickwright';
import { addSprite, addText, COLORS } from './art.js';
import { VIEW } from './messages.js';

const ANNOUNCE = sequence(
  spawn(fadeIn(0.25), ease(scaleTo(0.5, 1), 'backOut')),
  delay(0.9),
  fadeOut(0.4),
);

/** The score, the lives and the name of each wave. */
export class Hud {
  readonly view = new Container();
  readonly #score = addText(this.view, '0', 24, { x: 24, y: 32 });
  readonly #banner = addText(this.view, '', 34, { x: VIEW.width / 2, y: 90 });
  readonly #lives = [0, 1, 2].map((index) =>
    addSprite(this.view, 'ship', COLORS.amber, { x: VIEW.width - 36 - index * 32, y: 34 }),
  );

  constructor() {
    this.#score.anchor.x = 0;
    for (const icon of this.#lives)
      icon.updateTransform({ rotation: -Math.PI / 2, scaleX: 0.65, scaleY: 0.65 });
  }

  show(score: number, lives: number): void {
    this.#score.text = String(score).padStart(5, '0');
    this.#lives.forEach((icon, index) => (icon.alpha = index < lives ? 1 : 0.15));
  }

  announce(scope: Scope, text: string): void {
    this.#banner.text = text;
    scope.set(this.#banner, { opacity: 0, scaleX: 0.5, scaleY: 0.5 });
    scope.run(this.#banner, ANNOUNCE);
  }
}
