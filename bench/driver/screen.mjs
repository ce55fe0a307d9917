import { setTimeout as sleep } from 'node:timers/promises';

/** Frames that the page made before a block are still on their way to the screen for a while. */
const DRAIN_MS = 120;
const DELIVERY_MS = 60;

/** Returns the list that screen frames will be added to as they come. Times are ms since the epoch. */
export async function recordScreen(cdp) {
  const frames = [];
  cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    frames.push({ picture: data, at: metadata.timestamp * 1000 });
    // Frames keep coming while the page closes, when there is nobody left to answer.
    cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await cdp.send('Page.startScreencast', { format: 'png', everyNthFrame: 1 });
  return frames;
}

/** The frames from one time on that differ from the frame before them. */
export function changedFrames(frames, from) {
  if (!frames.some(({ at }) => at < from)) throw new Error('The screen was not being recorded.');
  return frames.filter(({ at, picture }, i) => at >= from && picture !== frames[i - 1]?.picture);
}

/** Has the page block, and counts the distinct frames a second meanwhile. `block` takes the ms to block for. */
export async function framesInBlock(frames, windowMs, block) {
  const { from } = await block(DRAIN_MS + windowMs);
  await sleep(DELIVERY_MS);
  const inWindow = ({ at }) => at >= from + DRAIN_MS && at < from + DRAIN_MS + windowMs;
  return (changedFrames(frames, from).filter(inWindow).length * 1000) / windowMs;
}
