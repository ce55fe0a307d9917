/** Finds which of many spans of time meet a range, at a cost that follows how many do. */
export class SpanIndex {
  /** The spans' numbers, by their starts. */
  private readonly order: number[];
  private readonly sortedStarts: number[];
  /** A binary tree over `order`, with its root at 1. Each node has the latest end under it. */
  private readonly latestEnds: Float64Array;
  private readonly earliestEnd: number;

  constructor(starts: readonly number[], ends: readonly number[]) {
    this.order = [...starts.keys()].sort((a, b) => starts[a] - starts[b] || 0);
    this.sortedStarts = this.order.map((span) => starts[span]);
    this.earliestEnd = ends.reduce((least, end) => Math.min(least, end), Infinity);
    const leaves = 2 ** Math.ceil(Math.log2(starts.length));
    const tree = (this.latestEnds = new Float64Array(2 * leaves).fill(NaN));
    this.order.forEach((span, at) => (tree[leaves + at] = ends[span]));
    // The nodes past the last span stay NaN, which no range meets.
    for (let node = leaves - 1; node; node--)
      tree[node] = tree[2 * node + 1] > tree[2 * node] ? tree[2 * node + 1] : tree[2 * node];
  }

  allMeet(low: number, high: number): boolean {
    return this.earliestEnd >= low && this.sortedStarts.at(-1)! <= high;
  }

  /** The numbers of the spans that start by `high` and end at `low` or later, lowest first. */
  meeting(low: number, high: number): number[] {
    const { order, sortedStarts, latestEnds } = this;
    const found: number[] = [];
    const search = (node: number, first: number, count: number): void => {
      if (!(latestEnds[node] >= low) || sortedStarts[first] > high) return;
      if (count === 1) return void found.push(order[first]);
      search(2 * node, first, count >> 1);
      search(2 * node + 1, first + (count >> 1), count >> 1);
    };
    search(1, 0, latestEnds.length >> 1);
    return found.sort((a, b) => a - b);
  }
}
