import { amountAt, settlerFor } from '../../../src/actions/per-row.js';
import { checkNumber, checkType, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import type { Playback, Trigger } from '../../api/types.js';
import {
  INSIDE,
  UNLIMITED_ROWS,
  infoOf,
  prepare,
  startRun,
  type RunRequest,
} from '../../kernel/seams.js';
import { isElement } from '../dom/style.js';
import { checkElement, checkElements, type ScopeInside } from '../common/inside.js';
import { groupOf } from '../common/playback-group.js';
import { parseLength } from './range.js';
import { Reveal } from './reveal.js';
import { sightOf } from './sight.js';

const WHERE = 'inView';

/**
 * When an element counts as in view.
 * @example const halfWay: InViewOptions = { amount: 0.5, margin: '0px 0px -10%' };
 */
export interface InViewOptions {
  /** The element that all targets wait for. Without it, each waits for itself. */
  trigger?: Element;
  /** The part of it that must show, from 0 to 1. Default 0: any. */
  amount?: number;
  /** Widens the viewport, or if negative narrows it: pixels, or one to four lengths as for a CSS margin. */
  margin?: number | string;
  /** With `false`, the run plays backwards when the element leaves, and again when it comes back. Default `true`. */
  once?: boolean;
}

/**
 * Holds a run at its start until an element is in view, as its `when` option. A `stagger` is between the
 * targets that come into view together.
 * @example
 * runtime.run(cards, enter(0.5, { y: 40, opacity: 0 }), { when: inView({ amount: 0.3 }) });
 */
export function inView(options: InViewOptions = {}): Trigger {
  const known = ['trigger', 'amount', 'margin', 'once'];
  if (isElement(Object(options))) refuse(WHERE, 'options', 'such as { trigger: element }', options);
  const { trigger, amount = 0, margin = 0, once = true } = checkOptions(WHERE, options, known);
  if (trigger !== undefined) checkElement(WHERE, 'trigger', trigger);
  if (checkNumber(WHERE, 'amount', amount, 0) > 1) refuse(WHERE, 'amount', 'from 0 to 1', amount);
  checkType(WHERE, 'once', once, 'boolean');
  const lengths = String(margin).trim().toLowerCase().split(/\s+/).map(parseLength);
  const [top, right = top, bottom = top, left = right] = lengths;
  if (lengths.length > 4 || !lengths.flat().every(Number.isFinite))
    refuse(WHERE, 'margin', 'one to four lengths in px or %', margin);
  const look = (element: Element) => sightOf(element, amount, [top, right, bottom, left]);

  function start(
    { kernel, playbackOf }: ScopeInside,
    request: RunRequest,
    element: Element,
  ): Playback {
    // Where there is no layout, as in jsdom, everything is in view.
    if (!('animate' in element)) return playbackOf(startRun(kernel, request));
    const driver = new Reveal(kernel, element, () => look(element), once);
    const keep = request.settings.keep || !once;
    const run = startRun(kernel, { ...request, settings: { ...request.settings, keep, driver } });
    if (!run.outcome) driver.hold(run);
    return playbackOf(run);
  }

  function starter(inside: ScopeInside, request: RunRequest): Playback {
    if (trigger) return start(inside, request, trigger);
    const { kernel } = inside;
    const { targets, action, stagger: given = 0 } = request;
    if (!targets) refuse(WHERE, 'trigger', 'given for play()', trigger);
    const elements = checkElements(request.where, 'targets', targets);
    const stagger =
      typeof given === 'object' ? settlerFor(kernel.stores, elements.length)(given) : given;
    const actions = elements.map((_, index) =>
      typeof action === 'function' ? action(index) : action,
    );
    return kernel.stores.objects.styled.inOnePass(() => {
      const { recipes } = prepare(kernel, {
        ...request,
        targets: elements,
        action: (index: number) => actions[index],
      });
      if (recipes.some((recipe) => infoOf(recipe).rows < UNLIMITED_ROWS))
        refuse(
          WHERE,
          'trigger',
          'given with perRow',
          trigger,
          'Or make each action by a function.',
        );
      // Those that are in view now come together, and so do those of one row.
      const counts = new Map<number, number>();
      const delays = elements.map((element) => {
        const { distance, top: edge = 0 } = stagger ? look(element) : { distance: 0 };
        const row = distance > 0 ? Math.round(edge) : NaN;
        const rank = counts.get(row) ?? 0;
        counts.set(row, rank + 1);
        if (typeof stagger === 'function') return stagger(rank);
        return typeof stagger === 'number' ? stagger * rank : amountAt(stagger, rank);
      });
      return groupOf(
        elements.map((element, index) => {
          const own = { targets: element, action: actions[index], stagger: () => delays[index] };
          return start(inside, { ...request, ...own }, element);
        }),
      );
    });
  }
  return { option: 'when', [INSIDE]: starter } as Trigger;
}
