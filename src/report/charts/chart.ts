/** A figure of the report, not yet drawn: drawing is slow, so a large study draws only some. */
export interface Chart {
  /** Becomes part of its file's name. */
  name: string;
  title: string;
  caption: string;
  /** Its data and protocol, which the page gives in a heading and its own file must carry along. */
  about?: string;
  draw(): Promise<string> | string;
}

export interface DrawnChart extends Omit<Chart, 'draw'> {
  path: string;
  svg: string;
}

export const FONT = "'Helvetica Neue', Helvetica, Arial, sans-serif";

// A chart's file is drawn for white paper. The page's dark theme replaces these colours wherever a chart uses them.
export const PAPER = 'white';
export const INK = '#1f2933';
export const ACCENT = '#1d63a8';
export const GRID = '#edf0f3';

export const MUTED = '#7b8794';

/** Far apart in both themes. So the blue is not the accent, which the dark theme makes as light as the cyan. */
export const PALETTE = [
  ...['#2b7bd6', '#e07b14', '#1a9070', '#d1384a', '#9457d0', INK, '#e884c4', '#a3a622'],
  ...['#17becf', '#96603c', '#f2cf3a', '#7cd47f', '#ff9d8a', MUTED, '#c2188f', '#4f7a12'],
];

/** Past the palette, steps of the golden angle keep each hue far from the last few. */
export function colourAt(place: number): string {
  return PALETTE[place] ?? `hsl(${Math.round(place * 137.5) % 360}, 60%, ${40 + 10 * (place % 3)}%)`;
}

/** About how wide a text is, since no browser is at hand to measure it. */
export function textWidth(text: string, fontSize: number): number {
  const extra = (wide: RegExp, share: number) => share * (text.match(wide)?.length ?? 0);
  return fontSize * (0.6 * text.length + extra(/[\u2e80-\ud7ff\uff01-\uff60…]/g, 0.4) + extra(/[A-Zmw=%]/g, 0.2));
}

export function sizeOf(svg: string): { width: number; height: number } {
  const [, width, height] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg)?.map(Number) ?? [];
  return { width, height };
}
