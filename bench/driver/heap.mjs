// Memory and allocation on the page and in its worker, through the DevTools protocol.
import { EventEmitter } from 'node:events';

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

  const events = new EventEmitter();
  const waiting = new Map();
  let lastId = 0;
  cdp.on('Target.receivedMessageFromTarget', ({ message }) => {
    const reply = JSON.parse(message);
    if (reply.method) events.emit(reply.method, reply.params);
    else waiting.get(reply.id)?.(reply);
  });
  return {
    events,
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

/**
 * The bytes of shared memory that a worker holds. The browser's heap figures leave them out, and
 * only a heap snapshot shows them: as the data behind each SharedArrayBuffer.
 */
export async function sharedBytes(worker) {
  const chunks = [];
  const collect = ({ chunk }) => chunks.push(chunk);
  worker.events.on('HeapProfiler.addHeapSnapshotChunk', collect);
  await worker.send('HeapProfiler.takeHeapSnapshot');
  worker.events.off('HeapProfiler.addHeapSnapshotChunk', collect);

  const { snapshot, nodes, edges, strings } = JSON.parse(chunks.join(''));
  const { node_fields: nodeFields, edge_fields: edgeFields } = snapshot.meta;
  const field = (node, name) => nodes[node + nodeFields.indexOf(name)];
  const nameOf = (node) => strings[field(node, 'name')];
  const stores = new Set();
  for (let node = 0, edge = 0; node < nodes.length; node += nodeFields.length) {
    const end = edge + field(node, 'edge_count') * edgeFields.length;
    if (nameOf(node) === 'SharedArrayBuffer') {
      for (; edge < end; edge += edgeFields.length) {
        const child = edges[edge + edgeFields.indexOf('to_node')];
        if (nameOf(child) === 'system / JSArrayBufferData') stores.add(child);
      }
    }
    edge = end;
  }
  return [...stores].reduce((sum, store) => sum + field(store, 'self_size'), 0);
}

/** Live bytes on one thread after a full collection, shared memory apart. */
export async function liveBytes(thread) {
  await thread.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await thread.send('Runtime.getHeapUsage');
  return { heap: usedSize, buffers: backingStorageSize };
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
