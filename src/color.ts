/** Red, green and blue in 0..255, and alpha in 0..1. */
export type Rgba = [r: number, g: number, b: number, alpha: number];

const PART = '([-+]?[\\d.]+(?:e[-+]?\\d+)?)(%|deg)?';
const FUNCTION = /* @__PURE__ */ new RegExp(
  `^(rgb|hsl)a?\\(\\s*${PART}[\\s,]+${PART}[\\s,]+${PART}(?:[\\s,/]+${PART})?\\s*\\)$`,
);

const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);

function fromHsl(hue: number, saturation: number, lightness: number): number[] {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  // Each of red, green and blue is strongest at its own hue, and fades between 60 and 120 degrees from that.
  return [0, 120, 240].map((own) => {
    const away = Math.abs(((((hue - own) % 360) + 540) % 360) - 180);
    return 255 * (lightness + reach * (1 - 2 * clamp(away / 60 - 1, 1)));
  });
}

/** Reads the colours that need no browser: hexadecimal, `rgb()` and `hsl()`. */
export function parseColor(given: string): Rgba | undefined {
  const text = given.trim().toLowerCase();
  if (/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(text)) {
    const digits = text.length < 7 ? text.replace(/\w/g, '$&$&') : text;
    const [r, g, b, alpha = 255] = digits.match(/\w\w/g)!.map((pair) => parseInt(pair, 16));
    return [r, g, b, alpha / 255];
  }
  const [, space, ...words] = FUNCTION.exec(text) ?? [];
  if (!space) return undefined;
  const part = (index: number, whole: number): number =>
    Number(words[2 * index] ?? whole) * (words[2 * index + 1] === '%' ? whole / 100 : 1);
  const rgb =
    space === 'rgb'
      ? [0, 1, 2].map((index) => clamp(part(index, 255), 255))
      : fromHsl(part(0, 360), clamp(part(1, 100) / 100, 1), clamp(part(2, 100) / 100, 1));
  const color = [...rgb, clamp(part(3, 1), 1)] as Rgba;
  return color.every(Number.isFinite) ? color : undefined;
}
