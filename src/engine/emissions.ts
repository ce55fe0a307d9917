import { X, Z } from '../channels.js';
import { stir } from '../math/random.js';
import { STAGE_SIZE } from '../protocol/commands.js';
import { EPSILON, type Emission } from './cursor.js';
import type { Births, Stage } from './stage.js';

/** The rows that emitters have started in an update. They wait for its end, when their targets have moved. */
export class Emissions {
  private readonly waiting: [ref: number, births: Births][] = [];
  /** By the ref of their targets, the streams of the last update that had any rows. */
  private lastPlaces = new Map<number, Births>();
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
    const { waiting, lastPlaces } = this;
    if (!waiting.length) return;
    const { stages } = this.engine;
    this.lastPlaces = new Map();
    for (const [ref, births] of waiting.splice(0)) {
      const cells = stages[Math.floor(ref / STAGE_SIZE)]?.cells;
      const last = births.spacing ? lastPlaces.get(ref) : undefined;
      const goesOn = last && Math.abs(births.placedAt - clockStep - last.placedAt) < EPSILON;
      for (let axis = X; cells && axis <= Z; axis++) {
        const cell = cells.find(ref % STAGE_SIZE, axis);
        births.place[axis] = cells.values[cell];
        // The engine hears only where a user has put a target, and takes it to have gone there evenly.
        const byUser = goesOn ? births.place[axis] - last.place[axis] : 0;
        const change = cells.changedAt[cell] === cells.serial ? cells.changes[cell] : byUser;
        births.pace[axis] = (clockStep && change / clockStep) || 0;
      }
      if (births.spacing) this.lastPlaces.set(ref, births);
      stages[births.stage]?.rows?.addBirths?.(births);
    }
  }
}
