import { createRuntime } from 'tickwright';
import { block } from '../common/block.js';
import { find, instantiate } from '../common/dom.js';
import '../common/nav.js';
import { scenes, type Scene } from './scenes.js';

const button = find<HTMLButtonElement>('#block');
const status = find('#status');
// The other two libraries move whatever the system's setting, and motion is the point of the page.
const runtime = createRuntime({ reducedMotion: 'never' });

function addColumn(library: string): { scene: Scene; mover: HTMLElement; badge: HTMLElement }[] {
  const column = find('#columns').appendChild(instantiate('#column'));
  column.id = library.toLowerCase();
  find('h2', column).textContent = library;
  return scenes.map((scene) => {
    const lane = column.appendChild(instantiate('#lane'));
    find('.name', lane).textContent = scene.name;
    return { scene, mover: find('.mover', lane), badge: find('.badge', lane) };
  });
}

function showBlocked(blocked: boolean): void {
  button.disabled = blocked;
  status.classList.toggle('blocked', blocked);
  status.textContent = `The main thread is ${blocked ? 'blocked' : 'free'}.`;
}

button.addEventListener('click', async () => {
  showBlocked(true);
  await block(Number(find<HTMLSelectElement>('#seconds').value));
  showBlocked(false);
});

const ourLanes = addColumn('Tickwright');
const gsapLanes = addColumn('GSAP');
const motionLanes = addColumn('Motion');

await runtime.ready;
for (const { scene, mover } of gsapLanes) scene.gsap(mover);
for (const { scene, mover } of motionLanes) scene.motion(mover);
await Promise.all(
  ourLanes.map(async ({ scene, mover, badge }) => {
    const playbacks = scene.tickwright(mover, runtime);
    await Promise.all(playbacks.map((playback) => playback.ready));
    badge.textContent = [...new Set(playbacks.map((playback) => playback.route))].join(', ');
    badge.title = playbacks.flatMap((playback) => playback.routeReason ?? []).join('\n');
    badge.hidden = false;
  }),
);
showBlocked(false);
