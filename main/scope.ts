import { Action, NONE, leaf, recipeOf } from '../src/actions/action.js';
import { translateAll } from '../src/actions/property.js';
import { FIRST_OTHER, channelId, channelName } from '../src/channels.js';
import {
  checkCount,
  checkFunction,
  checkNumber,
  checkObject,
  checkType,
  refuse,
  refuseLimit,
} from '../src/check.js';
import { LIMITS } from '../src/limits.js';
import { STAGE_SIZE } from '../src/protocol/commands.js';
import { TIMER } from '../src/protocol/ops.js';
import type { BatchSlots } from './batch/batch-slots.js';
import { BatchHandle, Row } from './batch/handles.js';
import type { Core } from './core.js';
import { inOnePass } from './dom/pass.js';
import { optional } from './optional.js';
import { Originals } from './originals.js';
import { quickStart } from './runs/quick-start.js';
import type { Run } from './runs/run.js';
import { startRun } from './runs/start.js';
import { channelsOf, footprintOf, surveyOf, type Footprint } from './runs/survey.js';
import { checkSingle, listOf } from './targets/lists.js';
import type {
  Playback,
  RunOptions,
  ScheduleOptions,
  Scope,
  Target,
  Timer,
  Values,
} from './types.js';

const NO_OPTIONS: RunOptions<never> = {};

/** A scope. Only the members of `Scope` are public. */
export class Group implements Scope {
  private readonly depth: number;
  private scale = 1;
  private isPaused = false;
  private pausedTargets: WeakSet<object> | undefined = undefined;
  private originals: Originals | undefined = undefined;
  private reverts = 0;

  constructor(
    readonly core: Core,
    private readonly parent?: Group,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > LIMITS.nesting) refuseLimit('scope', 'nesting');
  }

  get timeScale(): number {
    return this.scale;
  }

  set timeScale(scale: number) {
    if (checkNumber('scope', 'timeScale', scale, 0) === this.scale) return;
    this.scale = scale;
    if (this.parent) this.retime();
    else this.core.setTimeScale(scale);
  }

  /** The product of the time scales below the runtime's own, which is the engine's clock's. */
  get rate(): number {
    return this.parent ? this.parent.rate * this.scale : 1;
  }

  get frozen(): boolean {
    return this.isPaused || (this.parent ? this.parent.frozen : this.core.suspended);
  }

  /** Whether it or a scope around it ever paused a single target. */
  get pausesTargets(): boolean {
    return !!this.pausedTargets || !!this.parent?.pausesTargets;
  }

  /** Whether a target is paused, itself or, `withBatch`, as a row of a paused batch. */
  holds(target: object, withBatch: boolean): boolean {
    const { pausedTargets } = this;
    if (
      pausedTargets?.has(target) ||
      (withBatch && target instanceof Row && pausedTargets?.has(target.batch))
    )
      return true;
    return !!this.parent?.holds(target, withBatch);
  }

  contains(other: Group | undefined): boolean {
    while (other && other.depth > this.depth) other = other.parent;
    return other === this;
  }

  /** Changes whenever it, or a scope around it, is reverted. What it noted before is then void. */
  private get era(): number {
    return this.reverts + (this.parent?.era ?? 0);
  }

  /** Notes, for `revert`, what a target holds before it is changed. */
  remember(target: object, footprint: Footprint): void {
    if (!this.parent) return;
    const { era } = this;
    if (this.originals?.era !== era) this.originals = new Originals(this.core, era);
    this.originals.remember(target, footprint);
    this.parent.remember(target, footprint);
  }

  retime(): void {
    for (const run of this.core.runs.byId) if (run && this.contains(run.scope)) run.retime();
  }

  run(targets: Target, action: unknown, options: RunOptions<never> = NO_OPTIONS): Playback {
    const quick = options === NO_OPTIONS && quickStart(this, targets, action);
    if (quick) return quick;
    return inOnePass(() => startRun(this, 'run', targets, action, options));
  }

  play(action: Action, options: RunOptions<never> = NO_OPTIONS): Playback {
    const survey = surveyOf(recipeOf('play', action));
    const [channel] = channelsOf(survey);
    if (channel !== undefined) {
      refuse(
        'play',
        'action',
        'one with a target for each step',
        channelName(channel),
        'Wrap that step in targeted(), or use run().',
      );
    }
    const standIn = optional.springs?.standInFor(survey) ?? {};
    return inOnePass(() => startRun(this, 'play', standIn, action, options));
  }

  set(targets: Target, values: Values): void {
    const { core } = this;
    if (targets instanceof BatchHandle) {
      const slots = core.storeOf('set', targets) as BatchSlots;
      const columns = slots.checkColumns('set', values);
      this.remember(targets, footprintOf(columns.keys()));
      return slots.fill(columns);
    }
    const list = listOf(core.objects, 'set', targets);
    const checked = inOnePass(() => list.map((target) => this.checkValues(target, values)));
    checked.forEach((given, index) => {
      this.remember(list[index], footprintOf(given.keys()));
      core.set(list[index], given);
    });
  }

  /** What `set` was given, by channel id. */
  private checkValues(target: Target, values: Values): Map<number, number> {
    const where = 'set';
    const slots = this.core.storeOf(where, target);
    const given = new Map<number, number>();
    for (const [key, value] of Object.entries(checkObject(where, 'values', values))) {
      const channel = channelId(where, key);
      const amount =
        typeof value === 'string'
          ? value
          : checkNumber(where, key, key === 'visible' && value === !!value ? +value : value);
      const parts =
        channel < FIRST_OTHER && typeof amount === 'number'
          ? [[channel, amount]]
          : translateAll(where, [[key, amount]], slots.translatorOf(where, target), 'start');
      for (const [id, part] of parts) given.set(id, part as number);
    }
    const footprint = footprintOf(given.keys());
    // A known channel is about to be overwritten, so what it holds now is no reason to refuse.
    slots.check(where, target, slots.stage || this.parent ? footprint : { ...footprint, mask: 0 });
    return given;
  }

  schedule(callback: (dt: number) => void, options: ScheduleOptions = {}): Timer {
    const where = 'schedule';
    checkFunction(where, 'callback', callback);
    const {
      interval = 0,
      delay = 0,
      times = Infinity,
      target = {},
    } = checkObject(where, 'options', options);
    const params = [
      checkNumber(where, 'interval', interval, 0),
      checkNumber(where, 'delay', delay, 0) || interval,
      times,
    ];
    let left = times === Infinity ? times : checkCount(where, 'times', times);
    // A timer is a run of one step on its target, and so is paused and stopped as any run is.
    const action = new Action(leaf(where, TIMER, Infinity, NONE, params));
    checkSingle(this.core.objects, where, target);
    const batch = target instanceof BatchHandle ? target : undefined;
    // Refuses a batch that is disposed, or another runtime's.
    if (batch) this.core.storeOf(where, batch);
    const run = startRun(this, where, left ? [batch ? {} : target] : [], action, NO_OPTIONS);
    run.more.batch = batch;
    run.retime();
    if (!run.outcome) this.core.runs.timers++;
    run.more.onTimer = (dt) => {
      if (!--left) run.stop();
      callback(dt);
    };
    return { stop: () => run.stop(), pause: () => run.pause(), resume: () => run.resume() };
  }

  /** Visits this scope's runs: all of them, or each that has the target as its own, with its ref. */
  private each(
    where: string,
    target: Target | undefined,
    tag: string | undefined,
    visit: (run: Run, ref?: number) => void,
  ): void {
    const { core } = this;
    checkType(where, 'tag', tag, 'string');
    const matches = (run: Run | undefined): run is Run =>
      !!run && (tag === undefined || run.tag === tag) && this.contains(run.scope);
    if (target === undefined) return core.runs.byId.filter(matches).forEach((run) => visit(run));
    for (const one of listOf(core.objects, where, target)) {
      const batch = one instanceof Row ? one.batch : one;
      const slots = batch instanceof BatchHandle ? batch.slotsIn(core) : core.objects;
      if (!slots) continue;
      for (const run of one instanceof BatchHandle ? core.runs.byId.filter(matches) : []) {
        if (run.extras?.batch === one) visit(run);
        else
          for (const ref of run.refs)
            if (Math.floor(ref / STAGE_SIZE) === slots.stage && !run.extras?.dropped?.has(ref))
              visit(run, ref);
      }
      const slot = slots.find(one);
      for (const { run, program } of slots.claimsOn(slot)) {
        if (program >= 0 && matches(run)) visit(run, slots.refOf(slot as number));
      }
    }
  }

  stop(target?: Target, tag?: string): void {
    this.each('stop', target, tag, (run, ref) => (ref === undefined ? run.stop() : run.drop(ref)));
  }

  pause(target?: Target): void {
    this.setPaused('pause', target, true);
  }

  resume(target?: Target): void {
    this.setPaused('resume', target, false);
  }

  private setPaused(where: string, targets: Target | undefined, paused: boolean): void {
    if (targets === undefined) {
      this.isPaused = paused;
      return this.retime();
    }
    for (const target of listOf(this.core.objects, where, targets)) {
      (this.pausedTargets ??= new WeakSet())[paused ? 'add' : 'delete'](target);
      this.each(where, target, undefined, (run, ref) => {
        if (ref !== undefined) {
          const row = target instanceof BatchHandle ? target.known(ref % STAGE_SIZE) : target;
          // A run on a whole batch is paused as one by the batch's flag, and not row by row.
          run.hold(ref, run.scope.holds(row, !run.extras?.batch));
        }
        run.retime();
      });
    }
  }

  playbacks(target?: Target, tag?: string): Playback[] {
    const found = new Set<Run>();
    this.each('playbacks', target, tag, (run) => run.extras?.onTimer || found.add(run));
    return [...found].sort((a, b) => a.order - b.order);
  }

  scope(): Group {
    return new Group(this.core, this);
  }

  revert(): void {
    const { originals, era } = this;
    this.stop();
    this.reverts++;
    this.originals = undefined;
    if (originals?.era === era) originals.restore();
  }
}
