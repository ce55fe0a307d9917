import { checkNumber } from '../../src/check.js';
import * as command from '../../src/protocol/commands.js';
import { ALL_TARGETS, STAGE_SIZE } from '../../src/protocol/commands.js';
import { BLINK } from '../../src/protocol/ops.js';
import type { Core } from '../core.js';
import type { Group } from '../scope.js';
import type { Claim, Slots } from '../targets/slots.js';
import type { Playback } from '../types.js';
import { Extras, type Outcome } from './extras.js';
import { releaseClaims } from './release.js';
import { RunClock } from './run-clock.js';
import { finish, seek } from './seeking.js';
import { NO_FOOTPRINT, type Survey } from './survey.js';

/**
 * A playback. Only the members of `Playback` are public. It is also the claim of its first action,
 * which saves most runs an object.
 */
export class Run implements Playback, Claim {
  id = -1;
  /** The commands that started it. Ids are used again, so events from before are not about it. */
  readonly firstSeq: number;
  /** An ending computed before these commands does not count. */
  controlSeq = 0;
  readonly order: number;
  duration = NaN;
  /** Its first target. */
  ref = 0;
  /** How many of them it still has. */
  alive = 0;
  /** The engine's id of its first action. */
  program = -1;
  footprint = NO_FOOTPRINT;
  /** What it counts as in the runtime's activity. */
  activity = 0;
  /** Whether it writes any channel. */
  moves = false;
  route: Playback['route'] = 'stream';
  outcome: Outcome | undefined = undefined;
  paused = false;
  /** `speed` times its scopes' time scales. */
  rate = 1;
  extras: Extras | undefined = undefined;
  clock: RunClock;
  private ownSpeed = 1;

  constructor(
    readonly core: Core,
    readonly scope: Group,
    readonly tag: string | undefined,
    private ownPause: boolean,
  ) {
    this.firstSeq = core.outbox.seq;
    this.order = core.runs.made++;
    this.rate = scope.rate;
    this.clock = core.latestClock;
  }

  get run(): this {
    return this;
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

  /** Whether frames are kept off its channels on a target, which is ALL_TARGETS for a guest. */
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
    return (this.more.ready ??= new Promise((resolve) => this.core.runs.whenShown(this, resolve)));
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
      this.core.presenter.clockOf(this),
      this.extras?.shifted ? Infinity : this.duration,
    );
  }

  /** `shownTime`, but for a seek or finish whose values have not come yet. */
  get timeOnScreen(): number {
    return this.extras?.awaitedPatch ? this.extras.timeBeforePatch : this.shownTime;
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
    // The compositor holds at once, between two ticks, so the engine is told the time it holds at.
    if (!paused && !this.paused && (rate || !core.compositor.handed.has(this))) {
      // An ending that is on its way stands, unless the run no longer heads for it.
      if (Math.sign(rate) !== Math.sign(this.rate)) this.controlSeq = core.outbox.seq;
      this.rate = rate;
      this.clock = this.clock.withRate(rate / core.tickRate, core.outbox.landing);
      return this.anchor(0, NaN);
    }
    const time = this.shownTime;
    const pausing = paused && !this.paused;
    if (pausing) {
      core.outbox.commands.push(command.REWIND, this.id, ALL_TARGETS, time);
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
    return this.paused
      ? this.clock.started
      : this.clock.hasBegun(this.core.presenter.clockOf(this));
  }

  /** Has time go on from `time` once these commands land. */
  restart(time: number, begun: boolean): void {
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
      command.SET_CLOCK,
      this.id,
      this.rate,
      flags | (this.paused ? command.PAUSED : 0),
      time,
    );
    this.core.runs.noteChange(this);
  }

  /** Opens or closes its channels, and if `moved`, shuts out what was computed before. */
  reopen(moved: boolean, only = ALL_TARGETS): void {
    this.eachClaim((slots, slot, { footprint }) => {
      slots.review(slot);
      if (moved) this.core.disturb(slots, slot, footprint, this);
    }, only);
  }

  eachClaim(visit: (slots: Slots, slot: number, claim: Claim) => void, only = ALL_TARGETS): void {
    const { stages } = this.core;
    for (const refs of only === ALL_TARGETS ? [this.refs, this.extras?.guests ?? []] : [[only]]) {
      for (const ref of refs) {
        const slots = stages[Math.floor(ref / STAGE_SIZE)];
        if (!slots) continue;
        for (const claim of slots.claimsOn(ref % STAGE_SIZE))
          if (claim.run === this) visit(slots, ref % STAGE_SIZE, claim);
      }
    }
  }

  seek(timeOrLabel: number | string): void {
    seek(this, timeOrLabel);
  }

  finish(): void {
    finish(this);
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
      core.outbox.commands.push(command.PAUSE_TARGET, this.id, ref, on ? time : NaN);
      if (since !== undefined) core.events.postpone(this, ref, time - since);
      core.runs.noteChange(this);
      core.compositor.retime(this, ref);
      this.reopen(on, ref);
    }
  }

  /** Stops it on one of its own targets, or with ALL_TARGETS on all. With `handOver`, what is on its way still shows, and a newer run carries on from it. */
  drop(ref: number, handOver = false): void {
    if (this.outcome || ref === ALL_TARGETS) return this.end('stopped', handOver);

    const count = this.core
      .slotsOf(ref)
      .claimsOn(ref % STAGE_SIZE)
      .filter(({ run, program }) => run === this && program >= 0).length;
    if (count === this.alive) return this.end('stopped', handOver);
    if (!count) return;
    this.alive -= count;
    (this.more.dropped ??= new Set()).add(ref);
    this.heldAt?.delete(ref);
    releaseClaims(this, ref, handOver ? 'handedOver' : 'stopped');
    this.core.runs.noteChange(this);
    this.retime();
  }

  end(outcome: Outcome, handOver = false): void {
    if (this.outcome) return;
    const { core } = this;
    if (outcome === 'stopped' && !handOver) core.restarts.noteStop(this);
    const time = outcome === 'stopped' ? this.timeOnScreen : this.rate < 0 ? 0 : this.duration;
    releaseClaims(this, ALL_TARGETS, handOver ? 'handedOver' : outcome);
    this.outcome = outcome;
    this.clock = new RunClock(time, 0, core.outbox.landing, true);
    for (const id of this.programs) core.programs.release(id);
    if (this.extras) this.extras.refs = undefined;
    core.runs.retire(this);
    for (const listener of this.extras?.onEnd.splice(0) ?? []) listener(outcome);
  }
}
