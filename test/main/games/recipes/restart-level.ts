import { moveTo, type Scope } from 'tickwright';
import { task } from 'tickwright/game';

type Enemy = { x: number; destroy(): void };

/** Starts a level, and returns what starts it again. */
export function startLevel(game: Scope, makeEnemy: () => Enemy, onWon: () => void) {
  let level: Scope | undefined;

  function* attack(scope: Scope) {
    const enemy = makeEnemy();
    try {
      yield scope.run(enemy, moveTo(2, { x: 200 }));
    } finally {
      enemy.destroy(); // when it arrives, and also when the level ends first
    }
  }

  function restart() {
    level?.dispose(); // nothing of the old level runs after this line
    const scope = (level = game.scope());
    task(scope, function* () {
      const attacks = [];
      for (let count = 0; count < 3; count++) {
        attacks.push(task(scope, () => attack(scope)));
        yield 0.5;
      }
      yield attacks;
      onWon();
    });
  }

  restart();
  return restart;
}
