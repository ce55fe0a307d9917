// AssemblyScript: the module with which a batch's readers interpolate. `scripts/compile-simd.mjs` compiles it.

/** Takes the four values at an address back by a part of the way to the four at another, unless those are NaN. */
function goBack(latestAt: usize, earlierAt: usize, part: v128): v128 {
  const latest = v128.load(latestAt);
  const back = f32x4.mul(f32x4.sub(latest, v128.load(earlierAt)), part);
  return f32x4.sub(latest, v128.and(back, f32x4.eq(back, back)));
}

/**
 * Takes `count` float32 values back by a part of the way to the earlier values that follow them. It works on 16
 * values at a time, which is twice as fast as on four, and so reads and writes up to 15 more.
 */
export function interpolate(out: usize, values: usize, count: usize, tickLeft: f32): void {
  const part = f32x4.splat(tickLeft);
  const bytes = count << 2;
  for (let at = values; at < values + bytes; at += 64, out += 64) {
    const first = goBack(at, at + bytes, part);
    const second = goBack(at + 16, at + bytes + 16, part);
    const third = goBack(at + 32, at + bytes + 32, part);
    const fourth = goBack(at + 48, at + bytes + 48, part);
    v128.store(out, first);
    v128.store(out, second, 16);
    v128.store(out, third, 32);
    v128.store(out, fourth, 48);
  }
}

/** Brings `count` float32 values within 0 and `most`, in place. */
export function clamp(values: usize, count: usize, most: f32): void {
  for (let at = values; at < values + (count << 2); at += 16)
    v128.store(at, f32x4.pmin(f32x4.pmax(v128.load(at), f32x4.splat(0)), f32x4.splat(most)));
}
