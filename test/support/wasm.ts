import { onTestFinished, vi } from 'vitest';

/** Lists the WebAssembly instances that this thread makes until the current test ends. */
export function watchWasmInstances(): WebAssembly.Instance[] {
  const made: WebAssembly.Instance[] = [];
  class Instance extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      made.push(this);
    }
  }
  vi.stubGlobal('WebAssembly', {
    Module: WebAssembly.Module,
    Memory: WebAssembly.Memory,
    Instance,
  });
  onTestFinished(() => void vi.unstubAllGlobals());
  return made;
}
