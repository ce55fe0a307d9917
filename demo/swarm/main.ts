import {
  createRuntime,
  delay,
  ease,
  moveTo,
  perRow,
  repeatForever,
  sequence,
  type Runtime,
  type RuntimeOptions,
} from 'tickwright';
import { find } from '../common/dom.js';
import '../common/nav.js';
import { createPainter, type Dot } from './painter.js';
import { drawPlot, Series } from './plot.js';
import { galaxy, knot, word } from './shapes.js';

const slider = find<HTMLInputElement>('#count');
const choice = find<HTMLSelectElement>('#choice');
const plot = find<HTMLCanvasElement>('#plot');
const paint = createPainter(find<HTMLCanvasElement>('#stage'));
const times = {
  frame: new Series('--blue'),
  draw: new Series('--violet'),
  tick: new Series('--green'),
  apply: new Series('--accent'),
};

let runtime = startRuntime();
let dots: Dot[] = [];

function startRuntime(): Runtime {
  const transport = choice.value as NonNullable<RuntimeOptions['transport']>;
  // The page has a render loop of its own, so it applies each frame's values just before drawing.
  return createRuntime({ transport, autoApply: false });
}

function chosenCount(): number {
  return Number((10 ** slider.valueAsNumber).toPrecision(2));
}

function showCount(): void {
  find('#count-text').textContent = chosenCount().toLocaleString('en');
}

function startSwarm(): void {
  const count = chosenCount();
  const title = word(count, 'Tickwright');
  const visits = [galaxy(count), knot(count), title].map(({ x, y }) =>
    sequence(delay(1.2), ease(moveTo(2, { x: perRow(x), y: perRow(y) }), 'cubicInOut')),
  );
  dots = Array.from({ length: count }, (_, index) => ({ x: title.x[index], y: title.y[index] }));
  runtime.stop();
  runtime.run(dots, repeatForever(sequence(...visits)), {
    stagger: (index) => (0.8 * index) / count + 0.4 * Math.random(),
  });
}

function showFigures(): void {
  const { nodes, droppedTicks, fallbackReason } = runtime.stats();
  find('#transport').textContent = runtime.transport;
  find('#nodes').textContent = nodes.toLocaleString('en');
  find('#dropped').textContent = droppedTicks.toLocaleString('en');
  find('#note').textContent =
    fallbackReason ??
    {
      pending: 'Waiting for the engine.',
      shared: 'Values arrive from the worker through a SharedArrayBuffer.',
      message: 'Values arrive from the worker in transferred buffers.',
      inline: 'No worker: the engine ticks on this thread too.',
    }[runtime.transport];
  for (const [name, series] of Object.entries(times)) {
    find(`#${name}`).textContent = `${series.recentMean().toFixed(2)} ms`;
  }
}

function render(now: number, previous = now): void {
  const started = performance.now();
  runtime.apply(now);
  const applied = performance.now();
  paint(dots);
  times.draw.add(performance.now() - applied);
  times.apply.add(applied - started);
  times.tick.add(runtime.stats().tickMs);
  if (now > previous) times.frame.add(now - previous);
  drawPlot(plot, Object.values(times));
  requestAnimationFrame((next) => render(next, now));
}

slider.addEventListener('input', showCount);
slider.addEventListener('change', startSwarm);
choice.addEventListener('change', () => {
  runtime.dispose();
  runtime = startRuntime();
  startSwarm();
});
find<HTMLOptionElement>('option:nth-child(2)', choice).disabled = !crossOriginIsolated;

showCount();
startSwarm();
setInterval(showFigures, 250);
requestAnimationFrame(render);
