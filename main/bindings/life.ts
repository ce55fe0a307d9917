/** The `signal` of a component's scope. It outlasts the real scopes behind that, which come and go with the effects. */
export class Life {
  private controller: AbortController | undefined;
  private hasEnded = false;

  constructor(private readonly outer?: Life) {}

  private get isOver(): boolean {
    return this.hasEnded || !!this.outer?.isOver;
  }

  get signal(): AbortSignal {
    if (this.controller) return this.controller.signal;
    const { signal } = (this.controller = new AbortController());
    if (this.isOver) this.end();
    else this.outer?.signal.addEventListener('abort', this.end, { signal });
    return signal;
  }

  readonly end = (): void => {
    this.hasEnded = true;
    this.controller?.abort();
  };
}
