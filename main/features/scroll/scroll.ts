import { checkNumber, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import type { Drive } from '../../api/types.js';
import { INSIDE, prepare, startRun, type RunRequest } from '../../kernel/seams.js';
import { computed, isElement } from '../dom/style.js';
import { checkElement, type ScopeInside } from '../common/inside.js';
import { parseMark } from './range.js';
import { ScrollDriver } from './scroll-driver.js';
import { pageOf } from './watch.js';

const WHERE = 'scroll';

/**
 * A range of scroll positions.
 * @example const whileCentred: ScrollOptions = { trigger: section, start: 'top center', end: 'bottom center' };
 */
export interface ScrollOptions {
  /** The element whose places `start` and `end` name. Default: the run's first target. */
  trigger?: Element;
  /** Default: the page. */
  scroller?: Element | Window;
  /** Default `'y'`. */
  axis?: 'x' | 'y';
  /**
   * A scroll offset in pixels, or a place on the trigger and one on the viewport: each a name, a percentage or
   * pixels. Default: `'top bottom'` if `trigger` is given, and otherwise 0.
   */
  start?: number | string;
  /** As `start`, or a distance from it, such as `'+=600'`. Default: `'bottom top'`, or the end of the scroll. */
  end?: number | string;
  /** The seconds that the run takes to catch up with the scroll. Default 0. */
  smooth?: number;
}

/** The page scrolls for the body, unless the root has an overflow of its own and the body has what is too long. */
function rootScrollerOf(node: Node): Element {
  const page = pageOf(node);
  const { body, documentElement } = node.ownerDocument!;
  const isBodys =
    computed(documentElement, 'overflow') !== 'visible' &&
    /auto|scroll/.test(computed(body, 'overflow')) &&
    body.scrollHeight > body.clientHeight;
  return isBodys ? body : page;
}

/**
 * Spreads a run over a range of scroll positions, as its `drive` option. Transforms and opacities go on
 * through a blocked page, where the browser has scroll timelines.
 * @example
 * runtime.run(photo, moveBy(1, { y: -200 }), { drive: scroll({ trigger: section }) });
 */
export function scroll(options: ScrollOptions = {}): Drive {
  const known = ['trigger', 'scroller', 'axis', 'start', 'end', 'smooth'];
  if (isElement(Object(options))) refuse(WHERE, 'options', 'such as { trigger: element }', options);
  const given = { ...checkOptions(WHERE, options, known, { scrub: '"smooth"', pin: 'pin()' }) };
  const axis = String(given.axis ?? 'y')
    .trim()
    .toLowerCase();
  if (axis !== 'x' && axis !== 'y') refuse(WHERE, 'axis', `'x' or 'y'`, given.axis);
  const smooth = checkNumber(WHERE, 'smooth', given.smooth ?? 0, 0);
  if (given.trigger !== undefined) checkElement(WHERE, 'trigger', given.trigger);
  const within =
    (given.scroller as Window | undefined)?.document?.documentElement ?? given.scroller;
  if (within !== undefined) checkElement(WHERE, 'scroller', within);
  const { start = given.trigger ? 'start end' : 0, end = given.trigger && 'end start' } = given;
  const marks = [parseMark('start', start), parseMark('end', end ?? 0)];

  function starter({ kernel, playbackOf }: ScopeInside, request: RunRequest) {
    const { duration, targets } = kernel.stores.objects.styled.inOnePass(() =>
      prepare(kernel, request),
    );
    if (duration === Infinity)
      refuse(request.where, 'action', 'finite, to be spread over a scroll', duration);
    const trigger = given.trigger ?? targets?.find(isElement);
    if (!trigger && marks.some(({ onTrigger }) => onTrigger))
      refuse(WHERE, 'trigger', 'given where "start" or "end" names places', trigger);
    const own = within as Element | undefined;
    const driver = new ScrollDriver(
      kernel,
      own && !own.matches('html, body') ? own : rootScrollerOf(own ?? trigger ?? document.body),
      axis === 'x',
      trigger,
      [start, end],
      smooth,
    );
    const run = startRun(kernel, {
      ...request,
      settings: { ...request.settings, keep: true, driver },
    });
    if (!run.outcome) driver.drive(run);
    return playbackOf(run);
  }
  return { option: 'drive', [INSIDE]: starter } as Drive;
}
