import type * as loops from './loops.js';

export type Loops = typeof loops;

/** A `WebAssembly.Memory`. The types of `src/` know no platform. */
export interface WasmMemory<Buffer = ArrayBuffer> {
  readonly buffer: Buffer;
}

/** The loops, compiled. */
export interface SimdModule extends Loops {
  readonly memory: WasmMemory;
}

/** What `assembly/blend.ts` exports. */
export interface BlendModule {
  readonly memory: WasmMemory<ArrayBufferLike>;
  interpolate(out: number, values: number, count: number, tickLeft: number): void;
  clamp(values: number, count: number, most: number): void;
}

interface Platform {
  atob(text: string): string;
  WebAssembly: {
    Module: new (bytes: Uint8Array) => object;
    Instance: new (module: object, imports: object) => { exports: object };
  };
}

/** By binary. A thread tries each once, since a browser reports every refusal. */
const compiled = /* @__PURE__ */ new Map<string, object | undefined>();

/** The exports of a new instance of one of `binary.ts`, unless WebAssembly or its SIMD is missing or forbidden. */
export function instantiate(binary: string, memory?: WasmMemory<unknown>): object | undefined {
  const platform = globalThis as unknown as Platform;
  try {
    const { Module, Instance } = platform.WebAssembly;
    if (!compiled.has(binary)) {
      compiled.set(binary, undefined);
      const bytes = Uint8Array.from(platform.atob(binary), (letter) => letter.charCodeAt(0));
      compiled.set(binary, new Module(bytes));
    }
    const module = compiled.get(binary);
    return module && new Instance(module, { env: { memory } }).exports;
  } catch {
    return undefined;
  }
}
