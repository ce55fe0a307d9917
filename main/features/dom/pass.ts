interface Pass {
  /** What is put off until the call is over, such as tidying up after a run that has been replaced. */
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
  const { afterwards } = (pass = { afterwards: [] } as Pass);
  try {
    return call();
  } finally {
    pass = outer;
    for (const finish of afterwards.splice(0)) finish();
  }
}

export function afterPass(finish: () => void): void {
  if (pass) pass.afterwards.push(finish);
  else finish();
}
