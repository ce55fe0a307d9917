// How to get from one text to another. It is decided when the step's turn comes, since `auto`, `var()` and
// the like may mean something else by then.

import { isCss } from './inline.js';
import { probe, probeAll, type Question } from './probe.js';
import { dependsOnLayout, isLive } from './style.js';
import { AMOUNT, areAlike, neutralValue, type Value } from './value.js';

/** One end of a blend. */
export interface End {
  readonly text: string;
  /** Part of the way through another blend, this has the numbers that `text` rounds. */
  readonly value?: Value;
  /** An end that a feature has made may know the way to or from it. The goal is asked, or else the start. */
  readonly findWay?: (journey: Journey) => Way | undefined;
}

/** A text, and the numbers that the engine has for it. */
export interface State extends End {
  text: string;
  /** The engine's numbers here, without what velocities and By steps have added. It has none where they mean nothing. */
  nominal: Value;
}

/** A way is number by number, a feature's own, the browser's own, or a switch from one text to the other at some progress. */
export interface Way {
  /** A feature's own way gives the state at each progress. */
  readonly mix?: (progress: number) => State;
  readonly values?: readonly [start: Value, goal: Value];
  /** Whether the target takes only whole numbers. */
  readonly isWhole?: boolean;
  /** At 0 the goal shows all the way, and at 1 the start, however far an easing overshoots. */
  readonly switchAt?: number;
  /** Whether it was found by asking the browser, whose answer may change. */
  readonly isProbed?: boolean;
}

/** A blend that needs its way. */
export interface Journey {
  /** A field's text is not CSS, and has no element. */
  readonly element: Element | undefined;
  readonly name: string;
  readonly start: End;
  readonly goal: End;
  parse(text: string): Value;
}

/** Whether a value's numbers mean what they say, with no need to ask the browser. */
export function isLiteral({ shape, numbers, needsBrowser }: Value): boolean {
  return numbers.length > 0 && !needsBrowser && !/(var|calc|env|attr)\(|currentcolor/i.test(shape);
}

/** Whether a value stands for no amount at all. A maximum of `none` does not, nor a `normal` line. */
function isNothing(name: string, value: Value): boolean {
  if (value.numbers.length) {
    return name.endsWith('filter') && String(value.numbers) === String(neutralValue(value).numbers);
  }
  const hasNoZero =
    /^(max-|line-height|font-|column-[cw]|flex|aspect|perspective|scale|transform)|-size$/;
  return !value.shape || (/^(none|auto|normal)$/.test(value.shape) && !hasNoZero.test(name));
}

/** Shapes that clip everything when their numbers are zeros, which is not how `none` looks. */
export const vanishes = ({ shape }: Value): boolean =>
  /^(circle|ellipse|polygon|path|rect|xywh)/.test(shape);

/** The two values in one shape, if they can be blended number by number. */
function pair(name: string, start: Value, goal: Value): Way['values'] {
  if (start.needsBrowser || goal.needsBrowser) return undefined;
  const isBuiltIn = isCss(name) && !name.startsWith('--');
  if (areAlike(start, goal, !isBuiltIn)) {
    // The numbers of `color` are not weighted by its alpha, as the browser's are.
    return name === 'color' && start.numbers[3] !== goal.numbers[3] ? undefined : [start, goal];
  }
  if (goal.numbers.length && isNothing(name, start)) return [neutralValue(goal), goal];
  const fades = start.numbers.length && isNothing(name, goal) && !vanishes(start);
  return fades && (goal.shape || isBuiltIn) ? [start, neutralValue(start)] : undefined;
}

const areWhole = (values: Way['values']): boolean =>
  !!values?.every(
    ({ numbers, units }) =>
      numbers.every(Number.isInteger) && units.every((unit) => unit?.base !== 'px'),
  );

/** Whether the way between two lengths depends on the font size, as it does where just one of them is in `em`. */
function followsFont([start, goal]: NonNullable<Way['values']>): boolean {
  return start.units.some((unit, index) => {
    const [from, to] = [unit!.name, goal.units[index]!.name];
    const areBothThere = start.numbers[index] && goal.numbers[index];
    return (
      areBothThere && from !== to && [from, to].some((name) => /^(em|ex|ch|lh|cap|ic)$/.test(name))
    );
  });
}

/** The way that follows from the two texts alone, if there is one. */
function obviousWay({ element, name, start, goal, ...journey }: Journey): Way | undefined {
  // As in CSS, an element is there for the whole of its way to or from being hidden.
  if (name === 'display' || name === 'visibility' || name === 'content-visibility') {
    const isHidden = ({ text }: End): boolean => /^(none|hidden|collapse)$/.test(text);
    return { switchAt: isHidden(goal) ? 1 : isHidden(start) ? 0 : 0.5 };
  }
  const [from, to] = [start, goal].map(({ text, value }) => value ?? journey.parse(text));
  const values = pair(name, from, to);
  if (!element || !isCss(name)) {
    // People read a label, so its numbers stay whole if both ends are, and are not cut apart at their commas.
    const isLabel = name === '.textContent' || name === '.innerText';
    if (!values || (isLabel && /\d,\d/.test(start.text + goal.text))) return { switchAt: 0.5 };
    return { values, isWhole: isLabel && areWhole(values) };
  }
  if (start.text === goal.text && !to.numbers.length) return { switchAt: 0.5 };
  // Where the parent's height depends on its content, a percentage acts as `auto`.
  const mayBeAuto = name === 'height' && !start.value && !from.numbers[1] !== !to.numbers[1];
  return values && isLiteral(from) && isLiteral(to) && !(mayBeAuto && to.numbers[0])
    ? { values }
    : undefined;
}

/** The way on an element that no browser lays out. What needs a layout goes straight to its end. */
function wayWithoutLayout(journey: Journey): Way {
  const { element, name, start, goal } = journey;
  const [from, to] = [start, goal].map(
    ({ text, value }) => value ?? journey.parse((text && probe(element!, name, text)) || text),
  );
  const isUnknown = !isLiteral(to) && to.shape !== 'none';
  if (isUnknown && (dependsOnLayout(name) || to.shape.includes('('))) return { switchAt: 0 };
  const values = pair(name, from, to);
  return values ? { values } : { switchAt: 0.5 };
}

/**
 * Finds the ways of blends that begin together. Each end is measured with those of the element's other blends
 * in force, and all elements share each layout.
 */
export function findWays(journeys: readonly Journey[]): Way[] {
  const withFont = new Set(
    journeys.filter(({ name }) => name === 'font-size').map(({ element }) => element),
  );
  /** By name, whether a custom property is registered as an integer. */
  const integers = new Map<string, boolean>();
  const ways = journeys.map((journey): Way | undefined => {
    const { element, name } = journey;
    const way = (journey.goal.findWay ?? journey.start.findWay)?.(journey) ?? obviousWay(journey);
    if (!element || !isCss(name) || !isLive(element)) return way ?? wayWithoutLayout(journey);
    if (!way?.values) return way;
    if (!name.startsWith('--'))
      return withFont.has(element) && name !== 'font-size' && followsFont(way.values) ? {} : way;
    if (way.values[1].shape !== AMOUNT || way.values[1].units[0]!.base || !areWhole(way.values))
      return way;
    if (!integers.has(name)) integers.set(name, probe(element, name, '0.5') !== '0.5');
    return { ...way, isWhole: integers.get(name)! };
  });
  const unsure = new Set(journeys.filter((_, index) => !ways[index]).map(({ element }) => element));
  const asked = [...journeys.keys()].filter((index) => {
    const { element, name } = journeys[index];
    return unsure.has(element) && isCss(name) && name !== 'display';
  });
  const ask = (
    indices: number[],
    question: (journey: Journey) => Omit<Question, 'element' | 'name'>,
  ): string[] =>
    probeAll(
      indices.map((index) => {
        const { element, name } = journeys[index];
        return { element: element!, name, ...question(journeys[index]) };
      }),
    );
  const starts = ask(asked, ({ start }) => ({ start: start.text }));
  const goals = ask(asked, ({ goal }) => ({ start: goal.text }));
  const unlike: number[] = [];
  asked.forEach((index, at) => {
    if (ways[index]) return;
    const journey = journeys[index];
    const { name, start, goal } = journey;
    const resolved = [
      start.value ?? journey.parse(starts[at]),
      goal.value ?? journey.parse(goals[at]),
    ];
    // An end that needs no resolving keeps its units, if the other has the same shape.
    const [from, to] = [start, goal].map(({ text, value }, end) => {
      const own = value ?? journey.parse(text);
      const isAsGood = isLiteral(own) && own.shape === resolved[end].shape;
      return isAsGood && !(name === 'height' && own.numbers[1]) ? own : resolved[end];
    });
    const values = pair(name, from, to) ?? pair(name, resolved[0], resolved[1]);
    if (values) ways[index] = { values, isProbed: true };
    else unlike.push(at);
  });
  const quarters = ask(
    unlike.map((at) => asked[at]),
    ({ start, goal }) => ({ start: start.text, end: goal.text, progress: 0.25 }),
  );
  unlike.forEach((at, index) => {
    const blends = quarters[index] !== starts[at] && quarters[index] !== goals[at];
    ways[asked[at]] = blends ? { isProbed: true } : { switchAt: 0.5, isProbed: true };
  });
  return ways as Way[];
}
