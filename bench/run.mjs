import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { chromiumArgs, findChromium } from '../scripts/browser.mjs';
import { printTable, printTargets } from './driver/report.mjs';
import { describeMachine, RESULTS_FILE, saveSuite } from './driver/results.mjs';
import { mergeRounds } from './driver/rounds.mjs';
import { serveSite } from './driver/site.mjs';
import { withTab } from './driver/tab.mjs';
import { actions, capacity } from './suites/actions.mjs';
import { batch } from './suites/batch.mjs';
import { blocked } from './suites/blocked.mjs';
import { edges } from './suites/edges.mjs';
import { elements } from './suites/elements.mjs';
import { game } from './suites/game.mjs';
import { growth } from './suites/growth.mjs';
import { interaction } from './suites/interaction.mjs';
import { memory } from './suites/memory.mjs';
import { morph } from './suites/morph.mjs';
import { objects } from './suites/objects.mjs';
import { paused } from './suites/paused.mjs';
import { pixi, three } from './suites/renderers.mjs';
import { starts } from './suites/starts.mjs';
import { svg } from './suites/svg.mjs';
import { tree } from './suites/tree.mjs';

const SUITES = {
  objects,
  starts,
  memory,
  paused,
  tree,
  batch,
  actions,
  capacity,
  morph,
  game,
  pixi,
  three,
  blocked,
  interaction,
  elements,
  svg,
  edges,
  growth,
};
const VIEWPORT = { width: 800, height: 600 };
const USAGE = `Usage: node bench/run.mjs [suite...] [--only name,name] [--size n] [--smoke] [--out file]
Suites: ${Object.keys(SUITES).join(', ')}`;

function readOptions() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: text, size: text, out: text, smoke: { type: 'boolean' } },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Error(`There is no suite "${unknown}".`);
  const size = values.size === undefined ? undefined : Number(values.size);
  if (size !== undefined && !(Number.isInteger(size) && size > 1)) {
    throw new Error(`--size must be a whole number above 1, got "${String(values.size)}".`);
  }
  const options = {
    suites: positionals.length > 0 ? positionals : Object.keys(SUITES),
    only: values.only?.split(',') ?? [],
    size,
    smoke: values.smoke ?? false,
  };
  const known = options.suites
    .flatMap((name) => allCases(SUITES[name], options))
    .flatMap(({ name, scene }) => [name, scene]);
  const stranger = options.only.find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new Error(`These suites have no contender or scene "${stranger}".`);
  const whole = !options.smoke && size === undefined && options.only.length === 0;
  return { ...options, out: values.out ?? (whole ? RESULTS_FILE : undefined) };
}

function sizesOf(suite, { size, smoke }) {
  return size ? [size] : smoke ? suite.smokeSizes : suite.sizes;
}

function allCases(suite, options) {
  return suite.cases(sizesOf(suite, options));
}

/** `--only` may name contenders, scenes or both. Of a kind that it does not name, all are kept. */
function chosenCases(suite, options) {
  const cases = allCases(suite, options);
  if (options.only.length === 0) return cases;
  const isNamed = (trial, key) => options.only.includes(trial[key]);
  const keys = ['name', 'scene'].filter((key) => cases.some((trial) => isNamed(trial, key)));
  return cases.filter((trial) => keys.length > 0 && keys.every((key) => isNamed(trial, key)));
}

async function runSuite(suite, cases, options, browser, url) {
  const rounds = new Map(cases.map((trial) => [trial, []]));
  const failures = [];
  // Contenders take turns, so that a slow spell of the machine falls on all of them.
  for (let round = options.smoke ? 1 : (suite.rounds ?? 1); round > 0; round--) {
    for (const [trial, results] of rounds) {
      const measured = Array.from(rounds).flatMap(([each, [first]]) =>
        first ? { ...each, ...first } : [],
      );
      if (suite.skips?.(trial, measured)) {
        rounds.delete(trial);
        continue;
      }
      const measure = (tab) => suite.measure({ ...tab, smoke: options.smoke }, trial);
      try {
        const settings = { viewport: suite.viewport ?? VIEWPORT, isolated: trial.isolated ?? true };
        results.push(await withTab(browser, url, settings, measure));
      } catch (error) {
        rounds.delete(trial);
        failures.push({ ...trial, error: error.message.split('\n')[0] });
        console.log(`FAILED  ${Object.values(trial).join(' ')}: ${error.message}`);
      }
    }
  }
  const measured = Array.from(rounds, ([trial, results]) => ({
    ...trial,
    ...mergeRounds(results),
  }));
  const rows = suite.compare?.(measured) ?? measured;
  const targets = suite.targets(rows, sizesOf(suite, options));
  printTable(suite.tabulate?.(rows) ?? rows, suite.columns);
  if (!options.smoke) printTargets(targets);
  return { rows, targets, failures };
}

async function runAll(options, browser, url) {
  for (const name of options.suites) {
    const suite = SUITES[name];
    const cases = chosenCases(suite, options);
    if (cases.length === 0) continue;
    console.log(`\n${name}: ${suite.title}`);
    const began = performance.now();
    const result = await runSuite(suite, cases, options, browser, url);
    console.log(`(${Math.round((performance.now() - began) / 1000)} s)`);
    if (result.failures.length > 0) process.exitCode = 1;
    const about = { date: new Date().toISOString().slice(0, 10), ...describeMachine(browser) };
    if (options.out) saveSuite(options.out, name, { ...about, ...result });
  }
  if (options.smoke)
    console.log('\nA smoke run shows that the harness works. Its figures mean nothing.');
  console.log(options.out ? `\nSaved in ${options.out}` : '\nNot saved: only whole suites are.');
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}
const executablePath = findChromium();
if (!executablePath)
  throw new Error('No Chrome or Chromium found. Install one, or set CHROME_PATH.');
const site = await serveSite();
try {
  const browser = await chromium.launch({ executablePath, args: chromiumArgs });
  await runAll(options, browser, site.url).finally(() => browser.close());
} finally {
  await site.close();
}
