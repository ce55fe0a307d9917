import { recipeOf, type Action } from '../../../src/actions/action.js';
import { refuse } from '../../../src/check.js';

interface EnterAndExit {
  readonly enter?: Action | undefined;
  readonly exit?: Action | undefined;
}

export function checkEnterAndExit(where: string, { enter, exit }: EnterAndExit): void {
  if (enter !== undefined) recipeOf(where, enter, 'enter');
  if (exit !== undefined && recipeOf(where, exit, 'exit').duration === Infinity)
    refuse(where, 'exit', 'an action that ends', Infinity);
}
