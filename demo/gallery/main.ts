import { createRuntime, delay, moveBy, type Scope } from 'tickwright';
import { find, instantiate } from '../common/dom.js';
import '../common/nav.js';
import { families, type Example } from './examples.js';
import { drawPlot, PLOT_SIZE } from './plot.js';
import { Sprite, spriteAdapter } from './sprite.js';

const ENDLESS_SHOWN_SECONDS = 3;
const REST_SECONDS = 0.7;

// The playheads are elements. They are streamed like the sprites, so that the two stay in step.
const runtime = createRuntime({
  adapters: [spriteAdapter],
  compositor: false,
  reducedMotion: 'never',
});

/** Plays the example over and over, until the scope is stopped. */
async function loop(card: HTMLElement, example: Example, scope: Scope): Promise<void> {
  const sprite = new Sprite(find('.sprite', card));
  const dot = new Sprite(find('.dot', card));
  const playhead = find('.playhead', card);
  const say = (text: string): void => {
    find('.caption', card).textContent = text;
  };
  const action = example.build({ dot, say });
  const wait = async (seconds: number): Promise<boolean> =>
    (await scope.play(delay(seconds)).finished) === 'finished';

  for (;;) {
    say('');
    sprite.reset(example.start);
    if (example.code.includes('dot')) dot.reset({ r: 108, g: 182, b: 255 });
    scope.set(playhead, { x: 0 });
    const { duration } = scope.run(sprite, action);
    const seconds = Number.isFinite(duration) ? duration : ENDLESS_SHOWN_SECONDS;
    if (!card.querySelector('polyline')) drawPlot(card, example, seconds);
    scope.run(playhead, moveBy(seconds, { x: PLOT_SIZE }));
    if (!(await wait(seconds + REST_SECONDS))) return;
    scope.stop();
  }
}

function addCard(parent: Element, example: Example): void {
  const card = parent.appendChild(instantiate('#card'));
  find('h3', card).textContent = example.name;
  find('code', card).textContent = example.code;
  // follow scrolls a layer, so that something inside it stays in the middle of the view.
  if (example.name === 'follow') find('.sprite', card).append(find('.dot', card));

  const scope = runtime.scope();
  new IntersectionObserver((entries) => {
    scope.stop();
    if (entries.at(-1)!.isIntersecting) loop(card, example, scope).catch(reportError);
  }).observe(card);
}

for (const [title, examples] of Object.entries(families)) {
  const section = find('main').appendChild(instantiate('#family'));
  section.id = title.toLowerCase().replace(' ', '-');
  find('h2', section).textContent = title;
  for (const example of examples) addCard(find('.cards', section), example);

  const link = find('#contents').appendChild(document.createElement('a'));
  link.href = `#${section.id}`;
  link.textContent = title;
}
