import { Container } from 'pixi.js';
import { ease, fadeTo, type Scope, tween } from 'tickwright';
import { Hud } from './hud.js';
import { type Choice, Menu } from './menu.js';
import { type Controls, idleControls, type MenuKey, type Mode, type Point } from './messages.js';
import { Round } from './round.js';

const SLOW_MOTION = 0.4;
const BEHIND_MENU = 0.35;

/**
 * The screens and the ways between them. Time is a tree of scopes:
 *
 *     root ─┬─ play (paused by the menu; slow motion) ── round (slowed by a hit; disposed at its end)
 *           └─ menus
 */
export class Game {
  readonly view = new Container();
  mode: Mode = 'title';
  readonly #play: Scope;
  readonly #menus: Scope;
  readonly #hud = new Hud();
  #round: Round;
  #menu: Menu | undefined;
  #controls = idleControls();

  constructor(root: Scope) {
    this.#play = root.scope();
    this.#menus = root.scope();
    this.view.addChild(this.#hud.view);
    this.#round = this.#newRound();
    // Pixi draws a text afresh for each change, and this number changes in every frame.
    root.schedule(() => this.#hud.showRows(this.rows), { interval: 0.2 });
    this.#open('title', 'PERIMETER', 'FIVE LIVES. NO END OF WAVES.', [this.#restart('START')]);
  }

  get score(): number {
    return this.mode === 'title' ? 0 : this.#round.score;
  }

  get rows(): number {
    return this.#round.rows;
  }

  update(seconds: number): void {
    this.#hud.view.visible = this.mode !== 'title';
    this.#hud.show(this.#round.score, this.#round.lives);
    if (this.mode === 'paused') return;
    const controls = this.mode === 'title' ? autopilot() : this.#controls;
    this.#round.steer(controls, seconds * this.#play.timeScale * this.#round.scope.timeScale);
  }

  hold(controls: Controls): void {
    const { x, y } = this.#controls.pointer;
    if (controls.pointer.x !== x || controls.pointer.y !== y) this.#menu?.point(controls.pointer);
    this.#controls = controls;
  }

  click(at: Point): void {
    if (this.#menu?.point(at)) this.#menu.choose();
  }

  press(key: MenuKey): void {
    if (key === 'choose') this.#menu?.choose();
    else if (key !== 'pause') this.#menu?.move(key === 'up' ? -1 : 1);
    else if (this.mode === 'playing') this.#pause();
    else if (this.mode === 'paused') this.#resume();
  }

  #newRound(): Round {
    const round = new Round(this.#play.scope(), {
      wave: (number) => this.#hud.announce(this.#play, `WAVE ${number}`),
      hit: () => this.#onHit(round),
    });
    this.view.addChildAt(round.view, 0);
    return round;
  }

  #replaceRound(): void {
    const { alpha } = this.#round.view;
    this.#round.destroy();
    this.#round = this.#newRound();
    this.#round.view.alpha = alpha;
  }

  #onHit(round: Round): void {
    // A scope's time scale is a number like any other, so its parent can animate it.
    this.#play.run(round.scope, ease(tween(0.9, 'timeScale', 0.15, 1), 'quadIn'));
    if (round.lives > 0) return;
    if (this.mode === 'title') return this.#replaceRound();
    const result = `${round.score} POINTS, WAVE ${round.wave}`;
    this.#open('over', 'GAME OVER', result, [this.#restart('PLAY AGAIN')]);
  }

  #restart(label: string): Choice {
    const choose = (): void => {
      this.#replaceRound();
      this.#resume();
    };
    return { label, choose };
  }

  #pause(): void {
    this.#play.pause();
    const slow = this.#play.timeScale < 1;
    const changeSpeed = (): void => {
      this.#play.timeScale = slow ? 1 : SLOW_MOTION;
      this.#resume();
    };
    this.#open('paused', 'PAUSED', 'THE GAME’S SCOPE IS HELD. THE MENU’S GOES ON.', [
      { label: 'RESUME', choose: () => this.#resume() },
      { label: slow ? 'FULL SPEED' : 'SLOW MOTION', choose: changeSpeed },
      this.#restart('RESTART'),
    ]);
  }

  #resume(): void {
    this.#menu?.destroy();
    this.#menu = undefined;
    this.mode = 'playing';
    this.#play.resume();
    this.#menus.run(this.#round.view, fadeTo(0.2, 1));
  }

  #open(mode: Mode, title: string, subtitle: string, choices: Choice[]): void {
    this.mode = mode;
    this.#menu = new Menu(this.#menus, title, subtitle, choices);
    this.view.addChild(this.#menu.view);
    this.#menus.run(this.#round.view, fadeTo(0.25, BEHIND_MENU));
  }
}

/** Flies in circles behind the title. */
function autopilot(): Controls {
  const angle = performance.now() / 1400;
  const move = { x: Math.cos(angle) * 0.5, y: Math.sin(angle) * 0.5 };
  return { ...idleControls(), move, autoFire: true };
}
