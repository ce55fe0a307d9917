/** Frames that have not come for this long are taken to have stopped, as in a hidden tab. */
const FRAME_TIMEOUT_MS = 100;
const RETRY_MS = 4;

/** What the loop drives. */
interface Display {
  /** Shows the values for a frame's timestamp, or with none the newest there are. */
  show(now?: number): void;
  /** Whether something is waiting to be shown that must not depend on frames. */
  readonly mustShow: boolean;
  /** Whether events are waiting for the screen to reach their time. */
  readonly hasEvents: boolean;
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
    if (flowing || this.display.hasEvents)
      this.timer ??= setTimeout(this.ensureShown, flowing ? FRAME_TIMEOUT_MS : RETRY_MS);
  };

  cancelTimer(): void {
    if (this.timer !== undefined) clearTimeout(this.timer);
    this.timer = undefined;
  }
}
