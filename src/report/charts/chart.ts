/** A figure of the report, not yet drawn: drawing is slow, so a large study draws only some. */
export interface Chart {
  /** Becomes part of its file's name. */
  name: string;
  title: string;
  caption: string;
  /** Takes a whole row of the page. */
  wide?: boolean;
  draw(): Promise<string> | string;
}

export interface DrawnChart extends Omit<Chart, 'draw'> {
  path: string;
  svg: string;
}

export const FONT = "'Helvetica Neue', Helvetica, Arial, sans-serif";
export const INK = '#1f2933';
export const MUTED = '#7b8794';
export const ACCENT = '#1d63a8';

export const PALETTE = [
  ...[ACCENT, '#e07b14', '#1a9070', '#c83e4d', '#7d55b5', '#8a5a3c', '#d86bb0', '#56b4e9'],
  ...['#a3a622', '#3b4652', '#edbb2b', '#7cc47f', '#ff9d8a', '#12b5c0', '#b79fe0', '#9aa5b1'],
];

/** About how wide a text is, since no browser is at hand to measure it. */
export function textWidth(text: string, fontSize: number): number {
  return fontSize * (0.6 * text.length + 0.4 * text.replace(/[^\u2e80-\ud7ff\uff01-\uff60]/g, '').length);
}

/** Shortens parameter names to their initials, as `clonalFactor=1` to `cF=1`; failing that, cuts from the middle. */
export function shortened(text: string, most = 36): string {
  if (text.length <= most) return text;
  const characters = [...text.replace(/(?<=[:,][a-z])\w*(?==)/g, (rest) => rest.replace(/[a-z]/g, ''))];
  if (characters.length <= most) return characters.join('');
  const head = Math.floor(most / 3);
  return `${characters.slice(0, head).join('')}…${characters.slice(head + 1 - most).join('')}`;
}
