import { STAGE_SIZE } from '../../src/protocol/commands.js';
import { SPAWN, SPRING, TARGETED } from '../../src/protocol/ops.js';
import { overlap, writes } from '../targets/slots.js';
import { recipeAt, type Plan } from './plan.js';
import type { Run } from './run.js';
import { channelsOf, surveyOf, type Footprint, type Survey } from './survey.js';

function isSprings({ ops }: Survey): boolean {
  return (ops & ~((1 << SPAWN) | (1 << TARGETED))) === 1 << SPRING;
}

/** Whether springs on `target` take every channel that older ones write. */
function supersedes(
  newer: Survey,
  target: object | undefined,
  older: Survey,
  owner: object | undefined,
): boolean {
  const takes = ([aim, footprint]: [object | undefined, Footprint]): boolean => {
    const taken = aim === target ? newer : newer.guests?.get(aim as object);
    return channelsOf(footprint).every((channel) => taken && writes(taken, channel));
  };
  return (
    isSprings(newer) &&
    isSprings(older) &&
    takes([owner, older]) &&
    [...(older.guests ?? [])].every(takes)
  );
}

/** Whether a run that has claimed its targets begins with a spring on something that is moving. */
function takesOver(run: Run, planned: Plan): boolean {
  const isMoving = (ref: number, footprint: Footprint): boolean =>
    run.core
      .slotsOf(ref)
      .claimsOn(ref % STAGE_SIZE)
      .some(
        (other) => other.run !== run && !other.run.paused && overlap(other.footprint, footprint),
      );
  let found = run.refs.some((ref, index) => {
    const survey = surveyOf(recipeAt(planned, index));
    return survey.springsFirst && !planned.delays?.[index] && isMoving(ref, survey);
  });
  if (run.extras?.guests.length && !planned.delays && surveyOf(planned.recipes[0]).springsFirst)
    run.eachClaim(
      (slots, slot, { footprint }) => void (found ||= isMoving(slots.refOf(slot), footprint)),
    );
  return found && !run.paused;
}

const standIns = /* @__PURE__ */ new WeakMap<object, object>();

/** The own target of played springs. Sharing it by the first that they move, each finds the last one's velocity. */
function standInFor({ springsFirst, guests }: Survey): object | undefined {
  const [guest] = (springsFirst && guests?.keys()) || [];
  if (guest && !standIns.has(guest)) standIns.set(guest, {});
  return guest && standIns.get(guest);
}

/** How a spring takes over from the runs before it. */
export const springs = { supersedes, takesOver, standInFor };
export type Springs = typeof springs;
