export const VERSION = '0.1.0';

/** A file or folder of the installed package. Every built file lies two folders below its root. */
export function packageUrl(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
