import { attachBatch } from 'tickwright';
import { answer } from './answer.js';
import { findTear, seeded } from './frames.js';

let reader;
let timer;
const seen = { frames: 0, tears: [], x: NaN };

void answer({
  watch({ shared, seed, progress }) {
    reader = attachBatch(shared);
    const random = seeded(seed);
    const read = () => {
      // A burst of reads with no pause is what meets the writer half-way through a frame.
      for (let reads = 1 + random() * 6; reads >= 1; reads--) {
        if (reader.update() && reader.values.x[0] !== seen.x) seen.frames++;
        seen.x = reader.values.x[0];
        const tear = findTear(reader.values);
        if (tear) seen.tears.push(tear);
      }
      if (progress) Atomics.store(progress, 0, seen.frames);
      timer = setTimeout(read, random() < 0.05 ? random() * 40 : 0);
    };
    read();
  },
  /** Reads until it is writing a row, and stays there. */
  hangInFrame({ shared, locks }) {
    const hang = () => {
      Atomics.add(locks, 0, 1);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return true;
    };
    shared.parts.values.x = new Proxy(shared.parts.values.x, { set: hang });
    reader = attachBatch(shared);
    setInterval(() => reader.update());
  },
  report: () => seen,
  leave() {
    clearTimeout(timer);
    reader.dispose();
  },
});
