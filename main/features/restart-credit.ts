import { CALL, REMOVE, SWITCH } from '../../src/protocol/ops.js';
import { seek, type Kernel, type Run } from '../kernel/seams.js';

const INSTANTS = [CALL, REMOVE, SWITCH];
/** Beyond this the stopped run was delayed by a stall, and not by the way to the engine and back. */
const MOST_SECONDS = 0.05;

/**
 * A run takes a couple of frames to reach the screen, so one that is stopped and started anew on
 * every pointer move would never be seen to move. Here the new run is given the time that the
 * stopped one had and never showed.
 */
export function installRestartCredit(kernel: Kernel): void {
  if (kernel.manual) return;
  const { connection, stores } = kernel;
  /** By target: the seconds that a stopped run never showed, and the message that stopped it. */
  const credits = new WeakMap<object, { readonly seq: number; readonly seconds: number }>();
  let latestSeq = 0;

  function streamedObjectOf(run: Run): object | undefined {
    const streamsOne = !run.paused && run.moves && run.route.name === 'stream' && !run.group?.refs;
    return streamsOne && stores.at(run.ref) === stores.objects
      ? stores.objects.targetAt(run.ref)
      : undefined;
  }

  kernel.observe({
    ending(run, how) {
      if (how !== 'stopped') return;
      const sent = connection.inFlight.find(({ seq }) => seq === run.firstSeq);
      const seconds = sent ? (performance.now() - sent.sentAt) / 1000 : 0;
      const target = seconds && seconds <= MOST_SECONDS && streamedObjectOf(run);
      if (target) credits.set(target, { seq: (latestSeq = connection.seq), seconds });
    },
    started(run) {
      if (latestSeq !== connection.seq) return;
      const target = streamedObjectOf(run);
      const credit = target && credits.get(target);
      // A seek would pass instants by.
      if (credit?.seq === latestSeq && !INSTANTS.some((op) => run.hasOp(op)))
        seek(kernel, run, credit.seconds * run.rate * kernel.rootScope.timeScale);
    },
  });
}
