// A target compares one figure with a bound. A figure that was not measured is NaN, and its target
// neither holds nor misses.

function target(what, value, bound, holds) {
  return Number.isNaN(value) ? { what, bound } : { what, value, bound, holds };
}

export const atLeast = (what, value, least) => target(what, value, `>= ${least}`, value >= least);
export const atMost = (what, value, most) => target(what, value, `<= ${most}`, value <= most);
export const above = (what, value, floor) => target(what, value, `> ${floor}`, value > floor);

/** NaN where the divisor is too small for the clock to see. */
export const ratio = (dividend, divisor) => (divisor > 0 ? dividend / divisor : NaN);

export function format(value) {
  if (typeof value !== 'number') return value ?? '';
  if (Number.isNaN(value)) return '';
  return Math.abs(value) >= 100
    ? Math.round(value).toString()
    : String(Number(value.toPrecision(3)));
}

/** `columns` maps a row's keys to headings. A column that no row fills is left out. */
export function printTable(rows, columns) {
  const cells = Object.entries(columns)
    .map(([key, heading]) => [heading, ...rows.map((row) => format(row[key]))])
    .filter((column) => column.slice(1).some(Boolean));
  if (cells.length === 0) return;
  const widths = cells.map((column) => Math.max(...column.map((cell) => cell.length)));
  for (let line = 0; line <= rows.length; line++) {
    const pad = (column, i) => column[line][i === 0 ? 'padEnd' : 'padStart'](widths[i]);
    console.log(cells.map(pad).join('  ').trimEnd());
  }
}

export function printTargets(targets) {
  const measured = targets.filter(({ holds }) => holds !== undefined);
  for (const { what, value, bound, holds } of measured) {
    console.log(`${holds ? 'holds ' : 'MISSES'}  ${what}: ${format(value)} (${bound})`);
  }
  const skipped = targets.length - measured.length;
  if (skipped > 0) console.log(`not measured: ${skipped} of ${targets.length} targets`);
}
