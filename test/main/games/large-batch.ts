import { ease, moveBy, perRow, to } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, stall, testRuntime, transports, until } from '../../support/runtimes.js';

/** Enough for the reader to use WebAssembly, also on a last chunk that is not full. */
const COUNT = 4096 * 9 + 1031;

/** Tests that hold whether or not the reader has WebAssembly. */
export function describeLargeBatches(): void {
  describe.each(transports)('a large batch on the %s transport', (transport) => {
    test('shows what objects show, with opacity and colour clamped', async () => {
      const runtime = manualRuntime(transport);
      const start = { x: 3, opacity: 0.5, r: 100 };
      const spread = (low: number, high: number) =>
        perRow(Float32Array.from({ length: COUNT }, (_, row) => (row % 3 ? low + row : high)));
      const goals = { x: spread(-9000, 7), opacity: spread(-4, 0), r: spread(-300, 255) };
      const action = ease(to(0.25, goals), 'backOut');
      const batch = runtime.batch(COUNT, start);
      const objects = Array.from({ length: COUNT }, () => ({ ...start }));
      runtime.run(batch, action);
      runtime.run(objects, action);
      for (const ticks of [3, 8, 6]) {
        await runtime.step(ticks);
        for (const [name, column] of Object.entries(batch.values))
          expect(column.findIndex((value, row) => value !== Math.fround(objects[row][name]))).toBe(
            -1,
          );
      }
      expect(batch.values.x[1]).toBe(-8999);
    });

    test('interpolates every row alike between ticks', async () => {
      const runtime = testRuntime({ transport, tickRate: 5, autoApply: false });
      const batch = runtime.batch(COUNT, { x: 0, y: 0 });
      const { x, y } = batch.values;
      runtime.run(batch, moveBy(100, { x: 500, y: -500 }));
      // Ticks fall on whole numbers, so fractions come from the reader.
      const fractions = new Set<number>();
      await until(() => {
        runtime.apply();
        const apart = (value: number, row: number) =>
          !(Math.abs(value - x[COUNT - 1]) < 1e-4 && Math.abs(value + y[row]) < 1e-4);
        expect(x.findIndex(apart)).toBe(-1);
        if (x[0] > 1) fractions.add(Math.round((x[0] % 1) * 8));
        return fractions.size > 5;
      });
    });

    test('leaves a row alone from the moment it is stopped', async () => {
      const runtime = testRuntime({ transport, autoApply: false });
      const batch = runtime.batch(COUNT, { x: 0 });
      const { x } = batch.values;
      runtime.run(batch, moveBy(100, { x: 6000 }));
      await until(() => runtime.apply() && x[0] > 20);
      stall(50);
      const kept = x[300];
      runtime.stop(batch.at(300));
      await until(() => {
        runtime.apply();
        expect(x[300]).toBeCloseTo(kept, 3);
        return x[301] > kept + 20;
      });
    });
  });
}
