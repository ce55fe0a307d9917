import { findLabel } from '../../src/actions/labels.js';
import { VISIBLE, visibleAtRest } from '../../src/channels.js';
import { checkNumber, refuse } from '../../src/check.js';
import * as command from '../../src/protocol/commands.js';
import { ANY, STAGE_SIZE } from '../../src/protocol/commands.js';
import { BLINK } from '../../src/protocol/ops.js';
import type { Core } from '../core.js';
import type { Group } from '../scope.js';
import type { Claim, Slots } from '../targets/slots.js';
import type { Playback } from '../types.js';
import { RunClock } from './run-clock.js';
import type { Survey } from './survey.js';

type Outcome = 'finished' | 'stopped';

/** What few runs have. It is made when first needed, since a program may hold many thousands of runs. */
export class Extras {
  /** All its own targets, where it has more than one. */
  refs: number[] | undefined;
  /** The engine's ids of its actions after the first. */
  readonly programs: number[] = [];
  keep = false;
  /** A `keep` run that is holding at an end. */
  resting = false;
  finishing = false;
  /** Sought since it was paused, so its channels are open all the same. */
  scrubbed = false;
  /** The commands whose values are on their way ahead of the frames, or 0. */
  awaitedPatch = 0;
  /** Callbacks computed before these commands were sought past. */
  seekSeq = 0;
  /** Callbacks computed before these commands wait until the run's time comes to them again. */
  pauseSeq = 0;
  /** The targets that are paused on their own, with the run's time when they were. */
  heldAt: Map<number, number> | undefined;
  /** Some target was held, and so may end after `duration`. */
  shifted = false;
  dropped: Set<number> | undefined;
  /** The targets that its actions name themselves. */
  readonly guests: number[] = [];
  onUpdate: ((target: never) => void) | undefined;
  updatedAt = NaN;
  onTimer: ((dt: number) => void) | undefined;
  /** The batch that it runs on the whole of. */
  batch: object | undefined;
  ready: Promise<void> | undefined;
  finished: Promise<Outcome> | undefined;
  readonly onEnd: ((outcome: Outcome) => void)[] = [];
  routeReason: string | undefined;
}

/** A playback. Only the members of `Playback` are public. */
export class Run implements Playback {
  id = -1;
  /** The commands that started it. Ids are used again, so events from before are not about it. */
  readonly firstSeq: number;
  /** An ending computed before these commands does not count. */
  controlSeq = 0;
  readonly order: number;
  duration = 0;
  /** Its first target. */
  ref = 0;
  /** How many of them it still has. */
  alive = 0;
  /** The engine's id of its first action. */
  program = -1;
  /** What it counts as in the runtime's activity. */
  activity = 0;
  /** Whether it writes any channel. */
  moves = false;
  route: Playback['route'] = 'stream';
  outcome: Outcome | undefined;
  paused = false;
  /** `speed` times its scopes' time scales. */
  rate = 1;
  extras: Extras | undefined;
  clock: RunClock;
  private ownSpeed = 1;

  constructor(
    readonly core: Core,
    readonly scope: Group,
    readonly tag: string | undefined,
    private ownPause: boolean,
  ) {
    this.firstSeq = core.outbox.seq;
    this.order = core.runsMade++;
    this.rate = scope.rate;
    this.clock = core.latestClock;
  }

  get more(): Extras {
    return (this.extras ??= new Extras());
  }

  /** Its own targets. */
  get refs(): readonly number[] {
    return this.extras?.refs ?? [this.ref];
  }

  private get programs(): number[] {
    return [this.program, ...(this.extras?.programs ?? [])];
  }

  get heldAt(): Map<number, number> | undefined {
    return this.extras?.heldAt;
  }

  /** Whether frames are kept off its channels on a target, which is ANY for a guest. */
  isFrozen(ref: number): boolean {
    return (
      (this.paused && !this.extras?.scrubbed) || !!(this.extras?.refs && this.heldAt?.has(ref))
    );
  }

  get state(): Playback['state'] {
    return this.outcome ?? (this.paused && !this.extras?.finishing ? 'paused' : 'running');
  }

  get routeReason(): string | undefined {
    return this.extras?.routeReason;
  }

  get ready(): Promise<void> {
    return (this.more.ready ??= new Promise((resolve) => this.core.whenShown(this, resolve)));
  }

  get finished(): Promise<Outcome> {
    return (this.more.finished ??= new Promise((resolve) =>
      this.outcome ? resolve(this.outcome) : this.more.onEnd.push(resolve),
    ));
  }

  get time(): number {
    return Math.min(this.shownTime, this.duration);
  }

  /** Past `duration` while a target that was held is making up its time. */
  get shownTime(): number {
    return this.clock.read(
      this.core.clockOf(this),
      this.extras?.shifted ? Infinity : this.duration,
    );
  }

  get speed(): number {
    return this.ownSpeed;
  }

  set speed(speed: number) {
    checkNumber('playback', 'speed', speed);
    if (this.outcome) return;
    this.ownSpeed = speed;
    this.retime();
  }

  pause(): void {
    this.ownPause = true;
    this.retime();
  }

  resume(): void {
    this.ownPause = false;
    this.retime();
  }

  stop(): void {
    this.end('stopped');
  }

  /** Whether anything is pausing it. */
  get wantsPause(): boolean {
    const batch = this.extras?.batch;
    return (
      this.ownPause ||
      this.scope.frozen ||
      this.heldAt?.size === this.alive ||
      (!!batch && this.scope.holds(batch, false))
    );
  }

  /** Tells the engine of any change in whether it is paused, or in its rate. */
  retime(): void {
    if (this.outcome || this.extras?.finishing) return;
    const { core } = this;
    const paused = this.wantsPause;
    const rate = this.ownSpeed * this.scope.rate;
    if (paused === this.paused && rate === this.rate) return;
    if (!paused && !this.paused) {
      // An ending that is on its way stands, unless the run no longer heads for it.
      if (Math.sign(rate) !== Math.sign(this.rate)) this.controlSeq = core.outbox.seq;
      this.rate = rate;
      this.clock = this.clock.withRate(rate / core.tickRate, core.outbox.landing);
      return this.anchor(0, NaN);
    }
    const time = this.shownTime;
    const pausing = !this.paused;
    if (pausing) {
      core.outbox.commands.push(command.REWIND, this.id, ANY, time);
      this.more.pauseSeq = core.outbox.seq;
      this.more.scrubbed = !!this.more.awaitedPatch;
    }
    const begun = this.begun;
    this.paused = paused;
    this.rate = rate;
    this.restart(time, begun);
    this.reopen(pausing);
  }

  get begun(): boolean {
    return this.paused ? this.clock.started : this.clock.hasBegun(this.core.clockOf(this));
  }

  /** Has time go on from `time` once these commands land. */
  private restart(time: number, begun: boolean): void {
    this.setClock(time, begun);
    this.controlSeq = this.core.outbox.seq;
    this.anchor(begun ? 0 : command.FRESH, time);
  }

  setClock(time: number, begun: boolean): void {
    const { core } = this;
    const { landing } = core.outbox;
    const rate = this.paused ? 0 : this.rate / core.tickRate;
    // Runs that start together share one.
    if (time || begun || !core.latestClock.isNew(rate, landing))
      core.latestClock = new RunClock(time, rate, landing, begun);
    this.clock = core.latestClock;
  }

  private anchor(flags: number, time: number): void {
    if (this.extras) this.extras.resting = false;
    this.core.compositor.retime(this);
    this.core.outbox.commands.push(
      command.ANCHOR,
      this.id,
      this.rate,
      flags | (this.paused ? command.PAUSED : 0),
      time,
    );
    this.core.noteChange(this);
  }

  /** Opens or closes its channels, and if `moved`, shuts out what was computed before. */
  private reopen(moved: boolean, only = ANY): void {
    this.eachClaim((slots, slot, { footprint }) => {
      slots.review(slot);
      if (moved) this.core.disturb(slots, slot, footprint, this);
    }, only);
  }

  eachClaim(visit: (slots: Slots, slot: number, claim: Claim) => void, only = ANY): void {
    const { stages } = this.core;
    for (const refs of only === ANY ? [this.refs, this.extras?.guests ?? []] : [[only]]) {
      for (const ref of refs) {
        const slots = stages[Math.floor(ref / STAGE_SIZE)];
        if (!slots) continue;
        for (const claim of slots.claimsOn(ref % STAGE_SIZE))
          if (claim.run === this) visit(slots, ref % STAGE_SIZE, claim);
      }
    }
  }

  seek(timeOrLabel: number | string): void {
    if (typeof timeOrLabel !== 'string' && timeOrLabel !== this.duration)
      checkNumber('seek', 'time', timeOrLabel);
    if (this.outcome) return;
    const [{ labelled }] = this.surveys;
    const asked =
      typeof timeOrLabel === 'string' ? labelled && findLabel(labelled, timeOrLabel) : timeOrLabel;
    if (asked === undefined || asked === Infinity)
      refuse('seek', 'timeOrLabel', 'a time or the name of a label() in the action', timeOrLabel);
    const time = Math.min(Math.max(asked, 0), this.duration);
    const { core, more } = this;
    more.finishing = false;
    more.seekSeq = core.outbox.seq;
    core.events.forget(this);
    core.outbox.commands.push(command.SEEK, this.id, time);
    this.restart(time, time > 0 || this.begun);
    this.awaitPatch();
    this.retime();
  }

  finish(): void {
    if (this.outcome || this.extras?.finishing) return;
    const time = this.rate < 0 ? 0 : this.duration;
    if (time === Infinity)
      throw new RangeError('finish: an endless run has no end to go to. Use stop().');
    const { core, more } = this;
    more.finishing = true;
    more.heldAt = undefined;
    this.controlSeq = core.outbox.seq;
    this.clock = new RunClock(time, 0, core.outbox.landing, true);
    core.outbox.commands.push(command.FINISH, this.id);
    core.noteChange(this);
    this.awaitPatch();
  }

  private awaitPatch(): void {
    this.more.scrubbed = true;
    this.more.awaitedPatch = this.core.outbox.seq;
    this.core.patched.add(this);
    this.reopen(true);
  }

  get surveys(): Survey[] {
    return this.programs.map((id) => this.core.programs.surveys[id] as Survey);
  }

  get blinks(): boolean {
    return this.surveys.some(({ ops }) => ops & (1 << BLINK));
  }

  /** Has the engine take back what it computed beyond the time shown, and compute it again. */
  rewind(ref: number): void {
    if (this.paused || this.extras?.finishing) return;
    const time = this.shownTime;
    if (this.rate < 0 ? time <= 0 : time >= this.duration && !this.extras?.shifted) return;
    this.controlSeq = this.core.outbox.seq;
    this.core.outbox.commands.push(command.REWIND, this.id, ref, time);
  }

  /** Pauses or resumes one of its own targets. The caller then calls `retime`. */
  hold(ref: number, on: boolean): void {
    const { core, more } = this;
    const since = more.heldAt?.get(ref);
    if (on === (since !== undefined) || more.finishing) return;
    const time = this.shownTime;
    if (on) (more.heldAt ??= new Map()).set(ref, time);
    else more.heldAt?.delete(ref);
    // With one target, pausing the run is all there is to it.
    if (more.refs) {
      more.shifted = true;
      more.pauseSeq = this.controlSeq = core.outbox.seq;
      core.outbox.commands.push(command.HOLD, this.id, ref, on ? time : NaN);
      if (since !== undefined) core.events.postpone(this, ref, time - since);
      core.noteChange(this);
      core.compositor.retime(this, ref);
      this.reopen(on, ref);
    }
  }

  /** Stops it on one of its own targets. With `handOver`, what is on its way still shows, and a newer run carries on from it. */
  drop(ref: number, handOver = false): void {
    if (this.outcome) return;
    const leaves = (claim: Claim): boolean => claim.run === this && claim.program >= 0;
    const count = this.core
      .slotsOf(ref)
      .claimsOn(ref % STAGE_SIZE)
      .filter(leaves).length;
    if (count === this.alive) return this.end('stopped', handOver);
    if (!count) return;
    this.alive -= count;
    (this.more.dropped ??= new Set()).add(ref);
    this.heldAt?.delete(ref);
    this.leave(ref, !handOver, command.DROP, leaves);
    this.core.noteChange(this);
    this.retime();
  }

  end(outcome: Outcome, handOver = false): void {
    if (this.outcome) return;
    const { core } = this;
    if (outcome === 'stopped' && !handOver) core.restarts.noteStop(this);
    const time = outcome === 'stopped' ? this.shownTime : this.rate < 0 ? 0 : this.duration;
    this.leave(
      ANY,
      outcome === 'stopped' && !handOver,
      command.RELEASE,
      (claim) => claim.run === this,
      outcome === 'finished',
    );
    this.outcome = outcome;
    this.clock = new RunClock(time, 0, core.outbox.landing, true);
    for (const id of this.programs) core.programs.release(id);
    if (this.extras) this.extras.refs = undefined;
    core.retire(this);
    for (const listener of this.extras?.onEnd.splice(0) ?? []) listener(outcome);
  }

  /** Gives up claims. If `cut`, the targets keep the values shown, and other runs carry on from those. */
  private leave(
    ref: number,
    cut: boolean,
    code: number,
    leaves: (claim: Claim) => boolean,
    finished = false,
  ): void {
    const { core } = this;
    const blinks = cut && this.blinks;
    const restores: (() => void)[] = [];
    let shared = false;
    // The engine's values matter afterwards only to other runs, and to a batch, whose values they are.
    if (cut)
      this.eachClaim(
        (slots, slot) => void (shared ||= slots.stage > 0 || slots.claimsOn(slot).length > 1),
        ref,
      );
    if (shared && !this.paused)
      core.outbox.commands.push(command.REWIND, this.id, ref, this.shownTime);
    core.outbox.commands.push(code, this.id, ref === ANY ? undefined : ref);
    this.eachClaim((slots, slot, claim) => {
      if (!leaves(claim)) return;
      const blinking =
        blinks && claim.footprint.mask & (1 << VISIBLE) ? slots.blinking.get(slot) : undefined;
      const target = blinking && slots.targetAt(slot);
      if (target)
        restores.push(() => core.set(target, new Map([[VISIBLE, visibleAtRest(blinking)]])));
      slots.unclaim(slot, claim);
      core.compositor.leave(slots, slot, claim.footprint.mask, finished);
      if (shared) core.disturb(slots, slot, claim.footprint, this);
    }, ref);
    for (const restore of restores) restore();
  }
}
