// Finds the Chromium that the tests and the benchmark drive.
import { accessSync, constants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** Keeps the browser off the network: every page it opens is served on loopback. */
export const chromiumArgs = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The first of these programs that is on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/**
 * The path of Chrome or Chromium: CHROME_PATH, else PATH, else a usual place, else Playwright's.
 * @returns {string | undefined}
 */
export function findChromium() {
  const setting = process.env.CHROME_PATH;
  if (setting) {
    if (isProgram(setting)) return setting;
    throw new Error(`CHROME_PATH is "${setting}", which is not a program. Correct or unset it.`);
  }
  const installed = findOnPath(...NAMES) ?? USUAL_PLACES.find(isProgram);
  if (installed) return installed;
  // Loaded late: this module is imported before the dependencies are known to be installed.
  const { chromium } = createRequire(import.meta.url)('playwright');
  return [chromium.executablePath()].find(isProgram);
}
