import type { ChannelSet } from './channel-set.js';

/** A run's right to write some channels of a target. Its targets that have the same action share one claim. */
export interface Claim {
  readonly run: {
    /** Whether frames are kept off one of the run's own targets, or with no ref, off a named one. */
    keepsFramesOff(ownRef?: number): boolean;
  };
  readonly channels: ChannelSet;
  /** Whether the action names the target itself, as `targeted` and `follow` do, so that it is not the run's own. */
  readonly named: boolean;
}
