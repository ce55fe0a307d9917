import { channelName } from '../../../src/channels.js';
import { ALL_TARGETS } from '../../../src/protocol/commands.js';
import { FROM } from '../../../src/protocol/ops.js';
import {
  STYLED,
  eachClaim,
  infoOf,
  recipeAt,
  writtenChannels,
  type ChannelSet,
  type Kernel,
  type PreparedRun,
  type Run,
  type Store,
} from '../../kernel/seams.js';
import { unwritten } from './adapter.js';
import { ChannelProperty } from './channel-property.js';
import { warnIfCovered } from './css-motion.js';
import { notePlainGoal, notePlainGoals } from './goals.js';
import { Mixer } from './mixer.js';
import { afterPass } from './pass.js';
import { hasProperties, knownProperty, locate } from './properties.js';
import type { Property, Restored } from './property.js';
import { dropTransitions, skipTransition } from './transitions.js';

const NO_PROPERTIES: readonly Property[] = [];

/** Keeps account of which runs write each property, and tidies the property up when the last has gone. */
export class PropertyClaims {
  /** The mixers that each run writes. */
  private readonly mixers = new WeakMap<Run, Set<Mixer>>();
  /** The runs whose callbacks have been called in this round, and may have changed what `auto` measures. */
  private readonly called = new Set<Run>();
  /** The properties whose inline text was removed in this round. */
  private readonly restored = new Map<Property, Restored>();
  /** The properties of the claim that is going. Its slot has no target once it has gone. */
  private leaving: Iterable<Property> = NO_PROPERTIES;

  constructor(private readonly kernel: Kernel) {
    kernel.observe({
      launched: (run, _, prepared) => prepared && this.add(run, prepared),
      willSet: (target, _, values) =>
        values.forEach((value, id) => notePlainGoal(target, id, value)),
      releasing: (store, slot, { channels }) =>
        void (this.leaving = this.propertiesOf(store, slot, channels)),
      released: (_store, _slot, { run }) => this.remove(run),
      called: (run) => this.mixers.has(run) && this.called.add(run),
      changesDone: () => this.finishRound(),
    });
  }

  private propertiesOf(store: Store, slot: number, channels: ChannelSet): Iterable<Property> {
    const { objects } = this.kernel.stores;
    const mayHaveAny =
      store === objects && (objects.kinds[slot] === STYLED || channels.others.length);
    if (!mayHaveAny || !hasProperties(store.targetAt(slot))) return NO_PROPERTIES;
    const properties = new Set<Property>();
    for (const channel of writtenChannels(channels)) {
      const property = knownProperty(store.targetAt(slot), locate(channelName(channel))?.[0] ?? '');
      if (property) properties.add(property);
    }
    return properties;
  }

  private add(run: Run, prepared: PreparedRun): void {
    if (prepared.wholeStore && !run.group?.namedRefs.length) return;
    const mixers = new Set<Mixer>();
    const comesBack = run.hasOp(FROM);
    let isSpelled = false;
    eachClaim(this.kernel, run, ALL_TARGETS, (store, slot, { channels }) => {
      for (const property of this.propertiesOf(store, slot, channels)) {
        if (!property.runs.size) warnIfCovered(this.kernel, property);
        // A run that interrupts a `from` has goals of its own.
        if (comesBack) property.origin.isWanted = true;
        else if (property.runs.size) property.origin.isWanted = false;
        property.runs.add(run);
        isSpelled ||= property instanceof ChannelProperty && property.isSpelled;
        if (property instanceof Mixer) mixers.add(property);
      }
    });
    for (const { blends } of mixers)
      for (const blend of blends.values()) if (blend.run === null) blend.run = run;
    if (mixers.size) this.mixers.set(run, mixers);
    for (let row = 0; isSpelled && row < prepared.count; row++) {
      const action = recipeAt(prepared, row);
      const isNew = row < prepared.recipes.length && !!infoOf(action).namedTargets;
      notePlainGoals(action, prepared.targets?.[row], row, isNew);
    }
  }

  private remove(run: Run): void {
    const { leaving } = this;
    if (leaving === NO_PROPERTIES) return;
    this.leaving = NO_PROPERTIES;
    for (const property of leaving) {
      property.runs.delete(run);
      // The call in progress may be about to start a run in this one's place.
      afterPass(() => {
        if (property instanceof Mixer) property.forgetBlends();
        const restored = property.rest(true);
        if (!restored) return;
        this.restored.set(property, restored);
        skipTransition(property);
        this.kernel.connection.queueFlush();
      });
    }
  }

  private finishRound(): void {
    const { called, restored } = this;
    if (called.size) {
      for (const run of called) {
        for (const mixer of run.outcome ? [] : this.mixers.get(run)!)
          if (mixer.remeasure()) unwritten.add(mixer);
      }
      called.clear();
      this.kernel.stores.objects.flush();
    }
    dropTransitions();
    if (!restored.size) return;
    // A class may have changed while the runs hid the style sheets. The value that they ended on must stay.
    const changed = [...restored].filter(
      ([property, { sheetText }]) =>
        !property.runs.size && !property.inline && property.refresh().origin.text !== sheetText,
    );
    restored.clear();
    for (const [property, { text }] of changed) {
      property.writeText(text);
      property.isCurrent = false;
      skipTransition(property);
    }
    dropTransitions();
  }
}
