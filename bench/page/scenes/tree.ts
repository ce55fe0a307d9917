// An endless lap: an eased move, a turn with a fade out and in, and a bezier back to the start.
import { planMotion, type Pose } from '../motion-plan.js';
import { pick, watch, type Contender, type Prepare } from '../trial.js';

type Node = Pose & { opacity: number };

const MOVE_SECONDS = 0.6;
const TURN_SECONDS = 0.6;
const CURVE_SECONDS = 0.8;
/** Starts are spread over one lap, so that every part of it runs in every frame. */
const LAP_SECONDS = MOVE_SECONDS + TURN_SECONDS + CURVE_SECONDS;
const MOVE = { x: 120, y: 40 };
const FAINT = 0.2;
/** Relative to where the move ends. */
const CURVE = [
  { x: 30, y: 90 },
  { x: -150, y: 60 },
  { x: -MOVE.x, y: -MOVE.y },
] as const;

type AddCurve = (timeline: gsap.core.Timeline, node: Node) => void;

async function gsapTimelines(nodes: Node[], addCurve: AddCurve): Promise<Contender> {
  const { gsap } = await import('gsap');
  // Slow first frames must not hold GSAP's clock back, or its warm-up would end before a lap has.
  gsap.ticker.lagSmoothing(0);
  gsap.defaults({ ease: 'none' });
  return {
    start() {
      nodes.forEach((node, i) => {
        const timeline = gsap
          .timeline({ repeat: -1, delay: (i * LAP_SECONDS) / nodes.length })
          .to(node, {
            x: node.x + MOVE.x,
            y: node.y + MOVE.y,
            duration: MOVE_SECONDS,
            ease: 'power1.out',
          })
          .to(node, { rotation: node.rotation + 360, duration: TURN_SECONDS })
          .to(node, { opacity: FAINT, duration: TURN_SECONDS / 2, yoyo: true, repeat: 1 }, '<');
        addCurve(timeline, node);
      });
    },
  };
}

/** One axis of the curve, as an easing from its start to its end. */
function curveEasing(axis: 'x' | 'y'): (t: number) => number {
  const [first, second, end] = CURVE.map((point) => point[axis]);
  return (t) => (3 * (1 - t) * t * ((1 - t) * first + t * second)) / end + t * t * t;
}

const contenders: Record<string, (nodes: Node[]) => Promise<Contender>> = {
  async shared(nodes) {
    const { bezierBy, ease, fadeTo, moveBy, repeatForever, rotateBy, sequence, spawn } =
      await import('tickwright');
    const runtime = await (await import('../tickwright.js')).drivenRuntime();
    return {
      start() {
        const flicker = sequence(fadeTo(TURN_SECONDS / 2, FAINT), fadeTo(TURN_SECONDS / 2, 1));
        const lap = sequence(
          ease(moveBy(MOVE_SECONDS, MOVE), 'quadOut'),
          spawn(rotateBy(TURN_SECONDS, 360), flicker),
          bezierBy(CURVE_SECONDS, [...CURVE]),
        );
        runtime.run(nodes, repeatForever(lap), { stagger: LAP_SECONDS / nodes.length });
      },
      stats: () => runtime.stats(),
    };
  },

  // The way GSAP documents for a curve.
  async gsap(nodes) {
    const { gsap } = await import('gsap');
    gsap.registerPlugin((await import('gsap/MotionPathPlugin')).MotionPathPlugin);
    return gsapTimelines(nodes, (timeline, node) => {
      const start = { x: node.x + MOVE.x, y: node.y + MOVE.y };
      const path = [start, ...CURVE.map(({ x, y }) => ({ x: start.x + x, y: start.y + y }))];
      timeline.to(node, { motionPath: { path, type: 'cubic' }, duration: CURVE_SECONDS });
    });
  },

  // The same curve with no plugin, which spares GSAP the measuring of a path.
  'gsap-eases'(nodes) {
    const easeX = curveEasing('x');
    const easeY = curveEasing('y');
    return gsapTimelines(nodes, (timeline, node) => {
      timeline
        .to(node, { x: node.x, duration: CURVE_SECONDS, ease: easeX })
        .to(node, { y: node.y, duration: CURVE_SECONDS, ease: easeY }, '<');
    });
  },
};

export const prepare: Prepare = async (contender, count) => {
  const nodes = planMotion(count).from.map(({ x, y, rotation }) => ({
    x,
    y,
    rotation,
    opacity: 1,
  }));
  return {
    ...(await pick(contenders, contender)(nodes)),
    // No one channel moves all through the lap, so the check is given their sum.
    watched: watch(nodes, (node) => node.x + node.y + node.rotation + node.opacity),
  };
};
