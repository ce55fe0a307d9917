import { NUMBER, round } from './value.js';

/** For each command, what its arguments are: a coordinate, a flag, or another number. */
const ARGUMENTS: Readonly<Record<string, string | undefined>> = {
  M: 'xy',
  L: 'xy',
  H: 'x',
  V: 'y',
  C: 'xyxyxy',
  S: 'xyxy',
  Q: 'xyxy',
  T: 'xy',
  A: 'nnnffxy',
  Z: '',
};

/** Sets the numbers and words of an SVG attribute apart by one space each. */
export const spaceOut = (text: string): string =>
  text.match(new RegExp(`${NUMBER}(%|[a-z]+)?|[^\\s,]+`, 'gi'))?.join(' ') ?? '';

type Command = [name: string, ...numbers: number[]];

/** Reads path data with every command named, in absolute coordinates. It returns nothing for text that is no path. */
export function commandsOf(text: string): Command[] | undefined {
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match?.[1];
  };
  const [letter, flag, number, end] = ['[a-z]', '[01]', `${NUMBER}\\.?(?!\\d)|${NUMBER}`, '$'].map(
    (source) => new RegExp(`[\\s,]*(${source})`, 'iy'),
  );
  const commands: Command[] = [];
  let pen: Record<string, number> = { x: 0, y: 0 };
  let subpathStart = pen;
  for (let command = ''; take(end) === undefined;) {
    // Arguments that follow a move with no command of their own draw lines.
    command = take(letter) ?? command.replace(/z/i, '').replace('M', 'L').replace('m', 'l');
    const name = command.toUpperCase();
    const kinds = ARGUMENTS[name];
    if (kinds === undefined || (!commands.length && name !== 'M')) return undefined;
    const next = { ...pen };
    const words: Command = [name];
    commands.push(words);
    for (const kind of kinds) {
      const given = take(kind === 'f' ? flag : number);
      if (!given) return undefined;
      next[kind] = +given + (command !== name && 'xy'.includes(kind) ? pen[kind] : 0);
      words.push(round(next[kind]));
    }
    pen = name === 'Z' ? subpathStart : next;
    if (name === 'M') subpathStart = pen;
  }
  return commands;
}

/** Writes path data in the one form in which two paths can be compared. */
export const normalizePath = (text: string): string | undefined =>
  commandsOf(text)?.flat().join(' ');

/** An arc's flags are 0 or 1, so in a blend of two paths they switch half-way. */
export const roundFlags = (path: string): string =>
  path.replace(
    /(A(?: \S+){3}) (\S+) (\S+)/g,
    (_, head: string, large: string, sweep: string) =>
      `${head} ${+(+large >= 0.5)} ${+(+sweep >= 0.5)}`,
  );
