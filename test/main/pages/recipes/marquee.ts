import { fromTo, repeatForever, to, type Scope } from 'tickwright';

// The track holds its content twice, so half of its width is one lap.
export function marquee(scope: Scope, track: HTMLElement) {
  const loop = scope.run(track, repeatForever(fromTo(20, { x: '0%' }, { x: '-50%' })));
  const pace = (speed: number) =>
    scope.run(loop, to(0.4, { speed }), { tag: 'pace', replace: true });
  track.addEventListener('pointerenter', () => pace(0.2));
  track.addEventListener('pointerleave', () => pace(1));
  return loop;
}
