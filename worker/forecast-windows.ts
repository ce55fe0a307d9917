import { clampOutput } from '../src/channels.js';
import type { Engine } from '../src/engine/engine.js';
import { forecast } from '../src/engine/forecast.js';
import type { PlanTarget } from '../src/protocol/messages.js';
import { plannedChannels, type Recording } from './forecast-samples.js';

/** One plan target's samples, from the tick before its first change up to its last change. */
export class Window {
  /** The tick of the first sample. */
  first = 0;
  private readonly channels: { channel: number; cell: number; tolerance: number | undefined }[];
  /** By channel. */
  private samples: number[][] = [];
  private readonly jumps = [0];

  constructor(
    private readonly engine: Engine,
    target: PlanTarget,
  ) {
    const { cells } = engine.runner.stages[0];
    this.channels = plannedChannels(target).map(([channel, tolerance]) => ({
      channel,
      cell: cells.find(target.slot, channel),
      tolerance,
    }));
  }

  get cells(): number[] {
    return this.channels.map(({ cell }) => cell);
  }

  /** The index of the last sample. */
  get last(): number {
    return this.jumps.length - 1;
  }

  get recording(): Recording {
    const channels = this.channels.map((each, at) => {
      const samples = Float64Array.from(this.samples[at]);
      return { ...each, present: samples[0], samples };
    });
    return { channels, jumps: Uint8Array.from(this.jumps) };
  }

  /** Takes the cells' values as those of a tick. The ticks since the last sample have changed nothing. */
  sample(tick: number): void {
    const { values, changes } = this.engine.runner.stages[0].cells;
    const { channels, samples, jumps } = this;
    if (tick && tick === this.first + this.last) return;
    const now = channels.map(({ channel, cell }) => clampOutput(channel, values[cell]));
    if (!tick) return void (this.samples = now.map((value) => [value]));
    const hasChanged = (at: number): boolean => now[at] !== samples[at][samples[at].length - 1];
    if (!channels.some((_, at) => hasChanged(at))) return;
    if (!this.last) this.first = tick - 1;
    for (; this.first + this.last < tick - 1; jumps.push(0))
      for (const list of samples) list.push(list[list.length - 1]);
    jumps.push(+channels.some(({ cell }, at) => hasChanged(at) && Number.isNaN(changes[cell])));
    samples.forEach((list, at) => list.push(now[at]));
  }
}

/**
 * Runs the nodes `refs` ahead by `count` ticks, each of which moves the clock by `tick`. Most of a timeline's targets
 * stand still for most of the time, so a tick costs only as much as it moves.
 */
export function recordWindows(
  engine: Engine,
  refs: readonly number[],
  targets: readonly PlanTarget[],
  tick: number,
  count: number,
): Window[] {
  const { cells } = engine.runner.stages[0];
  const windows = targets.map((target) => new Window(engine, target));
  const byCell = new Map(windows.flatMap((each) => each.cells.map((cell) => [cell, each])));
  forecast(engine, refs, (step) => {
    if (!step) for (const each of windows) each.sample(0);
    else for (const cell of cells.touchLog ?? []) byCell.get(cell)?.sample(step);
    return step < count ? tick : 0;
  });
  return windows;
}
