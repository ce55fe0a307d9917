// Draws the README's chart. Usage: node bench/chart.mjs [results.json] [chart.svg]
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readResults, RESULTS_FILE } from './driver/results.mjs';

const CHART_FILE = fileURLToPath(new URL('../docs/benchmark.svg', import.meta.url));
const NODES = 100_000;
const FRAME_BUDGET_MS = 1000 / 60;

// The chart has its own background: an image cannot know the colour of the page it is on.
const COLOURS = { card: '#f6f8fa', edge: '#d0d7de', ink: '#1f2328', faint: '#59636e' };
const OURS = '#1f6feb';
const PEER = '#8c959f';
const BARS = {
  shared: ['Tickwright, shared memory', OURS],
  message: ['Tickwright, messages', OURS],
  inline: ['Tickwright, no worker', OURS],
  bare: ['Bare write loop (the floor)', '#c4cbd3'],
  gsap: ['GSAP', PEER],
  anime: ['anime.js', PEER],
  motion: ['Motion', PEER],
  tweenjs: ['tween.js', PEER],
};

const WIDTH = 720;
const MARGIN = 20;
const LEFT = 236;
const LONGEST = 400;
const TOP = 84;
const ROW = 28;

const escapeText = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const milliseconds = (ms) => `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;

function text(x, y, words, attributes = '') {
  return `<text x="${x.toFixed(1)}" y="${y}"${attributes && ' '}${attributes}>${escapeText(words)}</text>`;
}

function bar({ name, frameMs }, top, pixelsPerMs) {
  const [label, colour] = BARS[name];
  const length = Math.min(frameMs * pixelsPerMs, LONGEST);
  const weight = name === 'shared' ? ' font-weight="700"' : '';
  const cut = `<path d="M${LEFT + LONGEST - 28} ${top + 20}l8 -22m0 22l8 -22" stroke="${COLOURS.card}" stroke-width="3"/>`;
  return [
    text(LEFT - 10, top + 14, label, `text-anchor="end"${weight}`),
    `<rect x="${LEFT}" y="${top}" width="${length.toFixed(1)}" height="18" rx="2" fill="${colour}"/>`,
    ...(frameMs * pixelsPerMs > LONGEST ? [cut] : []),
    text(
      LEFT + length + 8,
      top + 14,
      milliseconds(frameMs),
      `stroke="${COLOURS.card}" stroke-width="6" paint-order="stroke"${weight}`,
    ),
  ];
}

function draw(rows, { hardware, versions }) {
  // One very slow contender would flatten the rest, so its bar is cut, and marked as cut.
  const [secondSlowest, slowest] = rows.slice(-2).map((row) => row.frameMs);
  const fullScaleMs = Math.max(Math.min(slowest, secondSlowest * 1.5), FRAME_BUDGET_MS);
  const pixelsPerMs = LONGEST / (fullScaleMs * 1.001);
  const budgetX = LEFT + FRAME_BUDGET_MS * pixelsPerMs;
  const bottom = TOP + rows.length * ROW;
  const height = bottom + 36;
  const title = `Main-thread time a frame, ${NODES.toLocaleString('en')} moving objects`;
  const summary = rows
    .map((row) => `${BARS[row.name][0]}: ${milliseconds(row.frameMs)}`)
    .join('; ');
  const machine = `Chromium ${versions.chromium.split('.')[0]}, ${hardware.cores} cores, ${hardware.cpu}`;
  const faint = `font-size="12" fill="${COLOURS.faint}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${COLOURS.ink}">`,
    `<title>${title}</title><desc>${escapeText(summary)}</desc>`,
    `<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" fill="${COLOURS.card}" stroke="${COLOURS.edge}"/>`,
    text(MARGIN, 30, title, 'font-size="16" font-weight="700"'),
    text(
      MARGIN,
      50,
      'Each with its own eased x, y and rotation. Median frame; shorter is better.',
      faint,
    ),
    `<path d="M${budgetX.toFixed(1)} ${TOP - 6}V${bottom}" stroke="${COLOURS.faint}" stroke-dasharray="3 3"/>`,
    text(budgetX, TOP - 11, 'a whole frame at 60 Hz', `text-anchor="middle" ${faint}`),
    ...rows.flatMap((row, i) => bar(row, TOP + i * ROW, pixelsPerMs)),
    text(MARGIN, height - 14, machine, faint),
    '</svg>\n',
  ].join('\n');
}

const [resultsFile = RESULTS_FILE, chartFile = CHART_FILE] = process.argv.slice(2);
const { objects } = readResults(resultsFile);
const rows = (objects?.rows ?? []).filter((row) => row.size === NODES);
const missing = Object.keys(BARS).filter((name) => !rows.some((row) => row.name === name));
if (missing.length > 0) {
  console.error(
    `${resultsFile} lacks ${missing.join(', ')} at ${NODES} objects. Run: node bench/run.mjs objects`,
  );
  process.exit(1);
}
writeFileSync(
  chartFile,
  draw(
    rows.toSorted((a, b) => a.frameMs - b.frameMs),
    objects,
  ),
);
console.log(`Drew ${chartFile}`);
