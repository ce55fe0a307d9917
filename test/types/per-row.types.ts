import { moveBy, perRow, type RunOptions, type Runtime, type Values } from 'tickwright';

declare const runtime: Runtime;
declare const values: Values;
declare const options: RunOptions;
const nodes = [{ x: 0 }];

runtime.set(nodes, { x: perRow([1]) });
runtime.run(nodes, moveBy(1, { x: 1 }), { stagger: perRow([1]) });
runtime.run(nodes, moveBy(1, { x: 1 }), options);

// A program that reads these types does not have to know of `perRow`.
values.x satisfies number | boolean | string;
options.stagger satisfies number | ((index: number) => number) | undefined;
