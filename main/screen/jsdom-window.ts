let closing: AbortController | undefined;

/**
 * Under jsdom, a signal that aborts when the window is closed. A browser ends a page's workers with the page, but Node's
 * would outlive a test file, call back into its dead window and keep Jest from exiting. jsdom has no event for this.
 */
export function jsdomClosing(): AbortSignal | undefined {
  if (!closing && globalThis.navigator?.userAgent?.includes('jsdom')) {
    const controller = (closing = new AbortController());
    const { close } = globalThis;
    globalThis.close = () => {
      controller.abort();
      close();
    };
    // A window that is closed already has no document.
    if (!globalThis.document) controller.abort();
  }
  return closing?.signal;
}
