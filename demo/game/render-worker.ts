import { autoDetectRenderer, DOMAdapter, WebWorkerAdapter } from 'pixi.js';
import { createRuntime } from 'tickwright';
import { pixiAdapter } from 'tickwright/pixi';
import { logFrames } from './frame-log.js';
import { Game } from './game.js';
import { hasGpu } from './gpu.js';
import { type ToPage, type ToWorker, VIEW } from './messages.js';

const LONGEST_STEP = 0.1;

let game: Game | undefined;

function send(message: ToPage): void {
  postMessage(message);
}

async function start({ canvas, resolution, meter }: ToWorker & { type: 'start' }): Promise<Game> {
  DOMAdapter.set(WebWorkerAdapter);
  const runtime = createRuntime({ adapters: [pixiAdapter], autoApply: false });
  const renderer = await autoDetectRenderer({
    ...VIEW,
    canvas,
    resolution,
    background: 0x070912,
    preference: hasGpu() ? ['webgl', 'canvas'] : ['canvas'],
    // The default extensions (events, accessibility) need a document.
    skipExtensionImports: true,
  });
  await runtime.ready;

  const started = new Game(runtime);
  const logFrame = logFrames(meter);
  let before = performance.now();
  requestAnimationFrame(function draw(now) {
    requestAnimationFrame(draw);
    started.update(Math.min(Math.max(now - before, 0) / 1000, LONGEST_STEP));
    before = now;
    runtime.apply(now);
    renderer.render(started.view);
    logFrame();
  });
  setInterval(() => {
    const { mode, score, rows } = started;
    send({ type: 'status', mode, score, rows });
  }, 150);
  return started;
}

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'controls') game?.hold(data.controls);
  else if (data.type === 'key') game?.press(data.key);
  else if (data.type === 'click') game?.click(data.at);
  else {
    start(data).then(
      (started) => (game = started),
      (error: Error) => send({ type: 'problem', message: error.message }),
    );
  }
});
