/** A list that keeps none of its items alive, and does not grow with those that are collected. */
export class WeakList<T extends object> {
  private refs: WeakRef<T>[] = [];
  private pruneAt = 64;

  add(item: T): void {
    if (this.refs.push(new WeakRef(item)) <= this.pruneAt) return;
    this.refs = this.refs.filter((ref) => ref.deref());
    this.pruneAt = 2 * this.refs.length + 64;
  }

  newestFirst(): T[] {
    return this.refs
      .map((ref) => ref.deref())
      .filter((item) => !!item)
      .reverse();
  }
}
