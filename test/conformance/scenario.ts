import * as tickwright from 'tickwright';
import type { Action, Runtime } from 'tickwright';

export type Spec = [builder: string, ...args: unknown[]];
type Node = Record<string, number | boolean>;

type Command = { at: number } & (
  | { do: 'run'; node: string; action: Spec; tag?: string }
  | { do: 'pause' | 'resume' | 'stopAll'; node: string }
  | { do: 'stopByTag'; node: string; tag: string }
  | { do: 'set'; node: string; props: Record<string, number> }
  | { do: 'timeScale'; value: number }
  | { do: 'schedule'; label: string; interval: number; delay?: number; repeat?: number }
);

/** What happened on each tick, in the shape of a scenario's expectations. */
export interface Trace {
  expect: Record<string, Record<string, number[]>>;
  calls: [tick: number, label: string][];
  running: Record<string, number[]>;
}

export interface Scenario extends Trace {
  name: string;
  dt: number;
  ticks: number;
  nodes: Record<string, Record<string, number>>;
  script: Command[];
  tolerance?: Record<string, number>;
}

// prettier-ignore
const defaults = {
  x: 0, y: 0, z: 0, rotation: 0, rotationX: 0, rotationY: 0, scaleX: 1, scaleY: 1, scaleZ: 1,
  skewX: 0, skewY: 0, opacity: 1, r: 255, g: 255, b: 255, visible: 1,
};

const builders = tickwright as unknown as Record<string, (...args: unknown[]) => Action>;

export function startValues(scenario: Scenario, node: string): Record<string, number> {
  return { ...defaults, ...scenario.nodes[node] };
}

function withBooleans(values: Record<string, number>): Node {
  return 'visible' in values ? { ...values, visible: values['visible'] !== 0 } : { ...values };
}

export function build(
  spec: Spec,
  nodes: Record<string, Node>,
  call: (label: string) => void,
): Action {
  const [name, ...args] = spec;
  if (name === 'callFunc') return tickwright.callFunc(() => call(args[0] as string));
  const resolved = args.map((arg, index) => {
    if (index === 0 && (name === 'targeted' || name === 'follow')) return nodes[arg as string];
    const isEasing = name === 'ease' && index === 1;
    const isAction = !isEasing && Array.isArray(arg) && typeof arg[0] === 'string';
    return isAction ? build(arg as Spec, nodes, call) : arg;
  });
  return builders[name]!(...resolved);
}

/** Plays a scenario on fresh nodes, and leaves the runtime with nothing running. */
export async function play(runtime: Runtime, scenario: Scenario): Promise<Trace> {
  const nodes: Record<string, Node> = {};
  const trace: Trace = { expect: {}, calls: [], running: {} };
  for (const name of Object.keys(scenario.nodes)) {
    nodes[name] = withBooleans(startValues(scenario, name));
    trace.expect[name] = {};
    trace.running[name] = [];
  }
  let tick = 0;
  const call = (label: string): void => void trace.calls.push([tick, label]);

  function give(command: Command): unknown {
    switch (command.do) {
      case 'run': {
        const options = command.tag === undefined ? {} : { tag: command.tag };
        return runtime.run(nodes[command.node]!, build(command.action, nodes, call), options);
      }
      case 'pause':
      case 'resume':
        return runtime[command.do](nodes[command.node]);
      case 'stopAll':
        return runtime.stop(nodes[command.node]);
      case 'stopByTag':
        return runtime.stop(nodes[command.node], command.tag);
      case 'set':
        return runtime.set(nodes[command.node]!, withBooleans(command.props));
      case 'timeScale':
        return (runtime.timeScale = command.value);
      case 'schedule':
        return runtime.schedule(() => call(command.label), {
          ...(command.interval > 0 && { interval: command.interval }),
          ...(command.delay ? { delay: command.delay } : {}),
          ...(command.repeat !== undefined && { times: command.repeat + 1 }),
        });
    }
  }

  try {
    while (tick < scenario.ticks) {
      for (const command of scenario.script) if (command.at === tick) give(command);
      tick++;
      await runtime.step();
      for (const [name, node] of Object.entries(nodes)) {
        for (const [channel, value] of Object.entries(node)) {
          (trace.expect[name]![channel] ??= []).push(Number(value));
        }
        trace.running[name]!.push(runtime.playbacks(node).length);
      }
    }
  } finally {
    runtime.stop();
    runtime.timeScale = 1;
  }
  return trace;
}
