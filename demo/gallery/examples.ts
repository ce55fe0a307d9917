import { ease, moveBy, type Action } from 'tickwright';
import * as actions from './actions.js';
// oxlint-disable-next-line import/default -- with ?raw, Vite gives the file's text as the default.
import source from './actions.ts?raw';

export interface Example {
  name: string;
  code: string;
  build(props: actions.Props): Action;
  /** Where the sprite starts, if not at rest in the middle. */
  start: Record<string, number>;
}

const LEFT = { x: -60 };
const STARTS: Record<string, Record<string, number>> = {
  fadeIn: { opacity: 0 },
  show: { visible: 0 },
  follow: {},
  lookAt: { x: 35, y: 35 },
  orbitCamera: { z: 60 },
  transformTo: { z: 0 },
  from: {},
  enter: {},
  repeatForever: {},
  tween: {},
};

function codeOf(name: string): string {
  const entry = new RegExp(`^  ${name}: \\(.*?\\) =>\\s+([^]*?),\\n(?=  \\w|\\})`, 'm').exec(
    source.replaceAll('\r', ''),
  )!;
  const indent = entry[0].includes('=>\n') ? '\n    ' : '\n  ';
  return entry[1].replaceAll(indent, '\n');
}

function written(family: typeof actions.move, start: Record<string, number>): Example[] {
  return Object.entries(family).map(([name, build]) => ({
    name,
    code: codeOf(name),
    build,
    start: STARTS[name] ?? start,
  }));
}

function namedEasings(): Example[] {
  const curves = [
    'sine',
    'quad',
    'cubic',
    'quart',
    'quint',
    'expo',
    'circ',
    'back',
    'elastic',
    'bounce',
  ] as const;
  const names = curves.flatMap((curve) => [`${curve}In`, `${curve}Out`, `${curve}InOut`] as const);
  return [...names, 'linear' as const].map((name) => ({
    name,
    code: `ease(moveBy(1.2, { x: 120 }), '${name}')`,
    build: () => ease(moveBy(1.2, { x: 120 }), name),
    start: LEFT,
  }));
}

export const families: Record<string, Example[]> = {
  Move: written(actions.move, LEFT),
  Transform: written(actions.transform, {}),
  Look: written(actions.look, {}),
  Instant: written(actions.instant, {}),
  Compose: written(actions.compose, LEFT),
  Function: written(actions.functions, {}),
  'Any property': written(actions.anyProperty, LEFT),
  'Named easings': namedEasings(),
  'Other easings': written(actions.customEasing, LEFT),
};
