import { frameColumns, measureFrames } from '../driver/frames.mjs';
import { atLeast, atMost, ratio } from '../driver/report.mjs';

// prettier-ignore
const SCENES = ['tween', 'patrol', 'jump', 'spring', 'path', 'particle', 'keyframes', 'stacked'];
/** A tick or a frame may fall either side of the window's edge, so 60 Hz can read as a little less. */
const NEARLY_60_HZ = 59;
const LADDER = [0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4].map((millions) => millions * 1e6);

async function measureScene(tab, { scene, name, size }, span) {
  const trial = { name: `${scene}/${name}`, size };
  const figures = await measureFrames(tab, 'actions', trial, span);
  // The wait until everything moves is the stagger here, and no cost of starting.
  return { ...figures, untilMovingMs: undefined };
}

function holds60Hz(label, row) {
  return [
    atMost(`${label}: dropped ticks`, row?.droppedTicks ?? NaN, 0),
    atLeast(`${label}: ticks a second`, row?.ticksPerSecond ?? NaN, NEARLY_60_HZ),
  ];
}

export const actions = {
  title:
    'Eight motions with scattered starts: on a batch, on a list, and with an action for each object',
  sizes: [500_000, 100_000, 10_000],
  smokeSizes: [600],
  columns: { scene: 'scene', name: 'contender', size: 'count', lead: 'x GSAP', ...frameColumns },
  // The harness is shown to work by one scene.
  cases: ([rows, objects = rows, few]) =>
    (rows < 1000 ? ['particle'] : SCENES).flatMap((scene) =>
      [
        { name: 'batch', size: rows },
        { name: 'bare', size: rows },
        { name: 'list', size: objects },
        { name: 'each', size: objects },
        ...(few ? [{ name: 'list', size: few }] : []),
        { name: 'gsap', size: few ?? objects },
      ].map((trial) => ({ scene, ...trial })),
    ),
  // GSAP sets a tween up when it first plays, so the warm-up outlasts the last target's first lap.
  measure: (tab, trial) => measureScene(tab, trial, { warmSeconds: 3, seconds: 2 }),
  compare: (rows) =>
    rows.map((row) => {
      const peer = rows.find(
        ({ scene, name, size }) => scene === row.scene && name === 'gsap' && size === row.size,
      );
      return { ...row, lead: ratio(peer?.frameMs ?? NaN, row.frameMs) };
    }),
  targets: (rows, [, , few]) =>
    rows
      .filter(({ ticksPerSecond, size }) => ticksPerSecond && size !== few)
      .flatMap((row) => holds60Hz(`${row.scene}, ${row.name}, ${row.size}`, row)),
};

export const capacity = {
  title: 'The most rows of each motion that tick at 60 Hz',
  sizes: LADDER,
  smokeSizes: [600],
  columns: { scene: 'scene', size: 'rows', ...frameColumns, framesPerSecond: 'frames/s' },
  cases: (sizes) =>
    (sizes[0] < 1000 ? ['tween'] : SCENES).flatMap((scene) =>
      sizes.map((size) => ({ scene, name: 'batch', size })),
    ),
  /** A scene climbs the ladder until two counts in a row have failed. */
  skips: (trial, measured) => {
    const lower = measured.filter(({ scene }) => scene === trial.scene).slice(-2);
    return lower.length === 2 && !lower.some(({ holds }) => holds);
  },
  async measure(tab, trial) {
    const figures = await measureScene(tab, trial, { warmSeconds: 1.5, seconds: 3 });
    const { droppedTicks, ticksPerSecond, frames, stillFrames, seconds } = figures;
    const framesPerSecond = (frames - stillFrames) / seconds;
    const holds = !droppedTicks && ticksPerSecond >= NEARLY_60_HZ;
    return { ...figures, framesPerSecond, holds };
  },
  targets: (rows) =>
    SCENES.map((name) => {
      const own = rows.filter(({ scene }) => scene === name);
      const most = Math.max(0, ...own.filter(({ holds }) => holds).map(({ size }) => size));
      return atLeast(`${name}: most rows`, own.length ? most : NaN, name === 'tween' ? 2e6 : 5e5);
    }),
};
