import { FIRST_OTHER, VISIBLE } from '../../channels.js';
import { TOGGLE } from '../../protocol/ops.js';
import { PLAYING, PRIMED, SEEKING_BACK, type Cursor } from '../cursor.js';
import { Switch } from '../steps/discrete.js';
import { addedTo } from '../steps/leaf.js';
import { stepsIn, writtenBy, type Step } from '../steps/step.js';
import { CellWatch, isClose } from './cell-watch.js';
import { Player, type Ticks } from './player.js';
import { Snapshots } from './snapshots.js';

/** An action with more cells is not watched, so that its ticks cost only as much as what they move. */
const MOST_WATCHED = 256;

/**
 * Moves the tracks of an action whose steps alone may get a seek wrong, and mends their result by playing the action
 * again. That knows nothing of other runs or of `set`, so it is done only while the track has had its cells to itself.
 */
export class Replay {
  /** The words that it adds to each track. */
  readonly size: number;
  private readonly snapshots: Snapshots;
  private readonly player: Player;
  private readonly watch: CellWatch | undefined;
  /** The channels that its switches write. A seek back leaves what those did, so the steps decide each one's sign or state. */
  private readonly switched: number;
  /** Those of them whose whole value the steps decide: `visible`, and a scale that a flip does not mirror because steps add to it. */
  private readonly leftToSteps: number;
  private readonly toggles: readonly Switch[];

  /** With `dependsOnTicks`, it plays tick by tick, and for a seek forward too. */
  constructor(
    private readonly root: Step,
    private readonly dependsOnTicks: boolean,
  ) {
    const { uses } = (this.snapshots = new Snapshots(root));
    this.player = new Player(root, this.snapshots, dependsOnTicks);
    const isWatched = uses.length <= MOST_WATCHED;
    this.watch = isWatched ? new CellWatch(uses, root.stateEnd + this.player.size) : undefined;
    this.size = this.player.size + (this.watch?.size ?? 0);
    const switches = stepsIn(root, Switch);
    this.switched = writtenBy(switches);
    this.leftToSteps = this.switched && this.switched & ((1 << VISIBLE) | addedTo(root));
    this.toggles = switches.filter(({ params }) => params[0] === TOGGLE);
  }

  /** Moves the track from `cursor.from` to `cursor.to`. */
  advance(cursor: Cursor, ticks: Ticks): void {
    const { from, to } = cursor;
    if (from <= PRIMED && to > from) {
      this.player.noteStart(cursor);
      this.watch?.start(cursor);
    } else this.watch?.beforeMove(cursor);
    const replays = this.isNeeded(cursor) && this.isUndisturbed(cursor, ticks);
    cursor.from = from;
    cursor.to = to;
    cursor.laps = 0;
    cursor.isDraft = replays;
    if (!replays || this.needsSteps(cursor)) this.root.advance(cursor);
    cursor.isDraft = false;
    if (replays) this.mend(cursor, to, ticks);
    this.watch?.afterMove(cursor);
  }

  private isNeeded(cursor: Cursor): boolean {
    if (cursor.reduces || cursor.reducedBefore || cursor.probeSeconds) return false;
    if (cursor.mode === SEEKING_BACK) return cursor.from > PRIMED;
    return this.dependsOnTicks && cursor.jumping && cursor.to > Math.max(cursor.from, 0);
  }

  /** Only the steps can tell which changes are smooth, fire callbacks, and leave switches as they are. */
  private needsSteps({ jumping, mode }: Cursor): boolean {
    return !jumping || mode === PLAYING || this.switched !== 0;
  }

  private isIn(channels: number, use: number): boolean {
    const { channel } = this.snapshots.uses[use];
    return channel < FIRST_OTHER && !!(channels & (1 << channel));
  }

  /** Whether the track alone has brought its cells to `cursor.from`. With no watch, a replay must lead to the same values. */
  private isUndisturbed(cursor: Cursor, ticks: Ticks): boolean {
    if (this.watch) return this.watch.isUndisturbed(cursor);
    if (cursor.from <= PRIMED) return true;
    const { snapshots } = this;
    const restoreTrack = snapshots.take(cursor);
    const values = snapshots.mapCells(cursor, (cell) => cursor.cells.values[cell]);
    const restorers = snapshots.mapCells(cursor, (cell) => cursor.cells.snapshot(cell));
    this.player.playTo(cursor, cursor.from, ticks);
    const replayed = snapshots.mapCells(cursor, (cell) => cursor.cells.values[cell]);
    restoreTrack();
    for (const restore of restorers) restore();
    return values.every(
      (value, use) => this.isIn(this.switched, use) || isClose(value, replayed[use]),
    );
  }

  /** Replaces what the steps have made of a move to `time` with what playing gives. */
  private mend(cursor: Cursor, time: number, ticks: Ticks): void {
    const { snapshots } = this;
    const { heap, base } = cursor;
    const keepsSwitches = !cursor.undoesSwitches;
    const toggles = keepsSwitches ? this.toggles : [];
    const toggled = toggles.map(({ offset, stateEnd }) =>
      heap.slice(base + offset, base + stateEnd),
    );
    const stepped = snapshots.mapCells(cursor, (cell, use) => ({
      value: cursor.cells.values[cell],
      change: cursor.cells.changedAt[cell] === cursor.cells.serial ? cursor.cells.changes[cell] : 0,
      restore: keepsSwitches && this.isIn(this.leftToSteps, use) && cursor.cells.snapshot(cell),
    }));
    this.player.playTo(cursor, time, ticks);
    toggles.forEach(({ offset }, index) => heap.set(toggled[index], base + offset));
    snapshots.mapCells(cursor, (cell, use) => {
      const { cells, slot } = cursor;
      const { value, change, restore } = stepped[use];
      if (restore) return restore();
      if (keepsSwitches && this.isIn(this.switched, use) && cells.values[cell] * value < 0) {
        cells.values[cell] *= -1;
        cells.setFactor(cell, -cells.factorOf(cell));
      }
      if (cells.values[cell] !== value) cells.touch(slot, snapshots.uses[use].channel, cell);
      cells.changes[cell] = isClose(cells.values[cell], value) ? change : NaN;
    });
  }
}
