import type { SharedBatch } from 'tickwright';

export type ToWorker =
  | { type: 'start'; canvas: OffscreenCanvas; meter: MessagePort }
  | { type: 'resize'; width: number; height: number }
  | { type: 'style'; instanced: boolean }
  | { type: 'field'; shared: SharedBatch };
