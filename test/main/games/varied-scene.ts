import { createRuntime, perRow, type Playback, type Runtime } from 'tickwright';
import { KINDS, resolve, type Spec, type Varied } from './varied-actions.js';

export const MANY = 265;
export const FEW = 2 * KINDS;
// prettier-ignore
const start = (row: number) => ({
  x: 3 + (row % KINDS), y: -7, rotation: 20, scaleX: 2, scaleY: 0.5, opacity: 0.5, visible: 1, heat: 1, frame: 0,
  z: 4, rotationX: 10, rotationY: -30, scaleZ: 1,
});

export type Kind = 'batch' | 'batch with an action for each' | 'list' | 'action for each';

/** Some targets in a runtime of their own. Commands for one target go to the first few, and the last few get none. */
export class Scene {
  readonly runtime: Runtime;
  readonly playbacks: Playback[] = [];
  readonly errors: Error[] = [];
  readonly calls: number[];
  private readonly all;

  constructor(
    private readonly kind: Kind,
    private readonly count: number,
    gapless: boolean,
  ) {
    const onError = (error) => this.errors.push(error);
    this.runtime = createRuntime({
      transport: 'inline',
      clock: 'manual',
      tickRate: 64,
      gapless,
      onError,
    });
    const objects = Array.from({ length: count }, (_, index) => ({ ...start(index), index }));
    const columns = Object.keys(start(0)).map((name) => [name, objects.map((each) => each[name])]);
    this.all = kind.startsWith('batch')
      ? this.runtime.batch(count, Object.fromEntries(columns))
      : objects;
    this.calls = objects.map(() => 0);
  }

  private byRow = ({ numbers }: Varied) =>
    perRow(Array.from({ length: this.count }, (_, row) => numbers[row % KINDS]));
  private onCall = ({ index }) => this.calls[index]++;
  private actionFor = (spec: Spec, row: number) =>
    resolve(spec, ({ numbers }) => numbers[row % KINDS], this.onCall);

  async give([verb, first, second]: Spec) {
    const { runtime, all, playbacks } = this;
    const playback = playbacks[(first as number) % playbacks.length];
    const one = () => all.at(first);
    if (verb === 'step') await runtime.step(first as number);
    else if (verb === 'run') {
      const action = this.kind.endsWith('each')
        ? (row) => this.actionFor(first as Spec, row)
        : resolve(first, this.byRow, this.onCall);
      const options = resolve(second, (stagger) => stagger);
      const { numbers = Array(KINDS).fill(options.stagger) } = options.stagger;
      const stagger = this.byRow({ numbers });
      playbacks.push(runtime.run(all, action, { ...options, stagger, tag: 'all' }));
    } else if (verb === 'setAll') runtime.set(all, resolve(first, this.byRow));
    else if (verb === 'setOne') runtime.set(one(), second as never);
    else if (verb === 'runOne') runtime.run(one(), this.actionFor(second as Spec, first as number));
    else if (verb.endsWith('One')) runtime[verb.slice(0, -3)](one());
    else if (verb === 'speed') playback.speed = second as number;
    else if (verb !== 'finish' || playback.duration < Infinity) playback[verb](second);
  }

  /** The first and the last few targets. */
  look() {
    const rows = Array.from({ length: FEW }, (_, at) => (at < KINDS ? at : this.count - FEW + at));
    return rows.map((row) => ({
      ...Object.fromEntries(
        Object.keys(start(0)).map((name) => [
          name,
          +(this.kind.startsWith('batch') ? this.all.values[name][row] : this.all[row][name]),
        ]),
      ),
      calls: this.calls[row],
    }));
  }
}
