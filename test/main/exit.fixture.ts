import { createRuntime, moveBy, type RuntimeOptions } from 'tickwright';

// Neither runtime is disposed.
const options = { transport: process.argv[2] } as RuntimeOptions;
createRuntime(options);
const runtime = createRuntime(options);
const node = { x: 0 };
runtime.run({ x: 0 }, moveBy(1, { x: 1 }), { paused: true });
await runtime.run(node, moveBy(0.05, { x: 7 })).finished;
await runtime.run(node, moveBy(0.05, { x: 7 })).finished;
console.log(runtime.transport, node.x);
