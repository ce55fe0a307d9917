import type { WasmMemory } from '../simd/module.js';
import type { AnyDefinition } from '../actions/custom.js';
import type { FittedKeyframe } from '../fit/key.js';
import type { ClockReading } from './clock-line.js';
import type { Seat } from './ring-layout.js';
import type { CommandMessage } from './commands.js';

/** As much of a MessagePort as is used. */
export interface Port<Incoming, Outgoing> {
  onmessage: ((event: { data: Incoming }) => void) | null;
  postMessage(message: Outgoing, transfer: ArrayBuffer[]): void;
  close(): void;
  /** Only Node's ports have these two, which say whether listening keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

export interface Settings {
  readonly tickRate: number;
  readonly manual: boolean;
  readonly shared: boolean;
  /** Where an engine that replaces another goes on from. */
  readonly resume?: Resumption | undefined;
}

/** The counts that the page and the readers have reached, which a new engine must not start again. */
export interface Resumption {
  /** The last command message that went to the old engine. */
  readonly seq: number;
  /** A serial above that of every frame so far. */
  readonly serial: number;
  readonly clock: number;
  readonly slips: number;
  readonly ticks: number;
  readonly droppedTicks: number;
}

/** What a worker says beside its reports: that it is in the middle of a long job, or is about to close itself. */
export type Sign = 'working' | 'closing';

/** What comlink carries. */
export interface EngineApi {
  /** The name and meaning of this method never change, so that any two builds can tell that they differ. */
  version(): string;
  start(settings: Settings, port: Port<Receipt, Report | Sign>): void;
  /** Whether ticks are long overdue, though the thread is free. */
  hasStalled(): boolean;
  command(commands: CommandMessage): void;
}

/** A custom action as it is sent. An engine on the page's own thread gets the definition too. */
export interface SentCustom {
  readonly name: string;
  readonly params: unknown;
  readonly definition?: AnyDefinition | undefined;
}

/** A channel beyond the known ones, and how far keyframes may be from it. */
export type PlannedChannel = readonly [channel: number, tolerance: number];

/** Some channels of one element, to be planned as one animation. */
export interface PlanTarget {
  readonly slot: number;
  /** Known channels, unless there are `others`. The mask then means something only to the page. */
  readonly mask: number;
  readonly others: readonly PlannedChannel[] | undefined;
}

/** The motion of one property of one element. Each key holds the values of `others`, or of `mask`, lowest first. */
export interface Motion extends Omit<PlanTarget, 'slot'> {
  /** The engine's clock at the first key. */
  readonly clock: number;
  /** How far the clock moves in one unit of the keys' times. */
  readonly unit: number;
  /** There are fewer than two keys if nothing is going to move. */
  readonly keys: readonly FittedKeyframe[];
  /** What follows the last key: nothing more, the first key again, or a plan yet to be asked for. */
  readonly after: 'rest' | 'loop' | 'more';
  /** The clock up to which the motion is known, if its keys end before that. */
  readonly until?: number;
}

/** A motion as the engine has forecast it. */
export interface KeyframePlan extends Motion {
  /** The command message that asked for the plan. */
  readonly seq: number;
  readonly slot: number;
}

/** One run's values over its whole length. The keys' times are the run's seconds. */
export interface BakedRun {
  /** The command message that asked for it. */
  readonly seq: number;
  readonly run: number;
  /** A node's transform channels share one curve. Each other channel has its own. */
  readonly curves: readonly (readonly [slot: number, channels: number[], keys: FittedKeyframe[]])[];
  /** Whether the run is too large or too intricate for the keys to be within their bounds everywhere. */
  readonly isRough: boolean;
}

export type StageBuffer = readonly [stage: number, buffer: ArrayBuffer];
/** A frame of the rows that a message has started in a pool, and those of them that are over by its clock. */
export type NewRows = readonly [...StageBuffer, ended: readonly number[]];

/** What the engine tells the page: at most one a tick, and one for each command message. */
export interface Report {
  /** The last command message that has been dealt with in full. */
  readonly seq: number;
  /** Stage 0's frames are in here from now on. */
  readonly ring?: SharedArrayBuffer | undefined;
  /** Frames, where there is no shared memory. */
  readonly frames: readonly StageBuffer[];
  /** The values of the nodes that commands have moved, from their date up to the next frame. Oldest first. */
  readonly patches: readonly StageBuffer[];
  /** The same for the rows that commands have started in pools. */
  readonly newRows?: readonly NewRows[];
  /** Keyframes for the compositor. */
  readonly plans?: readonly KeyframePlan[];
  readonly baked?: readonly BakedRun[];
  /** On the real clock, the worker's copy of the page's clock. */
  readonly reading?: ClockReading | undefined;
  /** While the engine rests with streamed runs waiting: the clocks between which no value changes. */
  readonly still?: readonly [from: number, until: number] | undefined;
  readonly events: Float64Array;
  /** One for each FAILED event. */
  readonly errors: readonly Error[];
  /** Errors that belong to no run. */
  readonly problems: readonly Error[];
  /** The answer to a step: the ticks that were run. */
  readonly stepped?: number | undefined;
}

/** What a reader of posted frames sends back. */
export interface Receipt {
  readonly stage: number;
  /** The serial shown in full, or -1 when the reader leaves. */
  readonly ack: number;
  /** The frames that the reader is done with. */
  readonly buffers: ArrayBuffer[];
  /** Whether a reader that has lapsed is reading again. */
  readonly resumes?: boolean;
}

/** What is posted to a reader: a frame, word that it has lapsed and gets no more, or all the values when it resumes. */
export type Mail = ArrayBuffer | 'lapsed' | { readonly whole: ArrayBuffer };

/** A Worker or port of Node's, which has no `addEventListener`. */
export interface Emitter {
  on(type: string, listener: (value: never) => void): unknown;
  postMessage(message: unknown, transfer?: unknown): void;
}

/** As much of a web Worker, or of Node's, as is used. Only Node's has `on`, `ref` and `unref`. */
export interface AnyWorker extends Partial<Emitter> {
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

/** What `batch.share()` gives to a reader on another thread. */
export interface SharedParts {
  readonly version: string;
  readonly count: number;
  /** The ids that the engine knows the channels of `values` by. */
  readonly channels: readonly (readonly [name: string, id: number])[];
  /** `values` may be newer than frames that had not seen this command message. */
  readonly seq: number;
  readonly values: Readonly<Record<string, Float32Array>>;
  readonly tickMs: number;
  readonly framesToLapse: number;
  readonly ring: SharedArrayBuffer | undefined;
  /** The ring as a `WebAssembly.Memory`, if it is one. */
  readonly memory: WasmMemory<SharedArrayBuffer> | undefined;
  readonly seat: Seat | undefined;
  /** Beside a ring: each row's value, a channel after another, for the rows that the newest frames leave out. */
  readonly resting: SharedArrayBuffer | undefined;
  /** Frames come through this where there is no ring. */
  readonly port: object | undefined;
  /** The page sends another `port` through this when the engine has been replaced. */
  readonly pagePort: object | undefined;
}

/** Wraps an emitter as the endpoint that comlink expects. Listeners are never removed. */
export function endpointOf(emitter: Emitter): object {
  return {
    postMessage: (message: unknown, transfer: unknown) => emitter.postMessage(message, transfer),
    addEventListener: (type: string, listener: (event: object) => void) =>
      emitter.on(type, (data) => listener({ data })),
    removeEventListener() {},
  };
}
