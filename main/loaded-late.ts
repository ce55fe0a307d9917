// The code that has nothing to do until the engine answers. `createRuntime` fetches it beside the worker, as one chunk.

export { RowWriter } from './features/batch/row-writer.js';
export { Planner } from './features/compositor/planner.js';
export { Restlessness } from './features/compositor/restlessness.js';
export { Scrubber } from './features/compositor/scrubber.js';
export { Stepper } from './features/manual-clock/stepper.js';
export { connect } from './screen/connect.js';
export { Presenter } from './screen/presenter.js';
