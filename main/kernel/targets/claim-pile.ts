import { FIRST_OTHER } from '../../../src/channels.js';
import { writtenChannels, type ChannelSet } from './channel-set.js';
import type { Claim } from './claim.js';

/** A slot with more claims than this keeps them in a pile. A list of fewer is quick to walk and to copy. */
export const MOST_LISTED = 16;

/** The claims that write one channel. */
interface Writers<C> {
  readonly all: Set<C>;
  /** Those that frames may write for. */
  readonly open: Set<C>;
  /** By purpose: the latest occasion for which the claims were taken, and those that have changed since. */
  readonly taken: Map<string, { readonly occasion: string; readonly changed: Set<C> }>;
}

/** The many claims of one slot, indexed so that a call about one of them does not walk the others. */
export class ClaimPile<C extends Claim> {
  size = 0;
  /** The known channels that some open claim writes. */
  openMask = 0;
  private readonly byRun = new Map<object, readonly C[]>();
  private readonly byChannel = new Map<number, Writers<C>>();
  private list: readonly C[] | undefined;

  constructor(claims: readonly C[]) {
    for (const claim of claims) this.add(claim);
  }

  /** Oldest first. */
  get all(): readonly C[] {
    return (this.list ??= [...this.byRun.values()].flat());
  }

  ofRun(run: object): readonly C[] {
    return this.byRun.get(run) ?? [];
  }

  writersOf(channel: number): ReadonlySet<C> | undefined {
    return this.byChannel.get(channel)?.all;
  }

  isOpen(channel: number): boolean {
    return !!this.byChannel.get(channel)?.open.size;
  }

  add(claim: C): void {
    this.byRun.set(claim.run, [...this.ofRun(claim.run), claim]);
    this.size++;
    this.list = undefined;
    for (const channel of writtenChannels(claim.channels)) {
      if (!this.byChannel.has(channel))
        this.byChannel.set(channel, { all: new Set(), open: new Set(), taken: new Map() });
      this.byChannel.get(channel)!.all.add(claim);
    }
    this.noteChange(claim, false);
  }

  remove(claim: C): void {
    const before = this.ofRun(claim.run);
    const left = before.filter((other) => other !== claim);
    if (left.length) this.byRun.set(claim.run, left);
    else this.byRun.delete(claim.run);
    this.size -= before.length - left.length;
    this.list = undefined;
    this.noteChange(claim, false);
    for (const channel of writtenChannels(claim.channels)) {
      const writers = this.byChannel.get(channel);
      writers?.all.delete(claim);
      writers?.taken.forEach(({ changed }) => changed.delete(claim));
      if (!writers?.all.size) this.byChannel.delete(channel);
    }
  }

  /** A claim's run has been controlled. A claim that has been removed is ignored. */
  noteChange(claim: C, isOpen: boolean): void {
    for (const channel of writtenChannels(claim.channels)) {
      const writers = this.byChannel.get(channel);
      if (!writers?.all.has(claim)) continue;
      writers.open[isOpen ? 'add' : 'delete'](claim);
      writers.taken.forEach(({ changed }) => changed.add(claim));
      if (channel < FIRST_OTHER)
        this.openMask = (this.openMask & ~(1 << channel)) | (+!!writers.open.size << channel);
    }
  }

  /** The claims that write any of some channels, except those that were taken for the same occasion and have not changed. */
  take(channels: ChannelSet, purpose: string, occasion: string): C[] {
    const found = new Set<C>();
    for (const channel of writtenChannels(channels)) {
      const writers = this.byChannel.get(channel);
      const last = writers?.taken.get(purpose);
      for (const claim of last?.occasion === occasion ? last.changed : (writers?.all ?? []))
        found.add(claim);
      writers?.taken.set(purpose, { occasion, changed: new Set() });
    }
    return [...found];
  }
}
