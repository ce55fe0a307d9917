// Runs the browser tests in Debian's Firefox and WebKitGTK, which Playwright cannot drive. The
// provider only opens the test page, so tests there have no clicks, screenshots or CDP.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineBrowserProvider } from '@vitest/browser';
import { findOnPath } from './browser.mjs';

const OFFLINE_PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.enabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // Remote settings have no switch in a release build; this stops every look-up but loopback's.
  'network.dns.disabled': true,
  'termsofuse.bypassNotification': true,
};

/**
 * @param {string | undefined} program
 * @param {string} packages
 */
function required(program, packages) {
  if (program) return program;
  throw new Error(`A program is missing. On Debian: sudo apt-get install ${packages}`);
}

/** @param {string} profile */
function firefoxCommand(profile) {
  const lines = Object.entries(OFFLINE_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const firefox = required(findOnPath('firefox-esr', 'firefox'), 'firefox-esr');
  return [firefox, '--no-remote', '--profile', profile];
}

/** Without this, WebKit composites its whole window for each frame, in software, which takes more than a core. */
const REPAINT_CHANGES_ONLY = 'UseDamagingInformationForCompositing';

/** @param {string} xvfb */
function webkitCommand(xvfb) {
  const miniBrowser = readdirSync('/usr/lib')
    .map((architecture) => join('/usr/lib', architecture, 'webkit2gtk-4.1/MiniBrowser'))
    .find(existsSync);
  const program = required(miniBrowser, 'webkit2gtk-driver');
  // Features come and go with its versions, and it does not start if it is given one that it lacks.
  const { stdout } = spawnSync(xvfb, ['-a', program, '--features=help'], { encoding: 'utf8' });
  return stdout.includes(REPAINT_CHANGES_ONLY)
    ? [program, `--features=+${REPAINT_CHANGES_ONLY}`]
    : [program];
}

/**
 * @param {string} browser 'firefox' or 'webkit'.
 * @param {boolean} isolated
 */
export function openOnly(browser, isolated) {
  if (browser !== 'firefox' && browser !== 'webkit') {
    throw new Error(`TEST_BROWSER must be chromium, firefox or webkit, got "${browser}".`);
  }
  return defineBrowserProvider({
    name: 'open-only',
    providerFactory() {
      /** @type {(() => Promise<void>)[]} */
      const closers = [];
      return {
        name: 'open-only',
        supportsParallelism: false,
        getCommandsContext: () => ({}),
        async openPage(_session, url) {
          const profile = mkdtempSync(join(tmpdir(), `tickwright-${browser}-`));
          // A virtual screen, because headless Firefox has no WebGL and MiniBrowser is never headless.
          const xvfb = required(findOnPath('xvfb-run'), 'xvfb xauth');
          const command = browser === 'firefox' ? firefoxCommand(profile) : webkitCommand(xvfb);
          // WebKitGTK has no SharedArrayBuffer without this, and with it has one on every page.
          const env = { ...process.env, JSC_useSharedArrayBuffer: isolated ? '1' : '0' };
          const child = spawn(xvfb, ['-a', ...command, url], {
            env,
            stdio: 'ignore',
            detached: true,
          });
          const exited = once(child, 'exit');
          const stop = () => {
            const running = child.exitCode === null && child.signalCode === null;
            if (running && child.pid) process.kill(-child.pid);
          };
          process.once('exit', stop);
          closers.push(async () => {
            process.off('exit', stop);
            stop();
            await exited;
            rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
          });
        },
        async close() {
          await Promise.all(closers.splice(0).map((close) => close()));
        },
      };
    },
  });
}
