// One filled path that morphs from one wavy ring to another.
import { pick, watch, type Contender, type Trial } from '../trial.js';

const SVG = 'http://www.w3.org/2000/svg';
/** This outlasts a trial. */
const SECONDS = 8;

export function ringPoint(part: number, lobes: number): string {
  const angle = 2 * Math.PI * part;
  const radius = 200 + 60 * Math.sin(lobes * angle);
  return [Math.cos(angle), Math.sin(angle)].map((at) => (300 + radius * at).toFixed(2)).join(' ');
}

async function withGsap(path: Element, morphSVG: gsap.TweenVars['morphSVG']): Promise<Contender> {
  const { gsap } = await import('gsap');
  gsap.registerPlugin((await import('gsap/MorphSVGPlugin')).MorphSVGPlugin);
  return { start: () => void gsap.to(path, { morphSVG, duration: SECONDS, ease: 'none' }) };
}

const contenders: Record<string, (path: Element, goal: string) => Promise<Contender>> = {
  gsap: withGsap,
  // A given shapeIndex spares GSAP its search for the start point, as its docs advise for a quick start.
  'gsap-indexed': (path, shape) => withGsap(path, { shape, shapeIndex: 0 }),
  async tickwright(path, goal) {
    const { morphTo } = await import('tickwright/svg');
    const runtime = await (await import('../tickwright.js')).drivenRuntime();
    return {
      start: () => void runtime.run(path, morphTo(SECONDS, goal)),
      stats: () => runtime.stats(),
    };
  },
};

/** A number that changes when the first points of a path do. */
function fingerprint(path: Element): number {
  let hash = 0;
  for (const character of path.getAttribute('d')!.slice(0, 400))
    hash = (hash * 31 + character.charCodeAt(0)) | 0;
  return hash;
}

export async function prepareMorph(contender: string, start: string, goal: string): Promise<Trial> {
  const svg = document.body.appendChild(document.createElementNS(SVG, 'svg'));
  svg.setAttribute('width', '600');
  svg.setAttribute('height', '600');
  const path = svg.appendChild(document.createElementNS(SVG, 'path'));
  path.setAttribute('d', start);
  return {
    ...(await pick(contenders, contender)(path, goal)),
    watched: watch([path], fingerprint),
  };
}
