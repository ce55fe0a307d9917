import { createRuntime } from 'tickwright';
import { block } from '../common/block.js';
import { find } from '../common/dom.js';
import '../common/nav.js';
import { playFlight, playProgress, playValley, revealNotes } from './scenes.js';

const button = find<HTMLButtonElement>('#block');
const runtime = createRuntime();

function showBlocked(blocked: boolean): void {
  button.disabled = blocked;
  find('#status').textContent = `The main thread is ${blocked ? 'blocked' : 'free'}.`;
}

button.addEventListener('click', async () => {
  showBlocked(true);
  await block(3);
  showBlocked(false);
});

const driven = [playProgress(runtime), ...playValley(runtime), playFlight(runtime)];
revealNotes(runtime);
await Promise.all(driven.map(({ ready }) => ready));
find('#route').textContent = [...new Set(driven.map(({ route }) => route))].join(', ');
showBlocked(false);
