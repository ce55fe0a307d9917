// AssemblyScript: the entry of the WebAssembly module. `scripts/compile-simd.mjs` compiles it.

export * from '../src/simd/loops';

/**
 * Takes `count` float32 values at a byte address back by a part of the way to the earlier values that
 * follow them, unless those are NaN, and clamps them. The result is at address 16, and the first three float32 are that part and the two bounds.
 */
export function interpolate(address: i32, count: i32): void {
  const part = v128.load32_splat(0);
  const least = v128.load32_splat(4);
  const most = v128.load32_splat(8);
  const bytes = count << 2;
  for (let at = 0; at < bytes; at += 16) {
    const latest = v128.load(address + at);
    const back = f32x4.mul(f32x4.sub(latest, v128.load(address + bytes + at)), part);
    const value = f32x4.sub(latest, v128.and(back, f32x4.eq(back, back)));
    v128.store(at, f32x4.pmin(f32x4.pmax(value, least), most), 16);
  }
}
