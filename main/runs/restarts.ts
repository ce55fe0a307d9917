import { CALL, REMOVE, SWITCH } from '../../src/protocol/ops.js';
import type { Core } from '../core.js';
import type { Run } from './run.js';

const INSTANTS = (1 << CALL) | (1 << REMOVE) | (1 << SWITCH);
/** Beyond this the earlier run was held up by a stall, and not by the way to the engine and back. */
const MOST_SECONDS = 0.05;

/**
 * A run takes a couple of frames to reach the screen, so one that is stopped and started anew on
 * every pointer move would never be seen to move. Here the new run is given the time that the
 * stopped one had and never showed.
 */
export class Restarts {
  private readonly lost = new WeakMap<object, { readonly seq: number; readonly seconds: number }>();
  private latestSeq = 0;

  constructor(private readonly core: Core) {}

  private streamsOneObject(run: Run): boolean {
    const { core } = this;
    return (
      !core.manual &&
      !run.paused &&
      run.moves &&
      run.route === 'stream' &&
      !run.extras?.refs &&
      core.slotsOf(run.ref) === core.objects
    );
  }

  /** Call it while the run still has its target. */
  noteStop(run: Run): void {
    const { outbox, objects } = this.core;
    const seconds = outbox.secondsInFlight(run.firstSeq);
    if (!seconds || seconds > MOST_SECONDS || !this.streamsOneObject(run)) return;
    this.lost.set(objects.targetAt(run.ref), { seq: (this.latestSeq = outbox.seq), seconds });
  }

  noteStart(run: Run): void {
    const { outbox, objects } = this.core;
    if (this.latestSeq !== outbox.seq || !this.streamsOneObject(run)) return;
    const lost = this.lost.get(objects.targetAt(run.ref));
    // A seek would pass instants by.
    if (lost?.seq === outbox.seq && !(run.surveys[0].ops & INSTANTS))
      run.seek(lost.seconds * run.rate * this.core.timeScale);
  }
}
