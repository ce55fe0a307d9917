import type { Recipe } from '../../../src/actions/action.js';
import type { Amount } from '../../../src/actions/per-row.js';
import { POSITIONS_PER_BLEND } from '../../../src/protocol/position.js';
import type { End, Journey, State, Way } from '../dom/ends.js';
import { NO_VALUE } from '../dom/value.js';
import { between } from './curve.js';
import { DASH_PROPERTIES, dashesOf, rangeOf, strokeLength, type Range } from './dashes.js';
import { mixedStep, mixerOf } from './mixed-step.js';

/** The state of a dash property. Only one that a `drawTo` has made has these. */
interface Drawn extends End {
  readonly range?: Range;
  /** The states of both properties before any `drawTo` that is running. */
  readonly before?: readonly State[];
}

/** The step of a `drawTo` on one shape. */
export function drawStep(shape: Element, duration: Amount, part: Range, first?: Range): Recipe {
  const mixers = DASH_PROPERTIES.map((name) => mixerOf(shape, name));
  const shown = mixers.map(({ state }) => state);
  const { before = shown }: Drawn = shown[0];

  let length = strokeLength(shape);
  let measuredData = shape.getAttribute('d');
  /** A morph changes the length of a path while it is drawn. */
  function presentLength(): number {
    const data = shape.getAttribute('d');
    if (data !== measuredData) [length, measuredData] = [strokeLength(shape), data];
    return length;
  }

  function rangeIn(states: readonly State[]): Range {
    const [dashes, [offset = 0]] = states.map(({ text, nominal }, index) => {
      const { numbers } = nominal.numbers.length ? nominal : mixers[index].parse(text);
      // Each amount is two numbers: pixels and a percentage.
      return numbers.flatMap((pixels, at) =>
        at % 2 ? [] : pixels / presentLength() + numbers[at + 1] / 100,
      );
    });
    return rangeOf(dashes, offset);
  }

  function findWay({
    name,
    start,
    goal,
  }: Journey & { start: Drawn; goal: Drawn }): Way | undefined {
    const index = DASH_PROPERTIES.indexOf(name);
    // A plain `to` back to the dashes from before, as a hover makes, is drawn too. Any other is left alone.
    const isBack =
      String((goal as State).nominal.numbers) === String(before[index].nominal.numbers);
    const to = goal.range ?? (isBack && rangeIn(before));
    if (!to) return undefined;
    const from = start.range ?? rangeIn(foundStates());
    return {
      mix(progress): State & Drawn {
        const range = [
          between(from[0], to[0], progress),
          between(from[1], to[1], progress),
        ] as const;
        return {
          range,
          before,
          nominal: NO_VALUE,
          findWay,
          text: dashesOf(range, presentLength())[index],
        };
      },
    };
  }

  const statesOf = (range: Range): (State & Drawn)[] =>
    mixers.map((_, index) => ({
      range,
      before,
      nominal: NO_VALUE,
      findWay,
      get text() {
        return dashesOf(range, presentLength())[index];
      },
    }));

  const step = mixedStep('drawTo', duration, mixers, statesOf(part), first && statesOf(first));
  /** The blends are looked up and not kept, or each interruption would keep all those before it alive. */
  const foundStates = (): State[] =>
    mixers.map(({ blends }, index) => {
      const id = (step.params[2 * index] as number) / POSITIONS_PER_BLEND;
      return blends.get(id)?.found ?? before[index];
    });
  return step;
}
