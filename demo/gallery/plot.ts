import { record } from 'tickwright/testing';
import { find } from '../common/dom.js';
import type { Example } from './examples.js';
import { REST } from './sprite.js';

/** The side of the plot, in its own units and in pixels. */
export const PLOT_SIZE = 100;
const COLOURS = ['--accent', '--blue', '--green', '--violet', '--red', '--text'];

/** Draws a line for each channel that the example changes in its first `seconds`. */
export function drawPlot(card: HTMLElement, example: Example, seconds: number): void {
  const action = example.build({ dot: { x: 0, y: 0 }, say: () => {} });
  const start = { ...REST, ...example.start };
  const { frames } = record(action, start, { seconds, tickRate: 120 });
  const lines = Object.keys(start)
    .map((channel) => {
      const values = frames.map((frame) => Number(frame.values[channel]));
      return { channel, values, low: Math.min(...values), high: Math.max(...values) };
    })
    .filter(({ low, high }) => high - low > 1e-6);

  lines.forEach(({ channel, values, low, high }, index) => {
    const colour = `var(${COLOURS[index % COLOURS.length]})`;
    // Each line is drawn a little shorter than the last, so that lines of one shape all show.
    const height = PLOT_SIZE * (1 - index / 10);
    const points = values.map((value, tick) => {
      const x = (PLOT_SIZE * frames[tick].time) / seconds;
      return `${x.toFixed(1)},${(PLOT_SIZE - (height * (value - low)) / (high - low)).toFixed(1)}`;
    });
    const line = document.createElementNS('http://www.w3.org/2000/svg', 'polyline');
    line.setAttribute('points', points.join(' '));
    line.style.stroke = colour;
    find('svg', card).append(line);

    const key = find('.legend', card).appendChild(document.createElement('span'));
    key.textContent = channel;
    key.style.color = colour;
  });
}
