import type { Recipe } from '../../../src/actions/action.js';
import { amountAt } from '../../../src/actions/per-row.js';
import { FROM, SPRING } from '../../../src/protocol/ops.js';
import { canPose, onlyAdds, pose } from '../../../src/sketch/pose.js';
import {
  STYLED,
  infoOf,
  overlap,
  recipeAt,
  timeOf,
  writtenChannels,
  type ActionInfo,
  type ChannelSet,
  type Kernel,
  type PreparedRun,
  type Run,
} from '../../kernel/seams.js';
import { MOST_RUNS } from './route.js';

/** What one run does to one element, as the page can work it out without the engine. */
export interface Sketch {
  readonly run: Run;
  readonly action: Recipe;
  readonly info: ActionInfo;
  readonly row: number;
  readonly delay: number;
  /** These two are by channel id. Over another motion, the head start sets them. */
  readonly start: number[];
  readonly velocities: number[];
  /** Whether the run has had its channels to itself, so that the sketch gives their very values. */
  isExact: boolean;
  /** Whether the run has reduced motion, so that the sketch is right only for a seek. */
  readonly isReduced: boolean;
}

/** A sketch's values, by channel id, at a time of its run. */
export function sketchAt(
  { action, info, row, delay, start, velocities }: Sketch,
  time: number,
): number[] {
  const state = {
    values: start.slice(),
    velocities: info.ops.has(SPRING) ? velocities : undefined,
    row,
  };
  // A `from` shows its first values while it waits.
  if (time >= delay || info.ops.has(FROM))
    pose(action, Math.min(Math.max(time - delay, 0), amountAt(action.duration, row)), state);
  return state.values;
}

/** Keeps a sketch of each run on an element whose action can be posed. */
export class Sketches {
  /** By slot, oldest first. */
  private readonly bySlot = new Map<number, Sketch[]>();

  constructor(private readonly kernel: Kernel) {
    const { objects } = kernel.stores;
    kernel.observe({
      launched: (run, _, prepared) => prepared && objects.styledCount && this.add(run, prepared),
      willSet: (target, channels, values) => this.noteSet(objects.find(target), channels, values),
      released: (store, slot, { run }) =>
        store === objects && this.forget(slot, (sketch) => sketch.run === run),
    });
  }

  on(slot: number): readonly Sketch[] {
    return this.bySlot.get(slot) ?? [];
  }

  /** Another run writes these channels of an element, so no sketch on them tells the whole story. */
  noteOverlap(slot: number, channels: ChannelSet, run: Run): void {
    for (const sketch of this.on(slot))
      if (sketch.run !== run && overlap(sketch.info, channels)) sketch.isExact = false;
  }

  /** By steps carry on from values that are set. A sketch of any other step on those channels is void. */
  private noteSet(
    slot: number | undefined,
    channels: ChannelSet,
    values: ReadonlyMap<number, number>,
  ): void {
    const carriesOn = ({ isExact, info, run }: Sketch): boolean =>
      isExact && onlyAdds(info.ops.list) && !run.controls.awaitsValues && !run.group?.overruns;
    this.forget(slot, (sketch) => overlap(sketch.info, channels) && !carriesOn(sketch));
    for (const sketch of this.on(slot ?? -1)) {
      if (!overlap(sketch.info, channels)) continue;
      const shown = sketchAt(sketch, timeOf(this.kernel, sketch.run));
      for (const [channel, value] of values)
        if (channel in sketch.start) sketch.start[channel] += value - shown[channel];
    }
  }

  private forget(slot: number | undefined, isGone: (sketch: Sketch) => boolean): void {
    const kept = this.on(slot ?? -1).filter((sketch) => !isGone(sketch));
    if (kept.length) this.bySlot.set(slot as number, kept);
    else this.bySlot.delete(slot as number);
  }

  private add(run: Run, prepared: PreparedRun): void {
    const { objects } = this.kernel.stores;
    if (run.outcome || this.kernel.manual) return;
    const isReduced = objects.styled.reducesMotion(run.settings.reducedMotion);
    prepared.targets?.forEach((target, row) => {
      const slot = run.refs[row];
      const action = recipeAt(prepared, row);
      const info = infoOf(action);
      if (objects.kinds[slot] !== STYLED || objects.claimCount(slot) > MOST_RUNS) return;
      if (!canPose(action, info.ops.list)) return;
      const start: number[] = [];
      for (const channel of writtenChannels(info))
        start[channel] = objects.read('run', target, channel);
      const others = objects.claimsOn(slot).filter(({ channels }) => overlap(channels, info));
      const delay = prepared.delays?.[row] ?? 0;
      const sketch = {
        run,
        action,
        info,
        row,
        delay,
        start,
        velocities: [],
        isExact: others.length < 2,
        isReduced,
      };
      this.bySlot.set(slot, [...this.on(slot), sketch]);
    });
  }
}
