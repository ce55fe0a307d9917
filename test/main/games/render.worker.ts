import { DOMAdapter, Sprite, WebWorkerAdapter } from 'pixi.js';
import { Object3D } from 'three';
import {
  callFunc,
  createRuntime,
  moveBy,
  repeatForever,
  rotateBy,
  sequence,
  spawn,
} from 'tickwright';
import { pixiAdapter } from 'tickwright/pixi';
import { threeAdapter } from 'tickwright/three';
import { answer } from './answer.js';
import { scenes } from './scenes.js';

DOMAdapter.set(WebWorkerAdapter);
// Vitest routes `import()`, which the inline transport uses, through a global that workers lack.
Object.assign(self, { __vitest_browser_runner__: { wrapDynamicImport: (load) => load() } });

void answer({
  ...scenes,
  async animate({ transport }) {
    const errors = [];
    const runtime = createRuntime({
      transport,
      adapters: [pixiAdapter, threeAdapter],
      onError: (error) => errors.push(error.message),
    });
    const [sprite, doomed, object, plain] = [new Sprite(), new Sprite(), new Object3D(), { x: 0 }];
    let callbacks = 0;
    const endless = runtime.run(doomed, repeatForever(moveBy(1, { x: 10 })));
    const move = spawn(moveBy(0.1, { x: 30 }), rotateBy(0.1, 180));
    await runtime.run(
      [sprite, object, plain],
      sequence(
        move,
        callFunc(() => callbacks++),
      ),
    ).finished;
    doomed.destroy();
    const result = {
      hasDocument: 'document' in self || 'window' in self,
      transport: runtime.transport,
      x: [sprite.x, object.position.x, plain.x],
      rotation: [sprite.rotation, object.rotation.z, plain.rotation],
      callbacks,
      destroyed: await endless.finished,
      errors,
    };
    runtime.dispose();
    return result;
  },
});
