import { progress, type Curve } from '../../easing/curve.js';
import { Quantity } from './quantity.js';
import { ROWS_WORTH_FITTING, exactShape, fittedShape, type InPlace, type Shape } from './shape.js';
import { NOTHING, UNIT, work } from './workspace.js';

export function easedAt(curve: Curve, at: number): number {
  progress[0] = at;
  curve.apply();
  return progress[0];
}

export function shapeOfCurve(curve: Curve, rows: number): Shape {
  if (curve.power) {
    const [power, pivot] = [new Quantity(curve.power), new Quantity(curve.pivot)];
    return (at) =>
      work.apply(work.loops.easeByPower, work.take(), at, work.load(power), work.load(pivot));
  }
  if (curve.isLinear)
    return (at) => work.apply(work.loops.heldTime, work.take(), at, NOTHING, NOTHING, UNIT);
  const apply: InPlace = (io) => {
    progress[0] = Math.min(Math.max(io[0], 0), 1);
    curve.apply();
    io[0] = progress[0];
  };
  if (curve.hasJumps || rows < ROWS_WORTH_FITTING) return exactShape(apply);
  return fittedShape(`curve ${curve.params.join()}`, apply);
}
