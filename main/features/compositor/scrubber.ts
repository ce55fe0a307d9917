import { VISIBLE } from '../../../src/channels.js';
import { valuesAt } from '../../../src/fit/key.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import type { BakedRun } from '../../../src/protocol/messages.js';
import { CUSTOM, STREAMED } from '../../../src/protocol/ops.js';
import {
  STYLED,
  eachClaim,
  isAlone,
  channelSetOf,
  showValues,
  timeOf,
  writesAny,
  writtenChannels,
  type ChannelSet,
  type Kernel,
  type Run,
} from '../../kernel/seams.js';
import { sketchAt, type Sketch, type Sketches } from './sketches.js';

/** A message has the engine bake at most this many runs that nothing suggests will be sought. */
const MOST_UNASKED = 16;
/** Those runs have at most this many targets between them, since a bake's cost grows with its targets and delays the start. */
const MOST_UNASKED_TARGETS = 200;

/** Whether the playback itself is held, as it is for scrubbing. A scope's pause suggests no seek, and may hold thousands of runs. */
const isHeld = ({ settings }: Run): boolean => settings.paused || !settings.speed;

interface Bake {
  /** The command message that asked for it. */
  readonly seq: number;
  /** By slot, once the engine has answered. */
  curves?: Map<number, BakedRun['curves'][number][]>;
}

/**
 * Shows a seek on elements before `seek` returns. The values come from the run's sketch, or where it has
 * none, from the whole run as the engine has baked it. The engine's patch then makes them exact.
 */
export class Scrubber {
  private readonly bakes = new WeakMap<Run, Bake>();
  private unasked = 0;
  private unaskedTargets = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly sketches: Sketches,
  ) {
    const { objects } = kernel.stores;
    kernel.observe({
      started: (run) => objects.styledCount && this.start(run),
      retimed: (run) => run && isHeld(run) && objects.styledCount && this.requestBake(run),
      willSet: (target, channels) => this.discardBakes(objects.find(target), channels),
      sought: (run) => objects.styledCount && this.show(run),
      received: ({ baked }) => baked?.forEach((each) => this.receive(each)),
      changesDone: () => (this.unasked = this.unaskedTargets = 0),
    });
    for (const run of objects.styledCount ? kernel.runs.byId : []) {
      if (run) this.start(run);
      if (run?.controls.phase === 'seeking') this.show(run);
    }
  }

  private start(run: Run): void {
    const { kernel } = this;
    let targets = this.unaskedTargets;
    eachClaim(kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
      if (writesAny(channels)) targets++;
      if (store === kernel.stores.objects && store.claimCount(slot) > 1)
        this.discardBakes(slot, channels);
    });
    if (run.paused || run.settings.keep) this.requestBake(run);
    else if (
      this.unasked < MOST_UNASKED &&
      targets <= MOST_UNASKED_TARGETS &&
      this.requestBake(run)
    ) {
      this.unasked++;
      this.unaskedTargets = targets;
    }
  }

  /** A bake holds the values that its run would give by itself, so it is void once something else has written. */
  private discardBakes(slot: number | undefined, written: ChannelSet): void {
    if (slot === undefined) return;
    // A run is baked only while it is alone on its channels, so it is the oldest on each.
    for (const channel of writtenChannels(written))
      this.kernel.stores.objects.someClaim(slot, channelSetOf([channel]), ({ run }) => {
        this.bakes.delete(run);
        return true;
      });
  }

  private sketchOf(run: Run, slot: number): Sketch | undefined {
    return this.sketches.on(slot).find((sketch) => sketch.run === run && sketch.isExact);
  }

  /** Asks for a bake of a run that needs one and can have one, and says whether it did. */
  private requestBake(run: Run): boolean {
    const { kernel } = this;
    const { objects } = kernel.stores;
    if (run.outcome || this.bakes.has(run) || !run.duration || run.duration === Infinity)
      return false;
    let isNeeded = false;
    let isPossible = !run.group?.overruns;
    eachClaim(kernel, run, ALL_TARGETS, (store, slot, claim) => {
      isPossible &&= store === objects && isAlone(store, slot, claim);
      isNeeded ||=
        objects.kinds[slot] === STYLED && writesAny(claim.channels) && !this.sketchOf(run, slot);
    });
    if (!isNeeded || !isPossible || [CUSTOM, ...STREAMED].some((op) => run.hasOp(op))) return false;
    kernel.connection.commands.bake(run.id);
    this.bakes.set(run, { seq: kernel.connection.seq });
    return true;
  }

  private receive({ seq, run: id, curves }: BakedRun): void {
    const run = this.kernel.runs.byId[id];
    const bake = run && this.bakes.get(run);
    if (bake?.seq !== seq) return;
    const bySlot = (bake.curves = new Map());
    for (const curve of curves) bySlot.set(curve[0], [...(bySlot.get(curve[0]) ?? []), curve]);
  }

  private show(run: Run): void {
    const { kernel } = this;
    const { objects } = kernel.stores;
    // With reduced motion, only a run that is held shows the true values of the time that is sought.
    const isReduced =
      !run.paused && !!run.rate && objects.styled.reducesMotion(run.settings.reducedMotion);
    if (run.group?.overruns || isReduced) return;
    this.requestBake(run);
    const time = timeOf(kernel, run, -Infinity);
    const baked = this.bakes.get(run)?.curves;
    const writes: [element: object, values: Map<number, number>][] = [];
    let isWhole = true;
    eachClaim(kernel, run, ALL_TARGETS, (store, slot, claim) => {
      const values = new Map<number, number>();
      if (store === objects && objects.kinds[slot] === STYLED && isAlone(store, slot, claim)) {
        const sketch = this.sketchOf(run, slot);
        const posed = sketch && sketchAt(sketch, time);
        for (const channel of posed ? writtenChannels(claim.channels) : [])
          if (channel !== VISIBLE) values.set(channel, posed![channel]);
        for (const [, channels, keys] of posed ? [] : (baked?.get(slot) ?? []))
          valuesAt(keys, time).forEach((value, at) => values.set(channels[at], value));
      }
      if (values.size) writes.push([store.targetAt(slot), values]);
      else isWhole &&= !writesAny(claim.channels);
    });
    objects.gatherWrites(() => {
      for (const [element, values] of writes) showValues(kernel, element, values);
    });
    if (isWhole && writes.length) run.changeControls().timeOnScreen = time;
  }
}
