import { workerData } from 'node:worker_threads';
import { serve } from 'tickwright/worker';
import { heldBytes } from './held-bytes.js';

serve();
workerData.probe.on('message', async () => workerData.probe.postMessage(await heldBytes()));
