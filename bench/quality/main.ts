import { readdirSync } from 'node:fs';
import { options } from '../options.js';
import type { Section } from './section.js';

const all: Section[] = [];
for (const file of readdirSync(new URL('.', import.meta.url)).sort()) {
  if (file.endsWith('.sections.ts')) all.push(...(await import(`./${file}`)).sections);
}
const chosen = all.filter(({ name }) => options.only?.test(name) ?? true);

if (options.list) {
  console.log(chosen.map(({ name, page }) => `${name} (${page})`).join('\n'));
} else if (
  chosen.length === 0 ||
  (!process.env.AISBENCH_REFERENCE_DIR && !chosen.every(({ standsAlone }) => standsAlone))
) {
  console.error(
    chosen.length === 0
      ? `No section matches ${options.only}. --list names them.`
      : 'Set AISBENCH_REFERENCE_DIR to the folder that holds data/, reference/ and suites/.',
  );
  process.exitCode = 2;
} else {
  for (const section of chosen) {
    console.log(`## ${section.name} (${section.page})\n`);
    await section.measure();
  }
}
