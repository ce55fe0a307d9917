import type { Engine } from '../src/engine/engine.js';
import type { Program } from '../src/engine/program.js';
import { DELAY, FLAGS, ROW, STATE, TIME } from '../src/engine/tracks.js';
import type { PlanTarget } from '../src/protocol/messages.js';
import { plannedChannels } from './forecast-samples.js';

/** A track with more state than this is not worth comparing with others. */
const MOST_WORDS = 1024;

/** For each program, a number of its own, and the words of its state that hold owners. */
const notes = new WeakMap<Program, { id: number; ownerWords: Set<number> }>();
let programCount = 0;

/** A text that is the same for two plan targets only if their plans are. There is none where a program names a target. */
export function likenessOf({ runner }: Engine, target: PlanTarget): string | undefined {
  const { cells } = runner.stages[0];
  const tracks = runner.wakeTracks([target.slot]);
  const { words, integers } = runner.heap;
  const parts: unknown[] = [target.mask, ...plannedChannels(target)];
  /** An owner is an address, which means the same on two nodes only as a place in one of their tracks. */
  const placeOf = (owner: number): string => {
    const index = tracks.findIndex(
      (track) => owner >= track && owner < track + STATE + runner.programOf(track).stateSize,
    );
    return index < 0 ? String(Math.sign(owner)) : `${index}+${owner - tracks[index]}`;
  };
  for (const track of tracks) {
    const program = runner.programOf(track);
    const { root, bindings, namedTargets } = program;
    if (namedTargets.length || root.stateEnd > MOST_WORDS) return undefined;
    if (!notes.has(program))
      notes.set(program, { id: ++programCount, ownerWords: new Set(root.ownerWords()) });
    const { id, ownerWords } = notes.get(program)!;
    const { time, clock, speed, paused, hasReducedMotion, isScrubbed } = runner.runOf(track);
    parts.push(id, time, clock, speed, paused, hasReducedMotion, isScrubbed);
    parts.push(words[track + DELAY], words[track + TIME], integers[2 * track + FLAGS]);
    for (const { rows } of bindings) parts.push(rows[integers[2 * track + ROW]]);
    for (let at = 0; at < root.stateEnd; at++) {
      const word = words[track + STATE + at];
      parts.push(ownerWords.has(at) ? placeOf(word) : word);
    }
    runner.mapCells(track, (_stage, _slot, _channel, cell) =>
      parts.push(cells.values[cell], cells.factorOf(cell), placeOf(cells.owners[cell])),
    );
  }
  return parts.join();
}
