/** Help and the reference page, drawn from the definitions. */
import type { ModelDefinition, ModelKind } from '../core/definitions.js';
import { describeLegalValues, type Param } from '../core/params.js';

type Described = ModelDefinition & { kind: ModelKind | 'clusterer' | 'stream' | 'scenario' };

const HEADINGS: Record<Described['kind'], string> = {
  classifier: 'Classifiers',
  clusterer: 'Clusterers',
  'table-detector': 'Table detectors',
  'trace-detector': 'Trace detectors',
  'stream-learner': 'Stream learners',
  stream: 'Streams',
  scenario: 'Simulations',
};

function byKind(definitions: readonly Described[]): [heading: string, Described[]][] {
  return Object.entries(HEADINGS)
    .map(([kind, heading]): [string, Described[]] => [heading, definitions.filter((one) => one.kind === kind)])
    .filter(([, group]) => group.length > 0);
}

const summaryOf = ({ summary, baseline }: Described): string => (baseline ? `Baseline: ${summary}` : summary);

const searchedValues = ({ tune = [] }: Param): string => [tune].flat().join(', ');

export function listDefinitions(definitions: readonly Described[]): string {
  const sections = byKind(definitions).map(
    ([heading, group]) => `${heading}\n${group.map((one) => `  ${one.name.padEnd(18)}${summaryOf(one)}\n`).join('')}`,
  );
  return `${sections.join('\n')}\n"aisbench models NAME" shows the parameters.\n`;
}

export function describeDefinitions(definitions: readonly Described[]): string {
  const describeParam = ([key, param]: [string, Param]) =>
    `  ${key}=${param.default}\n      ${param.summary}\n      ${describeLegalValues(param)}${param.tune ? `; a search tries ${searchedValues(param)}` : ''}\n`;
  return definitions
    .map(
      (one) =>
        `${one.name} (${one.kind})\n${summaryOf(one)}\n${one.citation}\n\n${Object.entries(one.params).map(describeParam).join('')}`,
    )
    .join('\n');
}

/** Markdown. The parameters that every model of a kind has alike are listed once. */
export function parameterReference(definitions: readonly Described[]): string {
  const sections = byKind(definitions).flatMap(([heading, group]) => {
    const isCommon = ([key, param]: [string, Param]) =>
      group.length > 1 && group.every(({ params }) => JSON.stringify(params[key]) === JSON.stringify(param));
    const common = Object.entries(group[0].params).filter(isCommon);
    return [
      `## ${heading}`,
      ...(common.length > 0 ? ['All of them take:', paramTable(common)] : []),
      ...group.flatMap((one) => [
        `### ${one.name}`,
        [summaryOf(one), one.citation]
          .filter(Boolean)
          .map((text) => text.replace(/\.?$/, '.'))
          .join(' '),
        paramTable(Object.entries(one.params).filter((entry) => !isCommon(entry))),
      ]),
    ];
  });
  return `${['# Parameters', 'This page is the output of `aisbench models --format md`.', ...sections.filter(Boolean)].join('\n\n')}\n`;
}

function paramTable(params: readonly [string, Param][]): string {
  const rows = params.map(([key, param]) =>
    [`\`${key}\``, param.default, describeLegalValues(param), param.summary, searchedValues(param)].join(' | '),
  );
  if (rows.length === 0) return '';
  return ['Parameter | Default | Legal values | Meaning | A search tries', '---|---|---|---|---', ...rows]
    .map((row) => `| ${row} |`)
    .join('\n');
}
