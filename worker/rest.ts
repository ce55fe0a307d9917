import type { Engine } from '../src/engine/engine.js';
import { QuietSearch } from '../src/engine/quiet.js';
import { EACH_TICK, VALUES } from '../src/protocol/commands.js';

/** A rest ends after this long, so that making it up is quick. */
const LONGEST_SECONDS = 4;
/** Streamed runs must wait at least this long for the page to stop its frames. */
const SHORTEST_STILL_SECONDS = 0.5;
/** A rest ends this many ticks before anything happens, so that the screen finds ordinary frames around that. */
export const SPARE_TICKS = 3;
/** A search that finds no rest is put off for a tick for each so many tracks that it looked at. */
const TRACKS_A_TICK = 64;

/** Decides for how many ticks an engine that has runs may do without ticking. */
export class RestPlanner {
  /** What the page has said that it needs. */
  demand = EACH_TICK;
  private ticksUntilSearch = 0;

  constructor(private readonly engine: Engine) {}

  /** Call it after a tick. */
  ticksToRest(): number {
    const { engine, demand } = this;
    const { runner, timeScale } = engine;
    if (demand === EACH_TICK || engine.hasWorkBesidesTracks || this.ticksUntilSearch-- > 0)
      return 0;
    if (demand === VALUES && runner.stages[0].isPlainlyMoving) return 0;
    const least =
      2 * SPARE_TICKS + (demand === VALUES ? SHORTEST_STILL_SECONDS * runner.tickRate : 0);
    const most = least + LONGEST_SECONDS * runner.tickRate;
    const search = new QuietSearch(runner, demand === VALUES);
    const ticks = search.clockUntilStir(least * timeScale, most * timeScale) / timeScale;
    this.ticksUntilSearch = ticks >= least ? 0 : Math.floor(search.visited / TRACKS_A_TICK);
    return ticks >= least ? Math.floor(ticks) - SPARE_TICKS : 0;
  }
}
