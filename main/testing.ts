export { record, type RecordOptions, type Trace } from './testing/record.js';
export { installTestClock, type TestClock } from './testing/test-clock.js';
