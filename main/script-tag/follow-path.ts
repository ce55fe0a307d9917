import { followPath as followData } from '../index.js';
import { followPath as followShape } from '../svg.js';

type Follow = typeof followData & typeof followShape;

/** Two entries export this name, and the global has one place for both. */
export const followPath = ((seconds: never, path: never, options: never) =>
  (typeof path === 'string' || Array.isArray(path) ? followData : followShape)(
    seconds,
    path,
    options,
  )) as Follow;
