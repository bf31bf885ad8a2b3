import { groupBy } from '../../core/group.js';
import type { Study } from '../../core/study.js';
import { identityOf, sharedLabel } from '../../evaluation/statistics/contenders.js';
import { type Answer, answerText, intrusionsText, mainAnswers } from '../answers.js';
import type { DrawnChart } from '../charts/chart.js';
import type { Findings } from '../findings.js';
import { passedOverText } from '../notices.js';
import { counted, metricName, sentence } from '../phrases.js';
import { mixesProtocols, protocolOf } from '../scope.js';
import { FEW_DATASETS } from '../study.js';
import { tablePath } from '../table-files.js';
import { groupHeading } from '../tables/statistics.js';
import type { AcrossTables, StudyTables } from '../tables/study-tables.js';
import { DatasetSection } from './dataset-section.js';
import { Figures, FileLinks, Folded, Notes, renderPage } from './parts.js';
import { studyGlossary } from './study-glossary.js';
import { TableView } from './table-view.js';

/** Rows that each kind of table may take in the whole page. It keeps the page of a large study under 10 MB. */
const ROW_BUDGET = 2500;
const MOST_COLUMNS = 40;

interface StudyCharts {
  /** For each comparison across data sets. */
  across: DrawnChart[][];
  /** For the first so many data sets. */
  datasets: DrawnChart[][];
}

type AcrossView = AcrossTables & { charts: DrawnChart[] };

const datasetId = (index: number): string => `data-${index + 1}`;
const acrossId = (index: number): string => `across-${index + 1}`;

export function studyPage(findings: Findings, tables: StudyTables, charts: StudyCharts): string {
  const { study } = findings;
  const mostRows = Math.ceil(ROW_BUDGET / study.datasets.length);
  const views = tables.across.map((one, index) => ({ ...one, charts: charts.across[index] }));
  // The measures of the same data sets share a section.
  const groups = [...groupBy(views, ({ comparison }) => JSON.stringify(comparison.datasets)).values()];
  const summary = <Summary {...findings} groups={groups} tables={tables} charted={charts.datasets.length} />;
  return renderPage(
    study.title,
    [
      { id: 'summary', name: 'Summary', content: summary },
      ...groups.map((group, index) => ({
        id: acrossId(index),
        name: groupHeading(group[0].comparison),
        content: <AcrossSection group={group} />,
      })),
      ...tables.datasets.map((own, index) => ({
        id: datasetId(index),
        name: own.dataset.name,
        content: (
          <DatasetSection study={study} tables={own} charts={charts.datasets[index] ?? []} mostRows={mostRows} />
        ),
      })),
      { id: 'settings', name: 'Settings', content: <Settings study={study} tables={tables} /> },
    ],
    (text) => studyGlossary(study, text),
  );
}

/** A model that ran with several settings is still one model, and data under several protocols is one data set. */
function sizeText({ datasets, results }: Study): string {
  const models = new Set(results.map(({ model }) => model)).size;
  const settings = new Set(results.map(sharedLabel)).size;
  const inSettings = settings > models ? ` in ${counted(settings, 'setting')},` : '';
  const data = counted(new Set(datasets.map(identityOf)).size, 'data set');
  const protocols = counted(new Set(datasets.map(protocolOf)).size, 'protocol');
  return `${counted(models, 'model')}${inSettings} on ${data}${mixesProtocols(datasets) ? ` under ${protocols}` : ''}`;
}

interface SummaryProps extends Findings {
  groups: AcrossView[][];
  tables: StudyTables;
  /** How many data sets have charts. */
  charted: number;
}

function Summary({ study, answers: all, groups, tables, charted }: SummaryProps) {
  const answers = mainAnswers(all);
  const { version, jobs } = study;
  const failures = `${counted(jobs.failed, 'job')} failed. The leaderboards say which and why. A model with a failed job cannot lead, and is left out of the tests.`;
  const uncharted = `To keep this report small, charts are drawn for the first ${charted} of ${answers.length} data sets. To chart another, run it alone.`;
  const verdicts = groups.map(([{ comparison }], index) => (
    <p class="verdict">
      <a href={`#${acrossId(index)}`}>{groupHeading(comparison)}</a>. {comparison.verdict}
    </p>
  ));
  const namesProtocol = mixesProtocols(study.datasets);
  // Under a long list, nobody would find them.
  const isLong = answers.length > FEW_DATASETS;
  return (
    <>
      <div class="title">
        <p class="lede">{`${sizeText(study)}, by aisbench ${version}.`}</p>
        <FileLinks
          files={[
            { name: 'CSV', path: tablePath('summary', 'csv') },
            { name: 'JSON', path: 'results.json' },
          ]}
        />
      </div>
      <Notes kind="caution" notes={jobs.failed > 0 ? [failures] : []} />
      {isLong && verdicts}
      <ul class="answers">
        {answers.map((answer, index) => (
          <AnswerLine answer={answer} id={datasetId(index)} namesProtocol={namesProtocol} />
        ))}
      </ul>
      {!isLong && verdicts}
      <Notes kind="caution" notes={passedOverText(study)} />
      <Notes notes={charted < answers.length ? [uncharted] : []} />
      <Folded
        summary={`The best on each data set, as tables${all.length > answers.length ? ' for every measure' : ''}`}
      >
        {tables.summaries.map((table) => (
          <TableView table={table} mostRows={ROW_BUDGET} />
        ))}
      </Folded>
    </>
  );
}

function AnswerLine({ answer, id, namesProtocol }: { answer: Answer; id: string; namesProtocol: boolean }) {
  const { dataset, leader, lead } = answer;
  const name = leader?.result.label ?? '';
  return (
    <li>
      <a href={`#${id}`}>{dataset.name}</a>
      <div>
        <b>{name}</b>
        {[
          answerText(answer).slice(name.length),
          ...intrusionsText(answer, lead?.certainty === 'tied' ? name : 'It'),
        ].join(' ')}
        {namesProtocol && <p class="note">{sentence(protocolOf(dataset))}</p>}
        {dataset.cautions?.map((caution) => (
          <small>{caution}</small>
        ))}
      </div>
      {lead && <span class={lead.certainty === 'significant' ? 'badge real' : 'badge'}>{lead.certainty}</span>}
    </li>
  );
}

function AcrossSection({ group: [first, ...others] }: { group: AcrossView[] }) {
  return (
    <>
      <h2>{groupHeading(first.comparison)}</h2>
      <AcrossMeasure {...first} />
      {others.map((view) => (
        <Folded summary={`By ${metricName(view.comparison.metric)}`}>
          <AcrossMeasure {...view} />
        </Folded>
      ))}
    </>
  );
}

function AcrossMeasure({ comparison, ranks, scores, pairs, charts }: AcrossView) {
  const tooWide = `The table of each model's score on each data set is too wide for this page. scores.csv has it.`;
  return (
    <>
      <Notes kind="verdict" notes={[comparison.verdict]} />
      <TableView table={ranks} mostRows={ROW_BUDGET} />
      <Figures charts={charts} />
      {scores.columns.length <= MOST_COLUMNS ? (
        <TableView table={scores} mostRows={ROW_BUDGET} />
      ) : (
        <Notes notes={[tooWide]} />
      )}
      <Folded summary={`Pairs of models by ${metricName(comparison.metric)}`}>
        <TableView table={pairs} />
      </Folded>
    </>
  );
}

function Settings({ study, tables }: { study: Study; tables: StudyTables }) {
  return (
    <>
      <h2>Settings</h2>
      <TableView table={tables.data} />
      <Folded summary="The experiment as it ran">
        <pre>{JSON.stringify(study.settings, null, 2)}</pre>
      </Folded>
    </>
  );
}
