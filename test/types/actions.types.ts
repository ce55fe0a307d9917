// Checked by tsc, and never run. An expected error that does not come is itself an error.
import { by, ease, from, keyframes, moveBy, repeat, sequence, spawn, springTo } from 'tickwright';
import { targeted, timeline, to, tween, yoyo, type Runtime } from 'tickwright';
import { defineAction } from 'tickwright/worker';

declare const runtime: Runtime;
declare const element: HTMLElement;
const hero = { x: 0, health: 100 };
const slide = moveBy(1, { x: 1 });

ease(slide, 'quadOut');
ease(slide, ['elasticOut', 0.4]);
ease(slide, 'cubic-bezier(0.2, 0, 0, 1)');
// @ts-expect-error a misspelt easing
ease(slide, 'quadout');
// @ts-expect-error quad takes no number
ease(slide, ['quadIn', 2]);
// @ts-expect-error a point has no w
moveBy(1, { w: 1 });

runtime.run(hero, sequence(slide, to(1, { health: 0 })));
runtime.run([hero], (index) => by(1, { health: index }), { onUpdate: (target) => target.health });
runtime.run(element, to(1, { width: '50%' }));
// @ts-expect-error the target has no mana
runtime.run(hero, to(1, { mana: 0 }));
// @ts-expect-error nor have the targets of a list
runtime.run([hero], by(1, { mana: 0 }));
// @ts-expect-error nor for an action made by index
runtime.run([hero], () => from(1, { mana: 0 }));
// @ts-expect-error the key is carried through containers
runtime.run(hero, repeat(spawn(slide, yoyo(ease(tween(1, 'mana', 0, 1), 'quadIn'))), 2));
const drained = timeline([
  [slide, 0],
  [keyframes(1, { mana: [0, 1] }), '<'],
]);
// @ts-expect-error and through a timeline
runtime.run(hero, drained);
// @ts-expect-error a velocity for a property that does not spring
springTo({ x: 1 }, { velocity: { y: 1 } });

const drain = defineAction({
  name: 'drain',
  channels: ['mana'],
  update(t, values, amount: number) {
    values.mana -= amount * t;
  },
});
runtime.run({ mana: 1 }, drain(1, 5));
// @ts-expect-error a custom action's channels count too
runtime.run(hero, drain(1, 5));
// @ts-expect-error and so do its parameters
drain(1, 'five');

// A target whose type is generic, values typed by an interface, and `set` and `targeted`.

interface Place {
  x: number;
}
export class Hero {
  hp = 1;
  x = 0;
  heal(place: Place): void {
    runtime.run(this, to(1, { hp: 9 }));
    runtime.set(this, place);
    // @ts-expect-error: it has no such property
    runtime.run(this, to(1, { hq: 9 }));
    // @ts-expect-error: it has no such property
    runtime.set({ hp: 1 }, { hq: 9 });
    // @ts-expect-error: it has no such property
    targeted({ hp: 1 }, to(1, { hq: 9 }));
  }
}
export function widen<E extends HTMLElement>(element: E): E {
  runtime.run(element, to(1, { width: 9 }));
  return element;
}
