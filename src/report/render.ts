import type { DocumentFormat, DocumentPart } from './document.js';
import { renderTerminal } from './text/terminal.js';

async function renderEach(parts: readonly DocumentPart[], format: DocumentFormat): Promise<string[]> {
  if (format === 'latex') return (await import('./text/latex.js')).renderLatex(parts);
  return parts.map(format === 'md' ? (await import('./text/markdown.js')).renderMarkdown : renderTerminal);
}

export async function renderDocument(parts: readonly DocumentPart[], format: DocumentFormat): Promise<string> {
  return `${(await renderEach(parts, format)).join('\n\n')}\n`;
}

/** JSON.stringify leaves the control characters above 126 as they are, and terminals obey those too. */
export function renderJson(value: unknown, indent?: number): string {
  const escaped = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}
