const KEPT_FRAMES = 180;
const AXIS_WIDTH = 90;
const FRAME_AT_60_HZ = 1000 / 60;

/** The latest frames' milliseconds for one line of the plot. */
export class Series {
  readonly samples: number[] = [];
  readonly colour: string;

  constructor(colourProperty: string) {
    this.colour = getComputedStyle(document.documentElement).getPropertyValue(colourProperty);
  }

  add(milliseconds: number): void {
    if (this.samples.push(milliseconds) > KEPT_FRAMES) this.samples.shift();
  }

  recentMean(): number {
    const recent = this.samples.slice(-30);
    return recent.reduce((sum, sample) => sum + sample, 0) / (recent.length || 1);
  }
}

export function drawPlot(canvas: HTMLCanvasElement, lines: readonly Series[]): void {
  const { width, height } = canvas;
  const context = canvas.getContext('2d')!;
  // The few tallest samples may run off the top: one hitch should not flatten all the rest.
  const tallest = lines.flatMap((line) => line.samples).sort((a, b) => b - a)[5] ?? 0;
  const ceiling = 2 * FRAME_AT_60_HZ * Math.max(1, Math.ceil(tallest / (2 * FRAME_AT_60_HZ)));
  const heightOf = (milliseconds: number): number =>
    12 + (height - 24) * (1 - milliseconds / ceiling);

  context.clearRect(0, 0, width, height);
  context.font = '20px monospace';
  context.textBaseline = 'middle';
  for (const level of [0, ceiling / 2, ceiling]) {
    context.fillStyle = '#273042';
    context.fillRect(AXIS_WIDTH, heightOf(level) - 1, width, 2);
    context.fillStyle = '#97a3b9';
    context.fillText(`${level.toFixed(0)} ms`, 0, heightOf(level));
  }

  context.lineWidth = 3;
  context.lineJoin = 'round';
  for (const { samples, colour } of lines) {
    context.beginPath();
    samples.forEach((sample, index) => {
      const age = (samples.length - 1 - index) / (KEPT_FRAMES - 1);
      context.lineTo(width - age * (width - AXIS_WIDTH), heightOf(sample));
    });
    context.strokeStyle = colour;
    context.stroke();
  }
}
