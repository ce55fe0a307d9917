import {
  bezierBy,
  delay,
  ease,
  enter,
  fadeIn,
  fadeOut,
  followPath,
  fromTo,
  moveBy,
  sequence,
  targeted,
  timeline,
  to,
  type Action,
  type Playback,
  type Scope,
} from 'tickwright';
import { inView, pin, scroll } from 'tickwright/scroll';
import { find } from '../common/dom.js';

const all = (selector: string): Element[] => [...document.querySelectorAll(selector)];

const FLIGHT_PIXELS = 1800;
const FLIGHT_PATH =
  'M0 300 C200 300 380 290 480 200 C580 110 520 20 450 20 C380 20 330 110 430 190 S720 230 900 90';

export const playProgress = (scope: Scope): Playback =>
  scope.run(find('#progress'), fromTo(1, { scaleX: 0 }, { scaleX: 1 }), { drive: scroll() });

export function playValley(scope: Scope): Playback[] {
  const drive = scroll({ trigger: find('#valley'), start: 0, end: 'bottom top' });
  const sunset = bezierBy(1, [
    { x: 80, y: 260 },
    { x: 200, y: 400 },
    { x: 220, y: 900 },
  ]);
  return [
    scope.run(all('.ridge'), (index) => moveBy(1, { y: 420 - 210 * index }), { drive }),
    scope.run(find('#sun'), ease(sunset, 'sineIn'), { drive }),
    scope.run(find('#title'), to(1, { y: 640, scale: 0.8 }), { drive }),
  ];
}

export function playFlight(scope: Scope): Playback {
  const flight = find('#flight');
  find('path', flight).setAttribute('d', FLIGHT_PATH);
  const [first, second, third] = all('.captions h2');
  const entries: [Action, number][] = [
    [targeted(find('#plane'), followPath(3, FLIGHT_PATH, { orient: true })), 0],
    [targeted(all('.cloud'), (index) => moveBy(3, { x: -160 * (index + 1) })), 0],
    [targeted(first, fadeOut(0.15)), 0.85],
    [targeted(second, sequence(fadeIn(0.15), delay(0.7), fadeOut(0.15))), 1],
    [targeted(third, fadeIn(0.15)), 2],
  ];
  pin(scope, flight, { distance: FLIGHT_PIXELS });
  const drive = scroll({ trigger: flight, start: 'top top', end: `+=${FLIGHT_PIXELS}` });
  return scope.play(timeline(entries), { drive });
}

export function revealNotes(scope: Scope): void {
  const rise = ease(enter(0.7, { y: 48, opacity: 0 }), 'cubicOut');
  scope.run(all('.notes article'), rise, { when: inView({ amount: 0.4 }), stagger: 0.12 });
}
