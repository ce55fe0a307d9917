import type { SharedBatch } from 'tickwright';

export type ToWorker =
  | { type: 'start'; canvas: OffscreenCanvas; meter: MessagePort }
  | { type: 'resize'; width: number; height: number }
  | { type: 'field'; shared: SharedBatch };
