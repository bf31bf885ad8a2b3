// Rewrites the two committed files that derive from the code. A test fails when either is out of date.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { multipleSchema, singleSchema } from '../dist/experiment/spec-schema.js';

export function generatedFiles() {
  const schema = toJsonSchema(v.union([singleSchema, multipleSchema]), { typeMode: 'input' });
  return {
    'experiments/schema.json': `${JSON.stringify({ title: 'aisbench experiment', ...schema }, null, 1)}\n`,
    'docs/parameters.md': execFileSync(process.execPath, ['dist/cli/main.js', 'models', '--format', 'md'], {
      encoding: 'utf8',
    }),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, content] of Object.entries(generatedFiles())) writeFileSync(path, content);
}
