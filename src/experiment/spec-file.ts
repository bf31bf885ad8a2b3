import { dirname } from 'node:path';
import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { isUserError, messageOf, UserError } from '../core/errors.js';
import { type KeyPath, keyPathOf } from '../core/key-path.js';
import { readAllLines } from '../data/input.js';
import { quote } from '../data/tables/sheet.js';
import { type Plan, planExperiment } from './plan.js';
import { isPythonName } from './python/name.js';
import type { Experiment } from './spec.js';
import { checkAndPlan } from './spec-check.js';

/** Reads and checks an experiment file, its data and its models. A refusal names the line and the key. */
export async function planExperimentFile(
  path: string,
  otherSeed?: number,
  note?: (text: string) => void,
): Promise<Plan> {
  const lineCounter = new LineCounter();
  const lines = await readAllLines(path, 'an experiment file');
  const document = parseDocument(lines.join('\n'), {
    lineCounter,
    prettyErrors: false,
    merge: true,
  });
  const refuse = (offset: number, message: string) =>
    new UserError(`${path}, line ${lineCounter.linePos(offset).line}: ${message}`);
  for (const { pos, message } of document.errors) {
    const line = lines[lineCounter.linePos(pos[0]).line - 1] ?? '';
    throw refuse(pos[0], explainSyntax(line, message));
  }
  if (!isMap(document.contents)) throw refuse(0, 'An experiment is a set of keys, such as "datasets: [iris]".');

  keepPythonFloats(document);
  const plan = (experiment: Experiment) => planExperiment({ ...experiment, seed: otherSeed ?? experiment.seed }, note);
  return checkAndPlan(plainValueOf(document, path), dirname(path), plan).catch((error: unknown) => {
    throw isUserError(error) ? refuse(offsetOf(document, keyPathOf(error)), error.message) : error;
  });
}

/** Rewords the parser's obscure message for a line that is not `key: value`. */
function explainSyntax(line: string, message: string): string {
  if (line.includes('\u00a0')) return 'This line holds a no-break space. Type a plain one in its place.';
  if (!message.startsWith('Implicit ')) return message;
  return `Expected "key: value", found ${quote(line.trim())}. A comment starts with #.`;
}

/** A Python model takes 1.0 and 1 differently, and a JavaScript number cannot tell them apart. Text can. */
function keepPythonFloats(document: Document): void {
  visit(document, {
    Scalar(_key, node, path) {
      const isOfPython = path.some((parent) => isMap(parent) && isPythonName(parent.get('name')));
      const [comparison, pair] = path.slice(-4);
      const isShared = isMap(comparison) && comparison.has('datasets') && isPair(pair) && String(pair.key) === 'params';
      if ((isOfPython || isShared) && Number.isInteger(node.value) && node.source?.includes('.'))
        node.value = node.source;
    },
  });
}

function plainValueOf(document: Document, path: string): object {
  try {
    return document.toJS();
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}`);
  }
}

/** Where the deepest of `keys` that the file holds begins. */
function offsetOf(document: Document, keys: KeyPath): number {
  if (keys.length === 0) return 0;
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
    : document.getIn(keys, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, keys.slice(0, -1));
}
