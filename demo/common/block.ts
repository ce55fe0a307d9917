/** Blocks the main thread for some seconds, once what has just been changed is on screen. */
export async function block(seconds: number): Promise<void> {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  const until = performance.now() + 1000 * seconds;
  while (performance.now() < until);
}
