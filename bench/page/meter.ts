// Times every callback by which a library can get the main thread: animation frames, timers and
// messages. Each library therefore runs its own loop, and all are timed by the same code.

type Callback = (this: unknown, ...args: unknown[]) => unknown;

/** How far down a chain of promises a callback's work is followed. */
const MICROTASK_HOPS = 6;

const requestFrame = requestAnimationFrame.bind(window);
const startTimer = setTimeout.bind(window);

export const meter = {
  /** Timing allocates, so it is off while allocation or whole-thread CPU is measured. */
  timing: false,
  busyMs: 0,
  framesRequested: 0,
};

/** The next animation frame, unseen by the meter. */
export function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestFrame(resolve));
}

export async function passFrames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await nextFrame();
}

/** A wait, unseen by the meter. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => startTimer(resolve, ms));
}

/** Adds the time from `since` until the microtasks now queued, and those they queue, have run. */
export async function chargeSince(since: number): Promise<void> {
  for (let hop = 0; hop < MICROTASK_HOPS; hop++) await Promise.resolve();
  meter.busyMs += performance.now() - since;
}

/** An application's own render loop, for a library that is driven by one. Only `draw` is timed. */
export function renderLoop(draw: (now: number) => void): void {
  requestFrame(function render(now) {
    requestFrame(render);
    const since = performance.now();
    draw(now);
    meter.busyMs += performance.now() - since;
  });
}

function timed(callback: Callback): Callback {
  return function (...args) {
    if (!meter.timing) return callback.apply(this, args);
    const since = performance.now();
    const result = callback.apply(this, args);
    void chargeSince(since);
    return result;
  };
}

// One wrapper for each callback, so that removeEventListener finds what was added.
const wrappers = new WeakMap<object, Callback>();

function wrap(value: unknown): unknown {
  if (typeof value !== 'function') return value;
  if (!wrappers.has(value)) wrappers.set(value, timed(value as Callback));
  return wrappers.get(value);
}

function wrapArguments(owner: object, method: string): void {
  const original = Reflect.get(owner, method) as Callback;
  Reflect.set(owner, method, function (this: unknown, ...args: unknown[]) {
    return original.apply(this, args.map(wrap));
  });
}

function wrapOnMessage(prototype: object): void {
  const original = Object.getOwnPropertyDescriptor(prototype, 'onmessage');
  Object.defineProperty(prototype, 'onmessage', {
    ...original,
    set(this: unknown, handler: unknown) {
      original?.set?.call(this, wrap(handler));
    },
  });
}

/**
 * Resolves after this frame's animation callbacks and before its paint, which is when a resize observer
 * is told. So the caller sees just what the frame shows, whichever callback wrote it.
 */
export function beforePaint(): Promise<void> {
  return new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body);
  });
}

export function installMeter(): void {
  window.requestAnimationFrame = (callback) => {
    meter.framesRequested++;
    return requestFrame(wrap(callback) as FrameRequestCallback);
  };
  wrapArguments(window, 'setTimeout');
  wrapArguments(window, 'setInterval');
  for (const prototype of [Worker.prototype, MessagePort.prototype]) {
    wrapArguments(prototype, 'addEventListener');
    wrapArguments(prototype, 'removeEventListener');
    wrapOnMessage(prototype);
  }
}
