// Replaces the clock, timers, frames, workers and ports with those of a simulated machine, whose two threads
// are each taken off the processor at random. The page's code and the engine are the real ones. Time is
// virtual and the stalls are seeded, so a rare order of events is met in milliseconds, and again on every run.

import { serve } from 'tickwright/worker';
import { afterEach, beforeEach, inject } from 'vitest';

declare module 'vitest' {
  interface ProvidedContext {
    /** Whether the simulated page has animation frames, as a browser has and Node has not. */
    hasFrames: boolean;
    repeats: number | undefined;
  }
}

/** What one reading of the clock takes, so that a loop which waits for the clock ends. */
const READ_MS = 0.004;
const FRAME_MS = 1000 / 60;
const WALL_ORIGIN = 1.8e12;
/** In each test, a thread has one of these as its mean time between two stalls. */
const CALM_MS = [15, 40, 120, 1000];

let time = 1000;
let seed = 1;

function random(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return (seed >>> 8) / 2 ** 24;
}

interface Task {
  readonly due: number;
  readonly run: () => void;
}

class Thread {
  tasks: Task[] = [];
  /** The mean time between two stalls. */
  calmMs = Infinity;
  private stallStart = Infinity;
  private stallEnd = Infinity;

  stall(start: number, ms: number): void {
    this.stallStart = start;
    this.stallEnd = start + ms;
  }

  planStall(after: number): void {
    const calm = -Math.log(1 - random()) * this.calmMs;
    this.stall(after + 0.5 + calm, random() * (random() < 0.15 ? 160 : 45));
  }

  /** The first time from `from` at which the thread has the processor. */
  awakeAt(from: number): number {
    while (this.stallEnd <= time) this.planStall(this.stallEnd);
    return from >= this.stallStart ? Math.max(from, this.stallEnd) : from;
  }

  get nextAt(): number {
    return this.tasks.length ? this.awakeAt(Math.max(this.tasks[0]!.due, time)) : Infinity;
  }

  add(due: number, run: () => void): Task {
    const task = { due, run };
    this.tasks.splice(this.tasks.findLastIndex((other) => other.due <= due) + 1, 0, task);
    return task;
  }

  remove(task: Task): void {
    this.tasks = this.tasks.filter((other) => other !== task);
  }
}

const page = new Thread();
const engine = new Thread();
let current = page;

function onEngine(run: () => void): void {
  current = engine;
  try {
    run();
  } finally {
    current = page;
  }
}

/** Lets the engine work up to a time. It does so in the middle of the page's tasks too. */
function passTimeTo(end: number): void {
  for (let next = engine.nextAt; next <= end && next < Infinity; next = engine.nextAt) {
    time = next;
    if (engine.nextAt === time) onEngine(engine.tasks.shift()!.run);
  }
  if (end < Infinity) time = Math.max(time, end);
}

function now(): number {
  time += READ_MS;
  if (current === page) passTimeTo(page.awakeAt(time));
  return time;
}

class Port {
  onmessage: ((event: object) => void) | null = null;
  other!: Port;
  private readonly listeners = new Set<(event: object) => void>();
  private isClosed = false;
  private lastDue = 0;

  constructor(private readonly thread: Thread) {}

  addEventListener(type: string, listener: (event: object) => void): void {
    if (type === 'message') this.listeners.add(listener);
  }

  removeEventListener(_: string, listener: (event: object) => void): void {
    this.listeners.delete(listener);
  }

  postMessage(data: unknown): void {
    const { other } = this;
    // A sender may be stalled between writing to shared memory and posting.
    const trip = 0.05 + random() * (random() < 0.03 ? 25 : 0.6);
    this.lastDue = Math.max(this.lastDue, time + trip);
    other.thread.add(this.lastDue, () => {
      if (this.isClosed || other.isClosed) return;
      other.onmessage?.({ data });
      for (const listener of other.listeners) listener({ data });
    });
  }

  close(): void {
    this.isClosed = true;
  }
}

/** The second port is the engine's. */
class Channel {
  readonly port1 = new Port(page);
  readonly port2 = new Port(engine);

  constructor() {
    this.port1.other = this.port2;
    this.port2.other = this.port1;
  }
}

function startWorker(): object {
  const { port1, port2 } = new Channel();
  Object.assign(globalThis, {
    addEventListener: port2.addEventListener.bind(port2),
    postMessage: port2.postMessage.bind(port2),
  });
  serve();
  // A worker's file may take long to come.
  engine.stall(time, random() ** 2 * 1500);
  return Object.assign(port1, { terminate: () => port1.close() });
}

const frameCallbacks = new Map<number, (timestamp: number) => void>();
let nextFrameId = 1;
let isFrameQueued = false;

function drawFrame(): void {
  isFrameQueued = false;
  const timestamp = Math.floor(time / FRAME_MS + 1e-9) * FRAME_MS;
  // Each callback is a task that goes ahead of all others, so that microtasks run between them.
  const ids = [...frameCallbacks.keys()];
  page.tasks.unshift(
    ...ids.map((id) => ({
      due: 0,
      run() {
        const callback = frameCallbacks.get(id);
        frameCallbacks.delete(id);
        callback?.(timestamp);
      },
    })),
  );
}

function requestAnimationFrame(callback: (timestamp: number) => void): number {
  if (!isFrameQueued) page.add((Math.floor(time / FRAME_MS + 1e-9) + 1) * FRAME_MS, drawFrame);
  isFrameQueued = true;
  frameCallbacks.set(nextFrameId, callback);
  return nextFrameId++;
}

performance.now = now;
Date.now = () => Math.floor(WALL_ORIGIN + time);
Object.assign(globalThis, {
  crossOriginIsolated: true,
  Worker: function Worker() {
    return startWorker();
  },
  MessageChannel: Channel,
  setTimeout: (run: () => void, ms = 0) => current.add(time + Math.max(ms, 1), run),
  clearTimeout: (task: Task) => [page, engine].forEach((thread) => thread.remove(task)),
  ...(inject('hasFrames') && {
    requestAnimationFrame,
    cancelAnimationFrame: (id: number) => frameCallbacks.delete(id),
  }),
});

let turn: NodeJS.Immediate | undefined;

/** Runs one task of the page. Node then runs its microtasks before the next. */
function takeTurn(): void {
  turn = setImmediate(takeTurn);
  const next = Math.min(page.nextAt, engine.nextAt);
  if (next === Infinity) return;
  passTimeTo(next);
  if (page.nextAt <= time) page.tasks.shift()!.run();
}

let testCount = 0;

beforeEach(() => {
  seed = Math.imul(++testCount, 2654435761);
  for (const thread of [page, engine]) {
    thread.calmMs = CALM_MS[Math.floor(random() * CALM_MS.length)]!;
    thread.planStall(time);
  }
  turn = setImmediate(takeTurn);
});

afterEach(() => clearImmediate(turn));
