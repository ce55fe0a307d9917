/** What the scenes of the edges suite ask of a library. All motion is linear, and along x. */
export interface Mover {
  /** Sets an element going in the way that suits the compositor best, and returns what takes it back. */
  slide(box: HTMLElement, x: number, seconds: number): () => void;
  /** Moves an element or an object to `x`, in place of any motion that it has. */
  moveTo(target: object, x: number, seconds: number): PromiseLike<unknown>;
  /** Makes a paused motion through some places, and returns what shows a time of it. */
  scrubber(box: HTMLElement, places: number[], seconds: number): (time: number) => void;
}
