import { captionOf, type DocumentPart, isNumericColumn, type PrintedCell, textOf } from '../document.js';
import { printable } from '../phrases.js';

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

export function renderMarkdown(block: DocumentPart): string {
  if (typeof block === 'string') return paragraph(block);
  if ('heading' in block) return `## ${escaped(block.heading)}`;
  const rule = block.columns.map((_, column) => (isNumericColumn(block, column) ? '---:' : ':---'));
  const lines = [block.columns.map(escaped), rule, ...block.rows.map((row) => row.map(cellText))];
  const grid = lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return [`### ${escaped(captionOf(block))}`, grid, ...(block.notes ?? []).map(paragraph)].join('\n\n');
}

function cellText(cell: PrintedCell): string {
  const text = escaped(textOf(cell));
  return typeof cell === 'object' && cell.best ? `**${text}**` : text;
}

/** A paragraph that opens like a list item would become one. */
function paragraph(text: string): string {
  return escaped(text.trim()).replace(/^(\d+(?=[.)] )|(?=[-+]))/, '$1\\');
}

function escaped(text: string): string {
  return printable(text).replace(/[<>&\\`*_[\]|~#$]/g, (character) => ENTITIES[character] ?? `\\${character}`);
}
