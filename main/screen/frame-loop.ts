/** Frames that have not come for this long are taken to have stopped, as in a hidden tab. */
const FRAME_TIMEOUT_MS = 100;
/** An event that is overdue is waiting for something else, and is tried again this often. */
const RETRY_MS = 4;

/** At a tiny time scale an event may be further off than a timer can count. */
const LONGEST_WAIT_MS = 60_000;

/** What the loop drives. */
interface Display {
  /** Shows the values for a frame's timestamp, or with none for the present. */
  show(now?: number): void;
  /** Whether something is waiting to be shown that must not depend on frames. */
  readonly mustShow: boolean;
  /** When the next event is due, by `performance.now()`, or Infinity. */
  readonly nextEventAt: number;
}

/** Asks for animation frames while they are wanted, and stands in for them when they do not come. */
export class FrameLoop {
  /** Whether values must be shown as they arrive, there being no frames on this thread at all. */
  readonly frameless: boolean;
  private wanted = false;
  private frame = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lastFrame = -Infinity;

  /** Unless `automatic`, the frames are the user's calls of `apply`. */
  constructor(
    private readonly display: Display,
    private readonly automatic: boolean,
  ) {
    this.frameless = automatic && typeof requestAnimationFrame !== 'function';
  }

  noteFrame(): void {
    this.lastFrame = performance.now();
  }

  setWanted(wanted: boolean): void {
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    if (!this.automatic || this.frameless) return;
    if (wanted) {
      this.noteFrame();
      this.frame = requestAnimationFrame(this.onFrame);
    } else cancelAnimationFrame(this.frame);
  }

  private readonly onFrame = (now: number): void => {
    this.frame = requestAnimationFrame(this.onFrame);
    this.noteFrame();
    this.display.show(now);
  };

  /** Whether the next frame can be counted on to show what has just arrived. */
  get flowing(): boolean {
    const looping = !this.automatic || (this.wanted && !this.frameless);
    return (
      looping &&
      !globalThis.document?.hidden &&
      performance.now() - this.lastFrame < FRAME_TIMEOUT_MS
    );
  }

  /** Makes sure that what must be shown is, by a frame or without one. */
  readonly ensureShown = (): void => {
    this.cancelTimer();
    if (!this.display.mustShow) return;
    const { flowing } = this;
    if (!flowing) this.display.show();
    const wait = flowing ? FRAME_TIMEOUT_MS : this.display.nextEventAt - performance.now();
    if (wait < Infinity)
      this.timer ??= setTimeout(
        this.ensureShown,
        wait > -1 ? Math.ceil(Math.min(wait, LONGEST_WAIT_MS)) : RETRY_MS,
      );
  };

  cancelTimer(): void {
    if (this.timer !== undefined) clearTimeout(this.timer);
    this.timer = undefined;
  }
}
