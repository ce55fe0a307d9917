import { Container, type Text } from 'pixi.js';
import {
  ease,
  from,
  moveTo,
  repeatForever,
  rotateBy,
  type Scope,
  spawn,
  scaleTo,
} from 'tickwright';
import { addSprite, addText, COLORS } from './art.js';
import { type Point, VIEW } from './messages.js';

export interface Choice {
  label: string;
  choose(): void;
}

const CENTER = VIEW.width / 2;
const FIRST_ROW = 310;
const ROW_HEIGHT = 48;
const ROW_REACH = 170;

/** A menu over the game. It has a scope of its own, so it moves while the game is paused. */
export class Menu {
  readonly view = new Container();
  readonly #scope: Scope;
  readonly #choices: Choice[];
  readonly #rows: Text[];
  readonly #cursor: Container;
  #selected = -1;

  constructor(scope: Scope, title: string, subtitle: string, choices: Choice[]) {
    this.#scope = scope;
    this.#choices = choices;
    const heading = addText(this.view, title, 64, { x: CENTER, y: 165 });
    const note = addText(this.view, subtitle, 15, { x: CENTER, y: 225 });
    // Not `tint`: Pixi's canvas renderer keeps tinted copies of texts that are gone.
    note.style.fill = COLORS.muted;
    this.#rows = choices.map(({ label }, index) =>
      addText(this.view, label, 22, { x: CENTER, y: FIRST_ROW + index * ROW_HEIGHT }),
    );
    this.#cursor = addSprite(this.view, 'kite', COLORS.amber, {
      x: CENTER - ROW_REACH,
      y: FIRST_ROW,
    });
    this.#cursor.scale.set(0.6);

    const enter = spawn(from(0.3, { opacity: 0 }), ease(from(0.45, { x: CENTER + 70 }), 'backOut'));
    scope.run([heading, note, ...this.#rows], enter, { stagger: 0.05 });
    scope.run(this.#cursor, repeatForever(rotateBy(1.6, 360)));
    this.#select(0);
  }

  move(rows: number): void {
    this.#select((this.#selected + rows + this.#rows.length) % this.#rows.length);
  }

  /** Selects the row under a point, and says whether there is one. */
  point(at: Point): boolean {
    const index = Math.round((at.y - FIRST_ROW) / ROW_HEIGHT);
    if (Math.abs(at.x - CENTER) > ROW_REACH || index < 0 || index >= this.#rows.length)
      return false;
    this.#select(index);
    return true;
  }

  choose(): void {
    this.#choices[this.#selected].choose();
  }

  destroy(): void {
    this.#scope.stop();
    this.view.destroy({ children: true });
  }

  #select(index: number): void {
    if (index === this.#selected) return;
    this.#selected = index;
    const row = this.#rows[index];
    const beside = { x: CENTER - row.getLocalBounds().width / 2 - 30, y: row.y };
    this.#scope.run(this.#cursor, ease(moveTo(0.25, beside), 'backOut'));
    for (const each of this.#rows) each.style.fill = each === row ? COLORS.amber : COLORS.muted;
    this.#scope.run(this.#rows, (i) => scaleTo(0.15, i === index ? 1 : 0.85));
  }
}
