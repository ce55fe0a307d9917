import { Container, Sprite, Texture, Ticker } from 'pixi.js';
import { bareLoop } from '../bare/loop.js';
import { planMotion, RADIANS, type MotionPlan } from '../motion-plan.js';
import { pick, watch, type Contender, type Prepare } from '../trial.js';

const contenders: Record<string, (sprites: Sprite[], plan: MotionPlan) => Promise<Contender>> = {
  async shared(sprites, plan) {
    const { pixiAdapter } = await import('tickwright/pixi');
    const { oneRunEach } = await import('../tickwright.js');
    return oneRunEach(sprites, plan, { adapters: [pixiAdapter] });
  },

  // PixiPlugin is a convenience over these same properties, and is not needed for them.
  async gsap(sprites, { to, seconds }) {
    const { gsap } = await import('gsap');
    return {
      start() {
        for (let i = 0; i < sprites.length; i++) {
          const { x, y } = to[i];
          const rotation = to[i].rotation * RADIANS;
          gsap.to(sprites[i], { x, y, rotation, duration: seconds[i], ease: 'power1.out' });
        }
      },
    };
  },

  async 'pixijs-actions'(sprites, { to, seconds }) {
    const { Action, registerPixiJSActionsMixin } = await import('pixijs-actions');
    registerPixiJSActionsMixin(Container);
    Ticker.shared.add((ticker) => Action.tick(ticker.deltaMS));
    return {
      start() {
        for (let i = 0; i < sprites.length; i++) {
          const move = Action.moveTo(to[i].x, to[i].y, seconds[i]).setTiming('easeOutQuad');
          const turn = Action.rotateTo(to[i].rotation * RADIANS, seconds[i]).setTiming(
            'easeOutQuad',
          );
          sprites[i].run(Action.group([move, turn]));
        }
      },
    };
  },

  bare: (sprites, plan) =>
    bareLoop(plan, 64, (earlier, later, blend) => {
      for (let i = 0, at = 0; i < sprites.length; i++, at += 3) {
        const sprite = sprites[i];
        sprite.position.set(
          earlier[at] + (later[at] - earlier[at]) * blend,
          earlier[at + 1] + (later[at + 1] - earlier[at + 1]) * blend,
        );
        sprite.rotation = (earlier[at + 2] + (later[at + 2] - earlier[at + 2]) * blend) * RADIANS;
      }
    }),
};

export const prepare: Prepare = async (contender, count) => {
  const plan = planMotion(count);
  const stage = new Container();
  const sprites = plan.from.map(({ x, y, rotation }) =>
    stage.addChild(new Sprite({ texture: Texture.WHITE, x, y, rotation: rotation * RADIANS })),
  );
  return {
    ...(await pick(contenders, contender)(sprites, plan)),
    watched: watch(
      sprites,
      (s) => s.x,
      (s) => s.y,
      (s) => s.rotation,
    ),
  };
};
