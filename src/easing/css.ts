import { CSS_BEZIER, CSS_STEPS, POINTS } from './families.js';

const KEYWORDS: Readonly<Record<string, string>> = {
  ease: 'cubic-bezier(.25,.1,.25,1)',
  'ease-in': 'cubic-bezier(.42,0,1,1)',
  'ease-out': 'cubic-bezier(0,0,.58,1)',
  'ease-in-out': 'cubic-bezier(.42,0,.58,1)',
  'step-start': 'steps(1,start)',
  'step-end': 'steps(1)',
};

function parseNumber(text: string): number {
  return /^[+-]?(\d+|\d*\.\d+)(e[+-]?\d+)?$/.test(text) ? +text : NaN;
}

/** The inputs and outputs of `linear()`, with missing inputs spread evenly as CSS says. */
function parsePoints(stops: string[]): number[] {
  const inputs: number[] = [];
  const outputs: number[] = [];
  let lastInput = -Infinity;
  let unplaced = 0;
  stops.forEach((stop, index) => {
    const words = stop.split(/\s+/);
    const places = words
      .filter((word) => word.endsWith('%'))
      .map((word) => parseNumber(word.slice(0, -1)) / 100);
    const plain = words.filter((word) => !word.endsWith('%'));
    const output = plain.length === 1 && places.length < 3 ? parseNumber(plain[0]) : NaN;
    if (!places.length && (!index || index === stops.length - 1)) places.push(index && 1);
    if (!places.length) unplaced++;
    for (const place of places) {
      const next = Math.max(place, lastInput);
      for (let gap = 1; gap <= unplaced; gap++)
        inputs.push(lastInput + ((next - lastInput) * gap) / (unplaced + 1));
      unplaced = 0;
      inputs.push((lastInput = next));
    }
    outputs.push(output, ...places.slice(1).fill(output));
  });
  return inputs.concat(outputs);
}

/** A CSS easing's family and arguments, or nothing if the text is not one. */
export function parseCssEasing(text: string): [number, number[]] | undefined {
  const trimmed = text.trim().toLowerCase();
  const [, name, inside = ''] =
    /^([a-z-]+)\(([^()]*)\)$/.exec(
      Object.hasOwn(KEYWORDS, trimmed) ? KEYWORDS[trimmed] : trimmed,
    ) ?? [];
  const words = inside.split(',').map((word) => word.trim());
  const numbers = name === 'linear' ? parsePoints(words) : words.map(parseNumber);
  if (name === 'steps') {
    const [count] = numbers;
    const place = words.at(1) ?? 'end';
    const atStart = +/^((jump-)?start|jump-both)$/.test(place);
    const atEnd = +/^((jump-)?end|jump-both)$/.test(place);
    const valid = atStart || atEnd ? count > 0 : place === 'jump-none' && count > 1;
    return valid && Number.isSafeInteger(count) && words.length < 3
      ? [CSS_STEPS, [count, atStart, atEnd]]
      : undefined;
  }
  if (!numbers.every((value) => Math.abs(value) < 1e9)) return undefined;
  if (name === 'linear') return words.length > 1 ? [POINTS, numbers] : undefined;
  const inRange = [numbers[0], numbers[2]].every((x) => x >= 0 && x <= 1);
  return name === 'cubic-bezier' && numbers.length === 4 && inRange
    ? [CSS_BEZIER, numbers]
    : undefined;
}
