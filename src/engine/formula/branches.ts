// Parts for steps that play side by side.

import { EPSILON } from '../cursor.js';
import { jumpsOf, need, overDuration, retimed, sampleAt, together } from './part.js';
import type { Compiled, Found, Outputs, Part } from './part.js';
import { Quantity, ZERO, agree, derive, plus, times } from './quantity.js';
import { Sums } from './sums.js';
import { UNIT, work } from './workspace.js';

/** A child of a spawn. */
export interface Branch {
  step: Compiled;
  /** How long it waits before it first writes anything. */
  readonly lead: Quantity;
  /** Compiles it again, for other values than those that the spawn found. */
  recompile(values: Outputs): Compiled;
}

/** A branch's taking of an output from the branches before it. */
interface Handover {
  readonly moment: Quantity;
  /** Minus what the branches that only add had added by then, which the branch has read as part of its start. */
  readonly base: Quantity;
}

const AT_ONCE = /* @__PURE__ */ new Quantity(-Infinity);

const gap = (earlier: Quantity, later: Quantity): number =>
  derive(later, earlier, (a, b) => a - b).least;

/** A branch's part by the spawn's time. */
function inBranch(step: Compiled, duration: Quantity): Part {
  if (step.duration.matches(duration)) return step.part;
  return retimed((time) => {
    const { timeInBranch } = work.loops;
    return work.apply(
      timeInBranch,
      work.take(),
      time,
      work.load(step.duration),
      work.load(duration),
    );
  }, step.part);
}

function valueAt(step: Compiled, output: number, time: Quantity, rows: number): Quantity {
  if (gap(step.duration, time) >= -EPSILON) return step.ends.get(output) as Quantity;
  return sampleAt(step, rows, derive(time, step.duration, Math.min)).get(output) as Quantity;
}

/** The outputs for which the branches cannot simply be added up. */
function contestedOutputs(steps: readonly Compiled[]): number[] {
  const absolute = new Set(steps.flatMap((step) => [...step.absolute]));
  return [...absolute].filter((output) => {
    const writers = steps.filter(({ ends }) => ends.has(output));
    const [first, second] = writers.filter((step) => step.absolute.has(output));
    // Others may add to a To step that has read its start value before any of them moved.
    return writers.length > 1 && (second ?? !first.takenAt.get(output)?.is(0));
  });
}

/** Only a single To step can have others add to it or take it over. Any other must have the output to itself. */
function checkAlone(branch: Branch, writers: readonly Branch[]): void {
  const own = writers.indexOf(branch);
  writers.forEach((other, index) => {
    const [earlier, later] = index < own ? [other, branch] : [branch, other];
    need(index === own || gap(earlier.step.duration, later.lead) >= -EPSILON);
  });
}

/** Compiles each branch that takes a contested output again, for the value that it finds, and lists its handovers. */
function handOver(
  branches: readonly Branch[],
  contested: readonly number[],
  before: Outputs,
  rows: number,
): Map<number, Handover>[] {
  const latest = new Map<number, Handover & { readonly branch: Branch }>();
  const writersOf = new Map(
    contested.map((output) => [output, branches.filter(({ step }) => step.ends.has(output))]),
  );
  return branches.map((branch) => {
    const handovers = new Map<number, Handover>();
    const values = new Map(before);
    for (const [output, writers] of writersOf) {
      if (!branch.step.absolute.has(output)) continue;
      const moment = branch.step.takenAt.get(output) ?? branch.lead;
      if (moment !== branch.step.takenAt.get(output)) checkAlone(branch, writers);
      const adders = writers.filter(({ step }) => !step.absolute.has(output));
      const previous = latest.get(output);
      // What falls on one moment goes by the order of the steps, of which a time alone says nothing.
      need(!previous || gap(previous.moment, moment) > EPSILON);
      need(adders.every(({ step }) => !step.ends.has(jumpsOf(output))));
      const added = adders.reduce(
        (sum, { step }) => plus(sum, valueAt(step, output, moment, rows)),
        ZERO,
      );
      const owned = previous
        ? valueAt(previous.branch.step, output, moment, rows)
        : (before.get(output) as Quantity);
      const handover = { moment, base: times(added, -1) };
      values.set(output, plus(owned, plus(added, previous?.base ?? ZERO)));
      handovers.set(output, handover);
      latest.set(output, { ...handover, branch });
    }
    if (handovers.size) branch.step = branch.recompile(values);
    return handovers;
  });
}

/** Plays branches of which the one that took a contested output last gives its value, and the others only add. */
function withHandovers(
  steps: readonly Compiled[],
  duration: Quantity,
  handovers: readonly Map<number, Handover>[],
  contested: readonly number[],
  before: Outputs,
): Part {
  const [owned, bases, added] = [0, 1, 2].map(() => new Sums(contested));
  const parts = steps.map((step) => inBranch(step, duration));
  const owns = steps.map(({ ends }) => new Sums([...ends.keys()]));
  return (time, sums) => {
    const { used, loops } = work;
    owned.open();
    bases.open();
    added.open();
    for (let each = 0; each < contested.length; each++)
      owned.add(contested[each], before.get(contested[each]) as Quantity);
    for (let index = 0, mark = work.used; index < parts.length; index++, work.used = mark) {
      const own = owns[index];
      own.open();
      parts[index](time, own);
      for (let each = 0, inner = work.used; each < own.outputs.length; each++, work.used = inner) {
        const output = own.outputs[each];
        const handover = handovers[index].get(output);
        if (!handover) {
          const into = contested.includes(output) ? added : sums;
          into.apply(loops.addProduct, output, own.operands[output], UNIT);
          continue;
        }
        // A step at the very start has the output even where an easing goes below time 0.
        const moment = work.load(handover.moment.is(0) ? AT_ONCE : handover.moment);
        owned.apply(loops.chooseByTime, output, own.operands[output], time, moment);
        if (!handover.base.is(0) || bases.operands[output])
          bases.apply(loops.chooseByTime, output, work.load(handover.base), time, moment);
      }
    }
    for (let each = 0; each < contested.length; each++) {
      const output = contested[each];
      added.apply(loops.addProduct, output, bases.operands[output], UNIT);
      added.apply(loops.addProduct, output, owned.operands[output], UNIT);
      sums.apply(loops.addProduct, output, added.operands[output], UNIT);
    }
    work.used = used;
  };
}

/** Steps that play side by side. `mayContest` says whether one may take a channel from another. */
export function sideBySide(
  branches: readonly Branch[],
  duration: Quantity,
  found: Found,
  rows: number,
  mayContest: boolean,
): Compiled {
  const contested = contestedOutputs(branches.map(({ step }) => step));
  need(mayContest || !contested.length);
  const handovers = handOver(branches, contested, found.values, rows);
  const steps = branches.map(({ step }) => step);
  const ends = new Map<number, Quantity>();
  const shared = new Set<number>();
  const lastTakers = new Map<number, number>();
  steps.forEach((step, index) => {
    for (const [output, end] of step.ends) {
      const others = ends.get(output);
      if (others) shared.add(output);
      if (handovers[index].has(output)) lastTakers.set(output, index);
      ends.set(output, plus(others ?? ZERO, handovers[index].has(output) ? ZERO : end));
    }
  });
  for (const [output, index] of lastTakers) {
    const added = plus(
      ends.get(output) as Quantity,
      (handovers[index].get(output) as Handover).base,
    );
    ends.set(output, plus(steps[index].ends.get(output) as Quantity, added));
  }
  const isOwn = (output: number): boolean => !shared.has(output);
  const inStep =
    !contested.length &&
    steps.every((step) => step.byProgress && agree(step.duration, duration, 0));
  const byProgress = inStep ? together(steps.map((step) => step.byProgress as Part)) : undefined;
  const moving = steps.filter((step) => step.ends.size);
  const part = contested.length
    ? withHandovers(steps, duration, handovers, contested, found.values)
    : together(moving.map((step) => inBranch(step, duration)));
  const ownRegisters = 6 + (contested.length && 3 * contested.length + ends.size);
  return {
    duration,
    part: byProgress ? overDuration(duration, byProgress) : part,
    byProgress,
    ends,
    absolute: new Set(steps.flatMap(({ absolute }) => [...absolute])),
    straight: new Set(steps.flatMap(({ straight = [] }) => [...straight].filter(isOwn))),
    takenAt: new Map(
      steps.flatMap(({ takenAt }) => [...takenAt].filter(([output]) => isOwn(output))),
    ),
    jumpsAtStart: steps.some((step) => step.jumpsAtStart),
    registers: ownRegisters + steps.reduce((most, step) => Math.max(most, step.registers), 0),
  };
}
