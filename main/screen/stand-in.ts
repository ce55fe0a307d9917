import type { Recipe } from '../../src/actions/action.js';
import { amountAt } from '../../src/actions/per-row.js';
import { VISIBLE } from '../../src/channels.js';
import { FROM } from '../../src/protocol/ops.js';
import { canPose, pose } from '../../src/sketch/pose.js';
import { infoOf } from '../kernel/runs/action-info.js';
import { isAlone } from '../kernel/runs/claims.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import { recipeAt, type PreparedRun } from '../kernel/runs/prepared-run.js';
import { showValues } from '../kernel/runs/release.js';
import type { RunClock } from '../kernel/runs/run-clock.js';
import { timeOf } from '../kernel/runs/run-time.js';
import type { Run } from '../kernel/runs/run.js';
import { writtenChannels } from '../kernel/targets/channel-set.js';
import { STYLED } from '../kernel/targets/object-store.js';
import type { StageView } from './stage-view.js';

/** More targets than this wait for the engine, so that starting thousands of runs costs the page no more. */
const MOST_TARGETS = 128;

interface Entry {
  readonly run: Run;
  /** The run's clock at its start. Any control gives the run another. */
  readonly clock: RunClock;
  readonly slot: number;
  readonly action: Recipe;
  readonly row: number;
  readonly delay: number;
  /** By channel id. They are read when first needed, since most runs are answered before any frame. */
  start: number[] | undefined;
  writtenAt: number;
}

/**
 * Writes the first values of streamed runs that the engine has not answered yet. The answer takes about a
 * millisecond, which is too long for a run that starts in the very frame that should show it.
 */
export class StandIn {
  /** The slots that have their values for the clock on screen. A patch would only round them differently. */
  readonly written = new Set<number>();
  private entries: Entry[] = [];
  private writtenAt = 0;
  /** The last command message that started too many targets. */
  private crowdedSeq = 0;

  constructor(private readonly kernel: Kernel) {
    kernel.observe({
      launched: (run, action, prepared) => this.add(run, action, prepared),
      invalidated: (store, slot, _, cause) => {
        if (store !== kernel.stores.objects) return;
        // A `from` is the cause when it shows its first values, and its entry goes on from those.
        const holds = ({ slot: own, run, clock }: Entry): boolean =>
          own !== slot || (run === cause && run.clock === clock);
        if (this.entries.length) this.entries = this.entries.filter(holds);
        if (this.written.size) this.written.delete(slot);
      },
    });
  }

  private add(run: Run, action: Recipe, prepared: PreparedRun | undefined): void {
    const count = prepared?.count ?? 1;
    if (run.firstSeq === this.crowdedSeq || prepared?.takesOver || run.paused) return;
    if (this.entries.length + count > MOST_TARGETS) {
      // Targets that start together move together, so none of a crowd goes ahead of the rest.
      this.crowdedSeq = run.firstSeq;
      this.entries = this.entries.filter((entry) => entry.run.firstSeq < run.firstSeq);
      return;
    }
    const { stores } = this.kernel;
    run.refs.forEach((slot, row) => {
      if (stores.at(slot) !== stores.objects) return;
      this.written.delete(slot);
      const entry: Entry = {
        run,
        clock: run.clock,
        slot,
        action: prepared ? recipeAt(prepared, row) : action,
        row,
        delay: prepared?.delays?.[row] ?? 0,
        start: undefined,
        writtenAt: 0,
      };
      this.entries.push(entry);
      // A `from` is about to hide its start values. Only an element can be read here, where no user's code may run.
      if (stores.objects.kinds[slot] === STYLED && infoOf(entry.action).ops.has(FROM))
        entry.start = this.readStart(slot, writtenChannels(infoOf(entry.action)));
    });
  }

  /**
   * Writes the values for the clock on screen, for the runs that were started after the last message that was answered. One
   * that has been written goes on until the engine's values have reached the screen, or they would take it back.
   */
  show(reportedSeq: number, view: StageView): void {
    const { shown } = this.kernel.clock;
    if (shown !== this.writtenAt) this.written.clear();
    this.writtenAt = shown;
    if (!this.entries.length) return;
    // A frame in shared memory may be shown before the report comes, and then the target no longer holds its start values.
    const answeredSeq = Math.max(reportedSeq, view.frameSeq);
    const { reached } = view;
    this.entries = this.entries.filter(
      ({ run, writtenAt }) =>
        !run.outcome && (run.firstSeq > answeredSeq || (writtenAt > 0 && reached < shown)),
    );
    this.kernel.stores.objects.gatherWrites(() => this.writeDue(answeredSeq, shown));
  }

  private writeDue(answeredSeq: number, shown: number): void {
    for (const entry of this.entries) {
      const { run, clock, slot, delay } = entry;
      if (run.outcome || run.clock !== clock || !run.needsFrames || run.hasDropped(slot)) continue;
      const time = timeOf(this.kernel, run, shown) - delay;
      const isDue = time > entry.writtenAt || run.firstSeq <= answeredSeq;
      if (isDue && this.entries.includes(entry)) this.write(entry, time);
    }
  }

  private readStart(slot: number, channels: readonly number[]): number[] {
    const { objects } = this.kernel.stores;
    const start: number[] = [];
    for (const channel of channels)
      start[channel] = objects.read('run', objects.targetAt(slot), channel);
    return start;
  }

  private write(entry: Entry, time: number): void {
    const { kernel } = this;
    const { objects } = kernel.stores;
    const { run, slot, action, row } = entry;
    const info = infoOf(action);
    const claims = objects.claimsOf(slot, run);
    const isReduced =
      objects.kinds[slot] === STYLED && objects.styled.reducesMotion(run.settings.reducedMotion);
    if (claims.length !== 1 || !isAlone(objects, slot, claims[0]) || isReduced) return;
    if (info.ops.has(FROM) && !entry.start) return;
    if (!canPose(action, info.ops.list) || run.keepsFramesOff(slot)) return;
    const target = objects.targetAt(slot);
    const unwritable = objects.unwritableMask(slot) | (1 << VISIBLE);
    const channels = writtenChannels({ ...info, mask: info.mask & ~unwritable });
    try {
      entry.start ??= this.readStart(slot, channels);
    } catch {
      // The engine has the values that the target gave at first, and its answer needs no others.
      return;
    }
    const state = { values: [...entry.start], velocities: [], row };
    pose(action, Math.min(time, amountAt(action.duration, row)), state);
    const moved = channels.filter(
      (id) => entry.writtenAt || state.values[id] !== entry.start?.[id],
    );
    if (!moved.length || run.outcome || !moved.every((id) => Number.isFinite(state.values[id])))
      return;
    entry.writtenAt = time;
    run.changeControls().hold = { seq: run.firstSeq, clock: kernel.clock.shown };
    this.written.add(slot);
    showValues(kernel, target, new Map(moved.map((id) => [id, state.values[id]])));
  }
}
