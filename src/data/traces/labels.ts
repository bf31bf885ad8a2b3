import { UserError } from '../../core/errors.js';
import { inputName, readAllLines } from '../input.js';
import { contentOf } from './plain.js';

const NORMAL = /^(?:0(?:[.,]0*)?|normal|self|benign|false|no)$/i;
const ANOMALOUS = /^(?:1(?:[.,]0*)?|anomal(?:y|ous)|abnormal|non-?self|attack|intrusion|malicious|true|yes)$/i;

/** One label a line, for `count` traces: 1 for anomalous. A header line is allowed. */
export async function readLabels(path: string, count: number): Promise<Int32Array> {
  const rows = (await readAllLines(path))
    .map((line, index) => ({ text: contentOf(line).replace(/^["']|["']?[,;]{0,99}$/g, ''), line: index + 1 }))
    .filter(({ text }) => text !== '');
  const isLabel = (text: string): boolean => NORMAL.test(text) || ANOMALOUS.test(text);
  if (rows.length === count + 1 && !isLabel(rows[0].text)) rows.shift();
  const stray = rows.find(({ text }) => !isLabel(text));
  if (stray !== undefined) {
    throw new UserError(
      `${inputName(path)}, line ${stray.line}: "${stray.text.slice(0, 40)}" is no label. Write 0 or normal, 1 or anomalous.`,
    );
  }
  if (rows.length !== count) {
    throw new UserError(`${inputName(path)} has ${rows.length} labels for ${count} test traces.`);
  }
  return Int32Array.from(rows, ({ text }) => (ANOMALOUS.test(text) ? 1 : 0));
}
