// Memory and allocation on the page and in its worker, through the DevTools protocol.

/** Playwright has no protocol session for a worker, so its messages go through the page's. */
export async function attachWorker(cdp) {
  const sessions = [];
  cdp.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
    if (targetInfo.type === 'worker') sessions.push(sessionId);
  });
  await cdp.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: false,
  });
  if (sessions.length !== 1) throw new Error(`Expected one worker, found ${sessions.length}.`);

  const waiting = new Map();
  let lastId = 0;
  cdp.on('Target.receivedMessageFromTarget', ({ message }) => {
    const reply = JSON.parse(message);
    waiting.get(reply.id)?.(reply);
  });
  return {
    async send(method, params = {}) {
      const id = ++lastId;
      const replied = new Promise((resolve) => waiting.set(id, resolve));
      const message = JSON.stringify({ id, method, params });
      await cdp.send('Target.sendMessageToTarget', { sessionId: sessions[0], message });
      const { result, error } = await replied;
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    },
  };
}

/** Runs on the thread that is measured. */
function noteSharedBuffers() {
  const made = [];
  globalThis.SharedArrayBuffer = new Proxy(SharedArrayBuffer, {
    construct(original, args) {
      const buffer = new original(...args);
      made.push(new WeakRef(buffer));
      return buffer;
    },
  });
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(original, args) {
      const memory = new original(...args);
      if (args[0].shared) made.push(new WeakRef(memory.buffer));
      return memory;
    },
  });
  globalThis.sharedBytes = () => made.reduce((sum, ref) => sum + (ref.deref()?.byteLength ?? 0), 0);
}

async function evaluate(thread, expression) {
  const { result, exceptionDetails } = await thread.send('Runtime.evaluate', { expression });
  if (exceptionDetails) throw new Error(result.description);
  return result.value;
}

/**
 * Returns a function that gives a thread's live bytes after a full collection. The browser's figures
 * leave shared memory out, so each buffer made from now on is counted, on the thread that makes it.
 */
export async function watchMemory(thread) {
  await evaluate(thread, `(${noteSharedBuffers.toString()})()`);
  return async () => {
    await thread.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await thread.send('Runtime.getHeapUsage');
    const shared = await evaluate(thread, 'sharedBytes()');
    return { heap: usedSize, buffers: backingStorageSize, shared };
  };
}

/** Starts counting, and returns a function that gives the bytes allocated since, garbage too. */
export async function countAllocation(thread) {
  await thread.send('HeapProfiler.startSampling', {
    samplingInterval: 2048,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  const total = (node) => node.children.reduce((sum, child) => sum + total(child), node.selfSize);
  return async () => total((await thread.send('HeapProfiler.stopSampling')).profile.head);
}
