import { median } from './frames.mjs';

/** A fault in any round counts. */
const WORST = [
  'stillFrames',
  'lateStarts',
  'staleFrames',
  'droppedTicks',
  'droppedAtStart',
  'latestFirstChange',
  'framesRequested',
];

/** One case's figures from several rounds: the median of each, but the worst of those that count faults. */
export function mergeRounds(rounds) {
  const merged = { ...rounds[0] };
  for (const [key, value] of Object.entries(merged)) {
    if (typeof value !== 'number') continue;
    const values = rounds.map((round) => round[key]);
    merged[key] = WORST.includes(key) ? Math.max(...values) : median(values);
  }
  return merged;
}
