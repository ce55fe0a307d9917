import {
  assign,
  createRuntime,
  enter,
  fadeIn,
  fromTo,
  keyframes,
  startStyle,
  targeted,
  to,
} from 'tickwright';

const runtime = createRuntime();

runtime.run({ scaleX: 1, scaleY: 1 }, to(1, { scale: 2 }));
// @ts-expect-error A target with no scaleX has no scale.
runtime.run({ x: 0 }, to(1, { scale: 2 }));
runtime.run({ ink: '#000' }, fromTo(1, { ink: '#111' }, { ink: '#fff' }));
// @ts-expect-error Both ends name each key.
fromTo(1, { x: 0, y: 0 }, { x: 1 });
runtime.run(document.body, assign({ display: 'none', opacity: null }), { compositor: false });
runtime.run(window, to(1, { scrollY: 500 }), { reducedMotion: 'never' });
runtime.play(targeted(document.querySelectorAll('p'), (index) => fadeIn(index), { stagger: 0.1 }));
// @ts-expect-error The targets of a list must have the key too.
targeted([{ x: 0 }], to(1, { hp: 1 }));
keyframes(1, { x: [0, 1, 2] }, { easing: ['quadIn', ['powerIn', 3]] });
Object.assign(document.body.style, startStyle(enter(1, { opacity: 0 })));
