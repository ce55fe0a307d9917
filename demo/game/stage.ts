import { type FrameReport, sharedNow, type Span } from './frame-log.js';

const BLOCK_MS = 1000;

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function showProblem(message: string): void {
  byId('problem').textContent = `This page cannot run here: ${message}`;
  byId('problem').hidden = false;
}

/** Wires the block button and the frame figures. Returns the port for the worker's `logFrames`. */
export function connectFrameMeter(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const button = byId<HTMLButtonElement>('block');
  port1.onmessage = ({ data }: MessageEvent<FrameReport>) => {
    if ('fps' in data) byId('fps').textContent = String(data.fps);
    else byId('blocked').textContent = String(data.framesInSpan);
    button.disabled = false;
  };
  button.addEventListener('click', () => {
    const from = sharedNow();
    const span: Span = { from, to: from + BLOCK_MS };
    while (sharedNow() < span.to);
    port1.postMessage(span);
  });
  return port2;
}
