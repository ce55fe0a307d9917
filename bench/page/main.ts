import { installMeter } from './meter.js';

type Probe = Record<string, (...args: unknown[]) => unknown>;

// Libraries keep their own reference to requestAnimationFrame, so they load after the meter.
installMeter();

const probes = import.meta.glob<Probe>('./probes/*.ts');

Object.assign(window, {
  /** The driver's way in: calls an export of a module in probes/. */
  async callProbe(probe: string, name: string, args: unknown[]): Promise<unknown> {
    const module = await probes[`./probes/${probe}.ts`]();
    return module[name](...args);
  },
});
