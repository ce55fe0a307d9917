// The code that has nothing to do until the engine answers. `createRuntime` fetches it beside the worker, as one chunk.

export { RowWriter } from './features/batch/row-writer.js';
export { Compositor } from './features/compositor/compositor.js';
export { Stepper } from './features/manual-clock/stepper.js';
export { installRestartCredit } from './features/restart-credit.js';
export { connect } from './screen/connect.js';
export { Presenter } from './screen/presenter.js';
