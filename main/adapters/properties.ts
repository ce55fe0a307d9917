export const RADIANS_PER_DEGREE = Math.PI / 180;
export const DEGREES_PER_RADIAN = 180 / Math.PI;

/** A property's value if it is a number: how the adapters read channels they do not know. */
export function readNumber(target: object, name: string): number | undefined {
  const value = (target as Record<string, unknown>)[name];
  return typeof value === 'number' ? value : undefined;
}

export function writeNumber(target: object, name: string, value: number): void {
  (target as Record<string, number>)[name] = value;
}
