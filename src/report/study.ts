import type { Study } from '../core/study.js';
import { type Answer, intrusionsText, mainAnswers } from './answers.js';
import type { Comparisons } from './comparisons.js';
import type { DocumentPart, OutputFormat } from './document.js';
import { findingsOf } from './findings.js';
import { passedOverText } from './notices.js';
import { counted } from './phrases.js';
import { renderDocument, renderJson } from './render.js';
import { protocolOf } from './scope.js';
import { aboutDataset, failureNotes, resultsOf } from './tables/results.js';
import { acrossHeading } from './tables/statistics.js';
import { type DatasetTables, studyTables } from './tables/study-tables.js';

/** Up to this many results, each gets its confusion matrix; beyond it, the best of each data set does. */
const FEW_RESULTS = 4;
/** Beyond this many data sets, the terminal gives each a line and not a screen. */
export const FEW_DATASETS = 12;

export interface StudyView {
  /** The reader has just seen each data set's description. */
  isDescribed?: boolean;
  /** Only the leaders by the ranking measures, the conclusions across data sets, and the warnings. */
  isSummary?: boolean;
}

export async function formatStudy(study: Study, format: OutputFormat, view: StudyView = {}): Promise<string> {
  if (format === 'csv') return (await import('./tables/records.js')).resultsCsv(study);
  const findings = await findingsOf(view.isSummary && format !== 'json' ? byRankingAlone(study) : study);
  if (format === 'json') return studyJson(study, findings.comparisons);
  const { summaries, datasets, across } = studyTables(findings);
  const summary = [{ heading: 'Summary' }, ...summaries];
  if (view.isSummary) {
    const verdicts = across.map(({ comparison }) => `${acrossHeading(comparison)}. ${comparison.verdict}`);
    return renderDocument([...summary, ...verdicts, ...failures(study), ...passedOverText(study)], format);
  }
  const answers = mainAnswers(findings.answers);
  const isBrief = format === 'table' && answers.length > FEW_DATASETS;
  const hint = `For the leaderboards of all ${counted(answers.length, 'data set')}, use --format md or csv, or --out.`;
  const body = isBrief
    ? [...summary, ...failures(study), hint]
    : [
        ...datasets.flatMap((tables, at) => datasetParts(study, tables, answers[at], view)),
        ...(answers.length > 1 ? summary : []),
      ];
  const rankings = across.flatMap(({ comparison, scores, ranks }) => [
    { heading: acrossHeading(comparison) },
    ...(isBrief ? [scores] : []),
    ranks,
    comparison.verdict,
  ]);
  return renderDocument([...body, ...passedOverText(study), ...rankings], format);
}

export function studyJson({ results, jobs, datasets, passedOver }: Study, comparisons: Comparisons): string {
  const plain = results.map(({ details: _, ...result }) => result);
  return renderJson({ results: plain, jobs, datasets, passedOver, comparisons }, 2);
}

function byRankingAlone(study: Study): Study {
  return { ...study, datasets: study.datasets.map((dataset) => ({ ...dataset, askedMetrics: undefined })) };
}

function datasetParts(study: Study, tables: DatasetTables, answer: Answer, view: StudyView): DocumentPart[] {
  const { dataset, tests } = tables;
  const detailed = tables.models.slice(0, study.results.length > FEW_RESULTS ? 1 : undefined);
  const conclusions = tests.flatMap(({ comparison: { reference, verdict }, standings }) => [
    ...(reference === undefined ? [] : standings),
    verdict,
  ]);
  return [
    { heading: `${dataset.name}: ${protocolOf(dataset)}` },
    ...intrusionsText(answer),
    ...(view.isDescribed ? [] : [aboutDataset(dataset)]),
    tables.leaderboard,
    ...new Set(conclusions),
    ...[tables.alarms, tables.attackTypes, tables.search, tables.importance].flat(),
    ...tables.pooled.map((table) => ({ ...table, rows: table.rows.slice(0, detailed.length) })),
    // The per-class report has the note on what is counted.
    ...detailed.flatMap(({ confusion, perClass }) => [...confusion.map((one) => ({ ...one, notes: [] })), perClass]),
  ];
}

function failures(study: Study): string[] {
  return study.datasets.flatMap((dataset) =>
    failureNotes(resultsOf(study, dataset)).map((note) => `${dataset.name}: ${note}`),
  );
}
