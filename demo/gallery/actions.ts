// The gallery shows this file's text beside each example, so what is shown is what runs.
// examples.ts finds an example by its indented name.
import {
  assign,
  bezierBy,
  bezierTo,
  blink,
  by,
  callFunc,
  cardinalSplineBy,
  cardinalSplineTo,
  catmullRomBy,
  catmullRomTo,
  delay,
  ease,
  enter,
  fadeIn,
  fadeOut,
  fadeTo,
  flipX,
  flipY,
  follow,
  followPath,
  frames,
  from,
  fromTo,
  glide,
  hide,
  jumpBy,
  jumpTo,
  keyframes,
  label,
  lookAt,
  moveBy,
  moveTo,
  orbitCamera,
  orientTo,
  place,
  removeSelf,
  repeat,
  repeatForever,
  reverse,
  reverseTime,
  rotateBy,
  rotateTo,
  scaleBy,
  scaleTo,
  sequence,
  show,
  skewBy,
  skewTo,
  spawn,
  speed,
  springTo,
  targeted,
  timeline,
  tintBy,
  tintTo,
  to,
  toggleVisibility,
  transformTo,
  tween,
  yoyo,
  type Action,
  type Target,
} from 'tickwright';

/** What an example may use beside its own target. */
export interface Props {
  dot: Target;
  say: (text: string) => void;
}

type Family = Record<string, (props: Props) => Action>;

export const move: Family = {
  moveBy: () => moveBy(1, { x: 120 }),
  moveTo: () => moveTo(1, { x: 60, y: -30 }),
  jumpBy: () => jumpBy(1.5, { x: 120, y: 0 }, -36, 3),
  jumpTo: () => jumpTo(1, { x: 60, y: 30 }, -50, 1),
  bezierBy: () =>
    bezierBy(1.5, [
      { x: 40, y: -110 },
      { x: 80, y: 110 },
      { x: 120, y: 0 },
    ]),
  bezierTo: () =>
    bezierTo(1.5, [
      { x: 160, y: -70 },
      { x: -160, y: -70 },
      { x: 60, y: 30 },
    ]),
  catmullRomBy: () =>
    catmullRomBy(1.5, [
      { x: 0, y: 0 },
      { x: 60, y: -35 },
      { x: 120, y: 30 },
    ]),
  catmullRomTo: () =>
    catmullRomTo(1.5, [
      { x: -60, y: 0 },
      { x: 0, y: 35 },
      { x: 60, y: -30 },
    ]),
  cardinalSplineBy: () =>
    cardinalSplineBy(
      1.5,
      [
        { x: 0, y: 0 },
        { x: 60, y: -35 },
        { x: 120, y: 30 },
      ],
      1,
    ),
  cardinalSplineTo: () =>
    cardinalSplineTo(
      1.5,
      [
        { x: -60, y: 0 },
        { x: 0, y: 35 },
        { x: 60, y: -30 },
      ],
      -1,
    ),
  followPath: () => followPath(2.5, 'M-60 0Q-60-32-20-32H30a32 32 0 010 64H-60', { orient: true }),
};

export const transform: Family = {
  rotateBy: () => rotateBy(1.5, 450),
  rotateTo: () => rotateTo(1, 270),
  scaleBy: () => scaleBy(1, 2.5),
  scaleTo: () => scaleTo(1, { x: 3, y: 0.6 }),
  skewBy: () => skewBy(1, { x: 40, y: 0 }),
  skewTo: () => skewTo(1, { x: -20, y: -25 }),
  orientTo: () => orientTo(1.5, { x: 0.1, y: 0.3, z: 0.9, w: 0.3 }),
  transformTo: () => transformTo(1.5, [0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 50, 0, 0, 1]),
};

export const look: Family = {
  fadeIn: () => fadeIn(1),
  fadeOut: () => fadeOut(1),
  fadeTo: () => fadeTo(1, 0.3),
  tintBy: () => tintBy(1, { r: -160, g: 40, b: 90 }),
  tintTo: () => tintTo(1, { r: 255, g: 90, b: 160 }),
  blink: () => blink(2, 4),
  frames: () => frames(1.5, 5),
};

export const instant: Family = {
  show: () => sequence(delay(0.6), show(), delay(0.6)),
  hide: () => sequence(delay(0.6), hide(), delay(0.6)),
  toggleVisibility: () => repeat(sequence(delay(0.4), toggleVisibility()), 4),
  place: () => sequence(delay(0.6), place({ x: 60, y: -20 }), delay(0.6)),
  flipX: () => sequence(delay(0.6), flipX(true), delay(0.6)),
  flipY: () => sequence(rotateBy(0.6, -90), flipY(true), delay(0.6)),
  removeSelf: () => sequence(moveBy(1, { x: 60 }), removeSelf()),
  callFunc: ({ say }) =>
    sequence(
      moveBy(1, { x: 60 }),
      callFunc(() => say('Arrived')),
    ),
  label: () =>
    timeline([
      [moveBy(0.8, { x: 60 }), 0],
      [label('there'), 0.8],
      [rotateBy(0.8, 180), 'there'],
    ]),
};

export const compose: Family = {
  sequence: () => sequence(moveBy(0.8, { x: 120 }), rotateBy(0.6, 180)),
  spawn: () => spawn(moveBy(1.4, { x: 120 }), rotateBy(0.7, 360)),
  delay: () => sequence(delay(0.8), moveBy(0.6, { x: 120 })),
  repeat: () => repeat(ease(moveBy(0.5, { x: 40 }), 'quadInOut'), 3),
  repeatForever: () => repeatForever(ease(rotateBy(0.75, 90), 'backOut')),
  reverse: () => reverse(ease(moveBy(1, { x: -120 }), 'bounceOut')),
  reverseTime: () => reverseTime(ease(moveTo(1, { x: 60 }), 'cubicIn')),
  yoyo: () => yoyo(ease(moveBy(0.8, { x: 120 }), 'quadOut')),
  speed: () => sequence(moveBy(1, { x: 60 }), speed(moveBy(1, { x: 60 }), 4)),
  targeted: ({ dot }) => sequence(moveBy(0.6, { x: 40 }), targeted(dot, moveBy(0.6, { x: 80 }))),
  timeline: () =>
    timeline([
      [moveBy(1, { x: 120 }), 0],
      [rotateBy(0.5, 90), '<'],
      [fadeTo(0.4, 0.2), '+=0.2'],
    ]),
};

export const functions: Family = {
  tween: () => tween(1, 'radius', 0, 16),
  follow: ({ dot }) => spawn(targeted(dot, jumpBy(3, { x: 70, y: 0 }, -30, 3)), follow(dot)),
  lookAt: ({ dot }) => spawn(targeted(dot, yoyo(moveBy(1.5, { x: 70 }))), lookAt(dot)),
  orbitCamera: () => orbitCamera(3, { radius: 60, deltaAngleZ: 360 }),
};

export const anyProperty: Family = {
  to: () => to(1, { x: 60, radius: 16 }),
  by: () => by(1, { x: 120, radius: -8 }),
  from: () => from(1, { y: -40, opacity: 0 }),
  enter: () => sequence(delay(0.5), enter(1, { y: -40, opacity: 0 })),
  fromTo: () => fromTo(1, { x: -60, scale: 0.5 }, { x: 60, scale: 1.5 }),
  assign: () => sequence(delay(0.5), assign({ x: 60, radius: 16 }), delay(0.5)),
  keyframes: () => keyframes(2, { x: [-60, 60, 0], y: [0, -35, 35, 0] }),
  glide: () => glide({ x: 500 }, { max: 50 }),
  springTo: () => springTo({ x: 30 }, { stiffness: 120, damping: 7 }),
};

export const customEasing: Family = {
  powerIn: () => ease(moveBy(1.2, { x: 120 }), ['powerIn', 6]),
  elasticOut: () => ease(moveBy(1.2, { x: 120 }), ['elasticOut', 0.6]),
  cubicBezier: () => ease(moveBy(1.2, { x: 120 }), 'cubic-bezier(0.1, 0.9, 0.9, 0.1)'),
  steps: () => ease(moveBy(1.2, { x: 120 }), 'steps(5)'),
  linearPoints: () => ease(moveBy(1.2, { x: 120 }), 'linear(0, 0.8 30%, 0.4 60%, 1)'),
  function: () => ease(moveBy(1.2, { x: 120 }), (t) => t + Math.sin(t * 6 * Math.PI) / 12),
};
