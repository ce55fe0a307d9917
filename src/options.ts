import { checkObject } from './check.js';

declare const console: { warn(message: string): void };

/** The builders have no runtime, so they share one record of their warnings. */
const warnedByBuilders = /* @__PURE__ */ new Set<string>();

/**
 * Checks that options are an object, and warns of the names in it that are not `known`. Each name is warned
 * of once for each `warned`. `advice` says, by name, what to write instead.
 */
export function checkOptions<T>(
  where: string,
  options: T,
  known: readonly string[],
  advice: Readonly<Record<string, string>> = {},
  warned = warnedByBuilders,
): T & object {
  const checked = checkObject(where, 'options', options);
  let message = '';
  for (const name of Object.keys(checked)) {
    if (known.includes(name) || warned.has(where + name)) continue;
    if (Reflect.get(checked, name) === undefined) continue;
    warned.add(where + name);
    const remedy = Object.hasOwn(advice, name) ? `Write ${advice[name]}. ` : '';
    message += `"${name}" is not an option, and was ignored. ${remedy}`;
  }
  if (message) console.warn(`${where}: ${message}The options are ${known.join(', ')}.`);
  return checked;
}
