interface Pass {
  /** What takes back each change to a property, if the call throws. */
  readonly undoers: (() => void)[];
  /** What is put off until the call is over, such as hiding an element that was shown to be measured. */
  readonly afterwards: (() => void)[];
}

/** The call that is reading targets, if any. */
export let pass: Pass | undefined;

/**
 * Makes a call in which styles are taken to stay as they are, so that a property is computed once for
 * all its channels, and a hidden parent laid out once for all its children.
 */
export function inOnePass<T>(call: () => T): T {
  const outer = pass;
  const { undoers, afterwards } = (pass = { undoers: [], afterwards: [] } as Pass);
  try {
    return call();
  } catch (error) {
    for (const undo of undoers.reverse()) undo();
    throw error;
  } finally {
    undoers.length = 0;
    pass = outer;
    for (const finish of afterwards.splice(0)) finish();
  }
}
