import type * as Phaser from 'phaser';
import { createRuntime, type Runtime, type Scope } from 'tickwright';
import { phaserAdapter } from './phaser-adapter.js';

/** Call this once. Values are written before the scenes update. */
export function gameRuntime(game: Phaser.Game): Runtime {
  const runtime = createRuntime({ adapters: [phaserAdapter], autoApply: false });
  game.events.on('prestep', (time: number) => runtime.apply(time));
  game.events.once('destroy', () => runtime.dispose());
  return runtime;
}

/** Call this in `create`. The runs pause, sleep and end with the scene. */
export function sceneScope(runtime: Runtime, { events }: Phaser.Scene): Scope {
  const scope = runtime.scope();
  const pause = () => scope.pause();
  const resume = () => scope.resume();
  const listeners = Object.entries({
    pause,
    sleep: pause,
    resume,
    wake: resume,
    shutdown: end,
    destroy: end,
  });
  function end() {
    scope.stop();
    for (const [name, listener] of listeners) events.off(name, listener);
  }
  for (const [name, listener] of listeners) events.on(name, listener);
  return scope;
}
