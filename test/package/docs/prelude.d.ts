// The names that examples in the docs use without declaring them.
import type { Sprite } from 'pixi.js';
import type { Runtime } from 'tickwright';

declare global {
  const runtime: Runtime;
  const card: HTMLElement;
  const element: HTMLElement;
  const section: HTMLElement;
  const sprite: Sprite;
}
