import { attachBatch } from 'tickwright';
import { answer } from './answer.js';
import { heldBytes } from './held-bytes.js';

let reader;

function read() {
  reader.update();
  return reader.values.x[0];
}

void answer({
  replace({ shared }) {
    reader?.dispose();
    reader = attachBatch(shared);
    read();
  },
  read,
  measure: heldBytes,
});
