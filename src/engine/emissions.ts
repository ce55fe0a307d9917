import { X, Z } from '../channels.js';
import { stir } from '../math/random.js';
import { STAGE_SIZE } from '../protocol/commands.js';
import type { Emission } from './cursor.js';
import type { Births, Stage } from './stage.js';

/** The rows that emitters have started in an update. They wait for its end, when their targets have moved. */
export class Emissions {
  private readonly waiting: [ref: number, births: Births][] = [];
  private seeds = 0;

  constructor(private readonly engine: { readonly stages: readonly Stage[] }) {}

  newSeed(): number {
    return stir(2, this.seeds++);
  }

  /** Dates an emission whose move ends at `clock`. One of its run's seconds is `clockPerSecond`. */
  static date(emission: Emission, clock: number, clockPerSecond: number): Births {
    const scale = Number.isFinite(clockPerSecond) ? Math.abs(clockPerSecond) : 0;
    return {
      ...emission,
      firstClock: clock - emission.age * scale,
      clockSpacing: emission.spacing * scale,
      placedAt: clock,
      place: [0, 0, 0],
      pace: [0, 0, 0],
    };
  }

  add(emission: Emission, clock: number, clockPerSecond: number): void {
    this.waiting.push([emission.ref, Emissions.date(emission, clock, clockPerSecond)]);
  }

  /** Gives the rows to their pools, with where their targets are, and how those moved in the last `clockStep`. */
  locate(clockStep: number): void {
    if (!this.waiting.length) return;
    const { stages } = this.engine;
    for (const [ref, births] of this.waiting.splice(0)) {
      const cells = stages[Math.floor(ref / STAGE_SIZE)]?.cells;
      for (let axis = X; cells && axis <= Z; axis++) {
        const cell = cells.find(ref % STAGE_SIZE, axis);
        const hasMoved = clockStep && cells.changedAt[cell] === cells.serial;
        births.place[axis] = cells.values[cell];
        births.pace[axis] = (hasMoved && cells.changes[cell] / clockStep) || 0;
      }
      stages[births.stage]?.rows?.addBirths?.(births);
    }
  }
}
