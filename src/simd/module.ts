import type * as loops from './loops.js';

export type Loops = typeof loops;

/** What `assembly/index.ts` exports. */
export interface SimdModule extends Loops {
  readonly memory: { readonly buffer: ArrayBuffer };
  interpolate(address: number, count: number): void;
}

interface Platform {
  atob(text: string): string;
  WebAssembly: {
    Module: new (bytes: Uint8Array) => object;
    Instance: new (module: object) => { exports: SimdModule };
  };
}

let compiled: SimdModule | null | undefined;

/** This thread's instance of `BINARY`, or null where WebAssembly or its SIMD is missing or forbidden. */
export function openSimd(binary: string): SimdModule | null {
  if (compiled !== undefined) return compiled;
  try {
    const platform = globalThis as unknown as Platform;
    const { Module, Instance } = platform.WebAssembly;
    const bytes = Uint8Array.from(platform.atob(binary), (letter) => letter.charCodeAt(0));
    return (compiled = new Instance(new Module(bytes)).exports);
  } catch {
    return (compiled = null);
  }
}
