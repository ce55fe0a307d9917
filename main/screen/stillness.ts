import type { Report } from '../../src/protocol/messages.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { StageView } from './stage-view.js';

/** Lets the page do without frames while the engine says that its streamed runs only wait. */
export class Stillness {
  /** What the latest report has said, until the screen has got there or a command has outdated it. */
  private announced: Report['still'];
  private seq = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly view: StageView,
  ) {
    kernel.observe({
      received: ({ still, seq }) => {
        this.end();
        this.announced = still;
        this.seq = seq;
      },
    });
  }

  /** The clock that must be shown for the stillness to begin, or Infinity. */
  get beginsAt(): number {
    return this.announced?.[0] ?? Infinity;
  }

  private end(): void {
    const { clock } = this.kernel;
    const { shown } = clock;
    clock.stillUntil = 0;
    clock.shown = shown;
  }

  /** Begins or ends the stillness, and says whether there is one. */
  update(): boolean {
    const { announced, view } = this;
    const { clock, connection } = this.kernel;
    if (!connection.link || !connection.empty || this.seq < connection.seq - 1) {
      this.announced = undefined;
      this.end();
    } else if (announced && view.reader.shown >= announced[0]) {
      this.announced = undefined;
      view.frameClock = clock.stillUntil = announced[1];
    }
    return clock.stillUntil > 0;
  }
}
