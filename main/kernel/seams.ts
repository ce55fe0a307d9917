// All that a feature may use of the kernel. The linter keeps features from importing any other kernel file.

// A feature hears of runs as an `Observer`, which it gives to `kernel.observe`. One that only some
// actions need is an `ActionFeature`, which their builder puts on the recipe.
export type { ActionFeature, Kernel, Screen, StartHooks } from './runs/kernel.js';
export type { Observer } from './runs/observers.js';
export {
  indicesOf,
  isDelayed,
  recipeAt,
  startsAtOnce,
  type PreparedRun,
} from './runs/prepared-run.js';
export { eachOlderClaim } from './runs/replace.js';

// A feature that shows a run's values itself gives the run a `Route`, with its own time source.
export { DEFAULT_SETTINGS, type Route, type Run, type RunClaim } from './runs/run.js';
export { resolveReady, timeOf } from './runs/run-time.js';

// A feature that is an entry of its own finds the `Inside` of a scope, or is the `Starter` of a run option. It may
// give a run a `Driver`, which moves the run's time with `driveTo`.
export { INSIDE, type Inside } from './runs/inside.js';
export { driveTo } from './runs/jumps.js';
export { prepare } from './runs/prepare.js';
export type { RunRequest } from './runs/prepared-run.js';
export type { Driver } from './runs/run.js';

// A feature with targets of its own has a `FixedStore` of `StoredTarget`s. One whose targets' values are
// text has a `StyledAdapter`.
export type { StyledAdapter } from './targets/adapter.js';
export { StoredTarget } from './targets/stored-target.js';
export { STYLED } from './targets/object-store.js';
export {
  FixedStore,
  type ChannelValues,
  type FrameWriter,
  type WholeRun,
} from './targets/store.js';
export { numberTranslator } from './targets/number-translator.js';
export type { WriteGate } from './targets/write-gate.js';

// A feature gives a scope what must be undone with it, through `RunScope.addCleanUp`, and what must end with it,
// through `RunScope.onDispose`. `RunScope.isDisposed` says whether that has happened.
export { RunScope } from './runs/run-scope.js';

// Any feature may inspect and control runs with these, and send commands through `kernel.connection`.
export { UNLIMITED_ROWS, infoOf, type ActionInfo } from './runs/action-info.js';
export { eachClaim, isAlone, type Store } from './runs/claims.js';
export { changeSettings, retime, setRoute } from './runs/controls.js';
export { invalidate } from './runs/invalidate.js';
export {
  dropTarget,
  endRun,
  setValues,
  showValues,
  stopLostTargets,
  stopRunsOn,
} from './runs/release.js';
export { retimeScope } from './runs/scope-controls.js';
export { startRun } from './runs/start.js';
export { translateRecipe } from './runs/translate.js';
export {
  EVERY_CHANNEL,
  channelSetOf,
  channelsIn,
  overlap,
  writes,
  writesAny,
  writtenChannels,
  type ChannelSet,
} from './targets/channel-set.js';
export { openPorts } from './connection/ports.js';
