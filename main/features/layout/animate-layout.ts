import { delay } from '../../../src/actions/compose.js';
import { refuse } from '../../../src/check.js';
import type { Playback, Scope } from '../../api/types.js';
import { DEFAULT_SETTINGS, endRun, startRun } from '../../kernel/seams.js';
import { insideOf, type ScopeInside } from '../common/inside.js';
import { routeAfterFrame } from '../common/native.js';
import { groupOf } from '../common/playback-group.js';
import { Snapshot, type LayoutSnapshot } from './capture.js';
import { changesSince } from './changes.js';
import { followRun } from './clock.js';
import { Ghost } from './exits.js';
import type { Mover } from './mover.js';
import { moves, type Move } from './place.js';
import { planMovers, playMovers, suspendMoves } from './plan.js';
import { timingOf, type LayoutOptions, type Timing } from './timing.js';
import { playEntrance } from './transit.js';

const WHERE = 'animateLayout';

/** Plays movers in place of their elements' older moves, timed by a run of their own. */
function startMoves(
  { kernel, scope, playbackOf }: ScopeInside,
  movers: readonly Mover[],
): Playback {
  const counts = new Map<Timing, number>();
  for (const mover of movers) {
    const { outer, timing, element } = mover;
    const index = counts.get(timing) ?? 0;
    if (!outer) counts.set(timing, index + 1);
    // What is on its way does not stop to wait for its turn.
    mover.delay = outer?.delay ?? (moves.has(element) ? 0 : timing.delayAt(index));
  }
  const duration = movers.reduce((longest, { end }) => Math.max(longest, end), 0);
  const request = { where: WHERE, scope, targets: undefined, settings: DEFAULT_SETTINGS };
  const run = startRun(kernel, { ...request, action: delay(duration) });
  const isInterruption = movers.some(({ element }) => moves.has(element));
  for (const { element } of movers) moves.get(element)?.leave();
  const isReduced = kernel.stores.objects.styled.reducesMotion(undefined);
  const shown = isReduced ? [] : movers.filter(({ end }) => end);
  if (!shown.length) return playbackOf(run);

  playMovers(shown);
  const playing = new Set(shown.flatMap(({ animations }) => animations));
  const own = shown.map(({ element, animations, isTracked, offsetAt }): Move => {
    const leave = (): void => {
      if (!playing.has(animations[0])) return;
      for (const animation of animations) if (playing.delete(animation)) animation.cancel();
      moves.delete(element);
      if (!playing.size) endRun(kernel, run);
    };
    return moves.set(element, { animations, isTracked, offsetAt, leave }).get(element)!;
  });
  kernel.runs.whenEnded(run, () => own.forEach((move) => move.leave()));
  if (!kernel.manual)
    routeAfterFrame(kernel, run, { name: 'compositor', timeSource: kernel.clock.now });
  followRun(kernel, run, playing, isInterruption);
  return playbackOf(run);
}

/** Shows the changes since several snapshots as one, so that elements inside one another keep in step. */
export function animateChanges(
  inside: ScopeInside,
  parts: readonly (readonly [Snapshot, Timing])[],
): Playback {
  const all = parts.map(([snapshot, timing]) => ({ ...changesSince(snapshot), snapshot, timing }));
  const tracked = new Map(
    all.flatMap(({ tracked: own, timing }) =>
      [...own].map((element) => [element, timing] as const),
    ),
  );
  const restoreMoves = suspendMoves(tracked.keys());
  const exits = all.map(({ gone, snapshot, timing }) =>
    gone.flatMap(([element, place]) => {
      moves.get(element)?.leave();
      return timing.exit && !Ghost.all.has(element)
        ? new Ghost(element, snapshot.shots, place)
        : [];
    }),
  );
  Ghost.settle(exits.flat());
  const movers = planMovers(tracked, new Map(all.flatMap(({ origins }) => [...origins])));
  restoreMoves();
  return groupOf([
    startMoves(inside, movers),
    ...all.flatMap(({ entered, timing: { enter, exit, delayAt } }, part) => [
      ...(enter ? entered : []).map((element, index) =>
        playEntrance(inside, element, enter!, delayAt(index)),
      ),
      ...exits[part].map((ghost, index) => ghost.play(inside, exit!, delayAt(index))),
    ]),
  ]);
}

/**
 * Shows a change of layout as motion, on the compositor: each element goes from where `captureLayout` saw it to
 * where it is now. Elements are matched by identity, or by `data-layout-id`.
 * @example
 * const before = captureLayout(list.children);
 * card.remove();
 * await animateLayout(runtime, before, { spring: { bounce: 0.2 }, exit: fadeOut(0.2) }).finished;
 */
export function animateLayout(
  scope: Scope,
  before: LayoutSnapshot,
  options: LayoutOptions = {},
): Playback {
  if (!(before instanceof Snapshot))
    refuse(WHERE, 'before', 'what captureLayout() returns', before);
  const timing = timingOf(WHERE, options);
  const inside = insideOf(WHERE, scope);
  return inside ? animateChanges(inside, [[before, timing]]) : scope.play(delay(0));
}
