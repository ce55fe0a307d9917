// Random actions and commands whose numbers may differ by row.
import fc from 'fast-check';
import * as tickwright from 'tickwright';
import { drift } from 'tickwright/game';

/** Rows come in this many kinds, and a `Varied` has a number for each. */
export const KINDS = 5;
export class Varied {
  constructor(readonly numbers: number[]) {}
}
export type Spec = [builder: string, ...args: unknown[]];

const varied = (number: fc.Arbitrary<number>) =>
  fc.oneof(
    { weight: 2, arbitrary: number },
    fc.array(number, { minLength: KINDS, maxLength: KINDS }).map((numbers) => new Varied(numbers)),
  );
const record = <T>(fields: Record<string, fc.Arbitrary<T>>) =>
  fc.record(fields, { noNullPrototype: true });
const spec = (name: string, ...args: fc.Arbitrary<unknown>[]): fc.Arbitrary<Spec> =>
  fc.tuple(...args).map((values) => [name, ...values]);

const seconds = varied(fc.constantFrom(0.05, 0.125, 0.13, 0.25, 1 / 3, 0.4, 0.004, 0));
const amount = varied(fc.integer({ min: -50, max: 50 }));
const point = record({ x: amount, y: amount });
const points = fc.array(point, { minLength: 3, maxLength: 3 });
const keys = fc.array(amount, { minLength: 2, maxLength: 4 });
const angle = varied(fc.constantFrom(-400, -100, 30, 170, 350));
const factor = varied(fc.constantFrom(0.5, 2, -1));

const count = varied(fc.constantFrom(1, 2, 4));
const feel = record({ stiffness: varied(fc.constantFrom(900, 400)), damping: fc.constant(50) });

const motions = ['By', 'To'].flatMap((suffix) => [
  spec(`move${suffix}`, seconds, point),
  spec(`move${suffix}`, seconds, record({ x: amount })),
  spec(`jump${suffix}`, seconds, point, amount, fc.integer({ min: 1, max: 3 })),
  spec(`bezier${suffix}`, seconds, points),
  spec(`catmullRom${suffix}`, seconds, points),
  spec(`rotate${suffix}`, seconds, angle),
  spec(`scale${suffix}`, seconds, factor),
  spec(suffix.toLowerCase(), seconds, record({ heat: amount })),
]);
const leaves = fc.oneof(
  ...motions,
  spec('delay', seconds),
  spec('delay', seconds),
  spec('place', point),
  spec(
    'drift',
    seconds,
    record<unknown>({
      velocity: point,
      speed: amount,
      angle,
      gravity: amount,
      drag: varied(fc.constantFrom(0, 3)),
    }),
  ),
  spec('fadeTo', seconds, varied(fc.constantFrom(0, 0.25, 1))),
  fc.oneof(
    spec('from', seconds, record({ y: amount })),
    spec('enter', seconds, record({ y: amount })),
  ),
  fc.oneof(
    spec('tween', seconds, fc.constant('heat'), amount, amount),
    spec('fromTo', seconds, record({ x: amount }), record({ x: amount })),
  ),
  spec(
    'keyframes',
    seconds,
    record({ x: keys, heat: keys }),
    fc.constantFrom({}, { easing: 'backOut' }),
  ),
  spec('springTo', record({ x: amount }), fc.oneof(feel, fc.constant({}))),
  spec(
    'followPath',
    seconds,
    fc.constantFrom('M0 0L30 0L30 40', 'M5 5C20 0 40 60 0 30'),
    fc.constant({ orient: true }),
  ),
  fc.oneof(
    fc.constantFrom<Spec>(['show'], ['hide'], ['toggleVisibility'], ['callFunc']),
    spec('flipX', fc.boolean()),
    spec('blink', seconds, count),
    spec('frames', seconds, count),
  ),
  fc.oneof(
    spec('cardinalSplineBy', seconds, points, varied(fc.constantFrom(0, 0.3, 1))),
    spec('orientTo', seconds, record({ x: amount, y: amount, z: amount, w: factor })),
    spec(
      'transformTo',
      seconds,
      fc
        .tuple(factor, amount)
        .map(([scale, x]) => [0, scale, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, x, 2, 3, 1]),
    ),
    spec(
      'orbitCamera',
      seconds,
      record({ deltaAngleZ: angle, deltaAngleX: angle, deltaRadius: amount }),
    ),
  ),
);
// prettier-ignore
const easing = fc.constantFrom<unknown>(
  'quadIn', 'cubicInOut', 'quintOut', 'sineInOut', 'expoIn', 'circOut', 'backInOut', 'elasticOut', 'bounceOut',
  'ease-in', 'cubic-bezier(0.3, -0.6, 0.6, 1.7)', 'steps(3)', 'linear(0, 0.8 30%, 0.6)', 'linear',
);

function tree(depth: number): fc.Arbitrary<Spec> {
  if (!depth) return leaves;
  const child = tree(depth - 1);
  const list = (name: string, maxLength: number) =>
    fc.array(child, { minLength: 2, maxLength }).map((children): Spec => [name, ...children]);
  return fc.oneof(
    { withCrossShrink: true },
    { weight: 3, arbitrary: leaves },
    { weight: 2, arbitrary: list('sequence', depth > 1 ? 3 : 11) },
    list('spawn', 2),
    spec('repeat', child, varied(fc.constantFrom(2, 3, 40))),
    { weight: 2, arbitrary: spec('ease', child, easing) },
    spec('speed', child, varied(fc.constantFrom(0.75, 2))),
    spec('yoyo', child),
    spec('reverseTime', child),
  );
}

const rest = fc.constant(['delay', 0.07]);
const lap = fc.oneof(
  spec('sequence', tree(2), rest),
  spec('sequence', spec('place', point), tree(1), rest),
);
const entry = fc.tuple(
  fc.oneof(...motions.slice(0, 2), ...motions.slice(8, 10), tree(1)),
  fc.constantFrom(0, 0.05, 0.125, 0.2, 0.45, 0.5, 0.9),
);
const timeline = spec('timeline', fc.array(entry, { minLength: 2, maxLength: 5 }));
const timelines = fc.oneof(
  timeline,
  spec('repeatForever', spec('sequence', timeline, rest)),
  spec('yoyo', timeline),
  spec('ease', timeline, easing),
);
export const actions = fc.oneof(tree(3), tree(1), spec('repeatForever', lap), timelines);

const pick = fc.nat(3);

/** Commands, among which runs of some actions are started. */
function commandsWith(started: fc.Arbitrary<Spec>): fc.Arbitrary<Spec> {
  const stagger = varied(fc.constantFrom(0, 0, 0.1, 0.21));
  const replace = fc.constantFrom(false, false, true);
  return fc.oneof(
    { weight: 3, arbitrary: spec('step', fc.constantFrom(1, 2, 5, 13, 40)) },
    { weight: 2, arbitrary: spec('run', started, record<unknown>({ stagger, replace })) },
    fc.oneof(
      spec('pause', pick),
      spec('resume', pick),
      spec('stop', pick),
      spec('finish', pick),
      spec('seek', pick, fc.constantFrom(0, 0.07, 0.3, 0.9)),
      spec('speed', pick, fc.constantFrom(0.5, 3, -1, 1)),
    ),
    fc.oneof(
      spec('setAll', record({ x: amount })),
      spec('setOne', pick, record({ x: fc.nat(50) })),
      spec('stopOne', pick),
      spec('pauseOne', pick),
      spec('resumeOne', pick),
      spec('runOne', pick, tree(0)),
    ),
  );
}

const longer = varied(fc.constantFrom(0.25, 1 / 3, 0.4, 1));
const callback = fc.constant(['callFunc']);
const stackedStep = fc.oneof(
  spec('moveBy', longer, point),
  spec('moveTo', longer, point),
  spec('ease', spec('moveTo', longer, record({ x: amount })), easing),
  spec('springTo', record({ x: amount }), feel),
  spec('blink', longer, count),
);
/** Actions that meet on one channel, or have callbacks, and that a batch can play with no tracks. */
const stacked = fc.oneof(
  { weight: 3, arbitrary: stackedStep },
  spec('sequence', callback, spec('delay', longer), stackedStep, callback),
  spec('repeatForever', spec('yoyo', spec('moveBy', longer, point))),
  spec(
    'repeat',
    spec('spawn', spec('sequence', spec('moveBy', longer, point), callback), callback),
    count,
  ),
);

export const SCRIPTS = {
  'random commands': { actions, commands: commandsWith(fc.oneof(tree(0), tree(1))) },
  'stacked runs': { actions: stacked, commands: commandsWith(stacked) },
};

const isSpec = (value: unknown): value is Spec =>
  Array.isArray(value) && typeof value[0] === 'string';

/** Builds the actions in a value, with what `numberFor` gives in place of each `Varied`. */
export function resolve(value, numberFor: (varied: Varied) => unknown, onCall = (_target) => {}) {
  const inner = (item) => resolve(item, numberFor, onCall);
  if (value instanceof Varied) return numberFor(value);
  if (isSpec(value)) {
    const [name, ...args] = value;
    return name === 'callFunc'
      ? tickwright.callFunc(onCall)
      : { ...tickwright, drift }[name](...args.map(inner));
  }
  if (Array.isArray(value)) return value.map(inner);
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
}
