import { ALL_TARGETS } from '../../src/protocol/commands.js';
import { optional } from '../optional.js';
import type { Group } from '../scope.js';
import type { RunOptions } from '../types.js';
import { recipeAt, type Plan } from './plan.js';
import type { Run } from './run.js';
import { surveyOf } from './survey.js';

/** An older run, and the target that it must leave, or ALL_TARGETS for all. */
type Leaver = [Run, number];

/**
 * Stops the runs that must be gone before the new one starts, and returns those that it takes over
 * from: by its tag, or as springs. The targets of a `played` run are those that its action moves.
 */
export function makeWay(
  scope: Group,
  planned: Plan,
  { tag, replace, paused }: RunOptions<never>,
  played: boolean,
): Leaver[] {
  const { core } = scope;
  const leaving: Leaver[] = [];
  // A timeline claims many targets, and is weighed once.
  const timelines = new Set<Run>();
  for (let index = 0; index < planned.count; index++) {
    const own = planned.targets?.[index];
    const survey = surveyOf(recipeAt(planned, index));
    const atOnce = !planned.delays?.[index] && !paused;
    for (const [target, { mask, others }] of played
      ? (survey.guests ?? [])
      : [[own, survey] as const]) {
      const slots = core.storeOf('run', target ?? (planned.batch as object));
      const slot = target ? slots.find(target) : index;
      if (slot === undefined || (played && !mask && !others.length)) continue;
      for (const { run, program } of slots.claimsOn(slot)) {
        // One that is finishing has been promised its end values and callbacks.
        if (run.outcome || run.extras?.finishing || (program < 0 && (!played || run.extras?.refs)))
          continue;
        if (timelines.has(run)) continue;
        if (program < 0) timelines.add(run);
        const ref = program < 0 ? ALL_TARGETS : slots.refOf(slot);
        const older = core.programs.surveys[program] ?? run.surveys[0];
        if (replace && run.tag === tag && scope.contains(run.scope)) {
          // Where the new run ends in the same place either way, it carries on from the motion that is
          // on its way. Going back to the time shown on every pointer move would never get anywhere.
          if (atOnce && !survey.relative && !run.blinks) leaving.push([run, ref]);
          else run.drop(ref);
        } else if (
          atOnce &&
          !run.extras?.keep &&
          optional.springs?.supersedes(survey, own, older, program < 0 ? undefined : target)
        )
          leaving.push([run, ref]);
      }
    }
  }
  return leaving;
}
