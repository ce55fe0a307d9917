import { SCALE_Z } from '../../src/channels.js';
import { WeakList } from '../../src/weak-list.js';
import {
  setValues,
  channelSetOf,
  writes,
  writtenChannels,
  type ChannelSet,
  type Kernel,
  type RunScope,
} from '../kernel/seams.js';
import { saveTexts } from './dom/save.js';

/** Some channels of a target, and what puts them back as they were before a change. */
interface Original {
  readonly channels: ChannelSet;
  readonly restore: () => void;
}

function save(kernel: Kernel, target: object, channels: readonly number[]): () => void {
  const { stores } = kernel;
  const wholeStore = stores.wholeStoreOf('run', target);
  if (wholeStore) return wholeStore.saveAll(channels);
  const store = stores.storeOf('run', target);
  const values = new Map(channels.map((channel) => [channel, store.read('run', target, channel)]));
  const restoreTexts = saveTexts(target, channels);
  return () =>
    stores.objects.styled.inOnePass(() => restoreTexts(() => setValues(kernel, target, values)));
}

/** What a scope's targets showed before the scope first changed them. It keeps none of them alive. */
class Originals {
  /** Oldest first. */
  private readonly byTarget = new WeakMap<object, Original[]>();
  /** A target is in here once for each of its originals. */
  private readonly targets = new WeakList<object>();

  constructor(private readonly kernel: Kernel) {}

  remember(given: object, changing: ChannelSet): void {
    const store = this.kernel.stores.storeOf('run', given);
    // A batch or a row may be given behind a Proxy, which could be collected while the batch lives on.
    const slot = store.whole && store.find(given);
    const target = slot === undefined ? (store.whole ?? given) : store.targetAt(slot);
    const earlier = this.byTarget.get(target) ?? [];
    const channels = writtenChannels(changing).filter(
      (channel) =>
        !earlier.some((original) => writes(original.channels, channel)) &&
        (channel !== SCALE_Z || store.hasScaleZ(target)),
    );
    if (!channels.length) return;
    const restore = save(this.kernel, target, channels);
    this.byTarget.set(target, [...earlier, { channels: channelSetOf(channels), restore }]);
    this.targets.add(target);
  }

  /** It goes from the newest, so that where a whole store and one of its nodes were both changed, the oldest value wins. */
  restore(): void {
    for (const target of this.targets.newestFirst()) {
      const original = this.byTarget.get(target)?.pop();
      if (this.kernel.stores.find(target)) original?.restore();
    }
  }
}

/** Has each nested scope remember what it changes, and put that back when it is reverted. */
export function installRevert(kernel: Kernel): void {
  const byScope = new WeakMap<RunScope, Originals>();

  function originalsOf(scope: RunScope): Originals {
    const known = byScope.get(scope);
    if (known) return known;
    const originals = new Originals(kernel);
    byScope.set(scope, originals);
    scope.addCleanUp((reverted) => {
      byScope.delete(scope);
      // A scope around this one has remembered the same changes, and older values for them.
      if (reverted === scope) originals.restore();
    });
    return originals;
  }

  kernel.observe({
    willChange(scope, target, channels) {
      for (let inner = scope; inner.parent; inner = inner.parent)
        originalsOf(inner).remember(target, channels);
    },
  });
}
