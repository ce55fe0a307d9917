import { FIRST_OTHER } from '../../channels.js';
import { withRoom } from '../../grow.js';
import type { Cells } from '../cells.js';
import type { FrameWriter } from '../frame-writer.js';
import type { NodeWaker } from '../lane-table.js';
import type { Cohort } from './cohort.js';

/** One stage's cohorts, and each node's seat. */
export class Cohorts {
  /** By id. There is no cohort 0. */
  readonly all: (Cohort | undefined)[] = [undefined];
  // These two are by slot, and are empty until there is a cohort.
  private cohortOf = new Int32Array(0);
  private seatOf = new Int32Array(0);

  constructor(private readonly cells: Cells) {}

  get bytes(): number {
    let bytes = 2 * this.seatOf.byteLength;
    for (let id = 1; id < this.all.length; id++) bytes += this.all[id]?.bytes ?? 0;
    return bytes;
  }

  get live(): boolean {
    for (let id = 1; id < this.all.length; id++) if (this.all[id]?.live) return true;
    return false;
  }

  /** Returns the cohort's id. Its seats are empty until `seat` is called. */
  add(cohort: Cohort): number {
    const free = this.all.indexOf(undefined, 1);
    const id = free < 0 ? this.all.length : free;
    this.all[id] = cohort;
    this.cohortOf = withRoom(this.cohortOf, this.cells.pending.length);
    this.seatOf = withRoom(this.seatOf, this.cells.pending.length);
    return id;
  }

  /** Lets a cohort take over a member from its cells, which must be up to date. */
  seat(id: number, seat: number): void {
    const { cells } = this;
    const cohort = this.all[id] as Cohort;
    const slot = (cohort.slots[seat] = ~cohort.slots[seat]);
    cohort.live++;
    cohort.changedAt[seat] = cells.pending[slot] ? cells.serial : 0;
    this.cohortOf[slot] = id;
    this.seatOf[slot] = seat;
    for (let index = 0; index < cohort.channels.length; index++) {
      const { channel, latest } = cohort.channels[index];
      const cell = cells.find(slot, channel);
      latest[seat] = cells.values[cell];
      // The cohort sends the channel from here on, so the cell, which falls behind, must not.
      if (channel < FIRST_OTHER) cells.pending[slot] &= ~(1 << channel);
      else cells.changedAt[cell] = 0;
    }
  }

  /** Empties a node's seat, if it has one, and marks its channels to be sent from the cells again. */
  leave(slot: number): void {
    const { cells } = this;
    const cohort = slot < this.cohortOf.length ? this.all[this.cohortOf[slot]] : undefined;
    if (!cohort) return;
    this.cohortOf[slot] = 0;
    cohort.slots[this.seatOf[slot]] = ~slot;
    cohort.live--;
    for (let index = 0; index < cohort.channels.length; index++) {
      const { channel } = cohort.channels[index];
      cells.touch(slot, channel, cells.find(slot, channel));
    }
  }

  /** A cohort that is mostly empty is broken up, so that a tick's cost follows what moves. */
  tick(now: Float64Array, writer: FrameWriter, nodes: NodeWaker): void {
    const { all } = this;
    for (let id = 1; id < all.length; id++) {
      const cohort = all[id];
      if (!cohort) continue;
      if (4 * cohort.live >= cohort.slots.length)
        cohort.tick(now, this.cells.serial, writer, nodes);
      else {
        for (const slot of cohort.slots) if (slot >= 0) nodes.wake(slot);
        all[id] = undefined;
      }
    }
  }
}
