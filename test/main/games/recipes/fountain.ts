import { assign, fadeOut, sequence, spawn, to, type Scope } from 'tickwright';
import { createPool, drift, emit, random } from 'tickwright/game';

/** Has sparks stream from `nozzle`, wherever it goes, until the scope ends. */
export function startFountain(scope: Scope, nozzle: { x: number; y: number }) {
  // 2,000 a second that live 1.5 s on average are 3,000 rows. The rest is to spare.
  const sparks = createPool(scope, 3500, { x: 0, y: 0, size: 0, opacity: 1, r: 255, g: 0, b: 40 });
  const life = random(1, 2); // one number for each row, wherever it is used
  const spark = sequence(
    assign({ size: random(2, 6), g: random(80, 220) }),
    spawn(
      drift(life, { speed: random(200, 400), angle: random(-110, -70), gravity: 500 }),
      to(life, { size: 0 }),
      fadeOut(life),
    ),
  );
  scope.run(nozzle, emit(sparks, { rate: 2000, seed: 1 }, spark));
  return sparks; // draw it with bindParticles, bindInstances or WebGL
}
