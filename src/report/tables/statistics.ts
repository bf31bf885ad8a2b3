import type { AcrossDatasets, ModelPair } from '../../evaluation/statistics/across-datasets.js';
import type { WithinDataset } from '../../evaluation/statistics/within-dataset.js';
import type { Across } from '../comparisons.js';
import type { Figure, PrintedTable } from '../document.js';
import {
  counted,
  largest,
  listed,
  markBest,
  metricFigure,
  metricHeading,
  metricName,
  metricText,
  numberFigure,
  pFigure,
} from '../phrases.js';
import { canScottKnottSplit, canWilcoxonDecide, familySize, testName, tooFewText } from '../verdicts.js';

const SCOTT_KNOTT = 'Scott-Knott ESD ranks (version 2, with tested boundaries)';

const boundaryNote = (test: string): string =>
  `A Scott-Knott boundary needs an effect (Cohen's d of 0.2) between the two models beside it, and each of them to differ from the other side by the ${test} at 5%, uncorrected. Models that share a rank may still differ.`;

const sameDataNotes = ({ sameData }: AcrossDatasets): string[] =>
  sameData.map((names) => `${listed(names)} hold the same data, and count once.`);

export function groupHeading({ task, distinct, protocol }: Across): string {
  return `Across ${counted(distinct, `${task} data set`)}: ${protocol}`;
}

export function acrossHeading(across: Across): string {
  return `${groupHeading(across)}, by ${metricName(across.metric)}`;
}

export function standingsTable(within: WithinDataset): PrintedTable {
  const { metric, standings, reference } = within;
  const control = reference ?? standings[0].label;
  const like = largest(standings.map(({ mean }) => mean));
  const interval = (ends: readonly number[] | null | undefined): Figure =>
    ends ? { text: ends.map((end) => metricText(metric, end, like)).join(' to '), value: ends[0] } : numberFigure(null);
  return {
    title: `Each model against ${control} by ${metricName(metric)}, and ${SCOTT_KNOTT}`,
    columns: [
      'Model',
      metricHeading(metric),
      '95% interval',
      'Difference',
      '95% interval',
      'Holm p',
      'Scott-Knott rank',
    ],
    rows: standings.map((standing) => [
      standing.label,
      metricFigure(metric, standing.mean, like),
      interval(standing.interval),
      ...(standing.label === control
        ? ['', '', '']
        : [
            metricFigure(metric, standing.difference, like),
            interval(standing.test?.interval),
            pFigure(standing.test?.adjustedP ?? null),
          ]),
      numberFigure(standing.scottKnottGroup),
    ]),
    notes: [
      `Intervals and p-values are from the ${testName(within)}. The p-values allow for ${familyOf(within)}; each interval stands alone. ${boundaryNote('same test')}`,
    ],
  };
}

function familyOf({ reference }: { reference?: string }): string {
  return reference === undefined ? 'every pair of models' : 'every comparison with the reference';
}

export function ranksTable(across: AcrossDatasets): PrintedTable {
  const { metric, models, pairs, leftOut, reference } = across;
  const control = reference ?? models[0].label;
  const hasTests = reference !== undefined || canWilcoxonDecide(across);
  const hasGroups = canScottKnottSplit(across);
  const like = largest(models.map(({ mean }) => mean));
  const rows = models.map(({ label, meanRank, scottKnottGroup, mean }) => {
    const pair = pairOf(label, control, pairs);
    return [
      label,
      { text: meanRank.toFixed(2), value: meanRank },
      metricFigure(metric, mean, like),
      ...(pair ? [tallyFigure(pair), deltaFigure(pair)] : ['', '']),
      ...(hasTests ? [pair ? pFigure(pair.adjustedP) : ''] : []),
      ...(hasGroups ? [numberFigure(scottKnottGroup)] : []),
    ];
  });
  const tests = hasTests
    ? `; p is from Wilcoxon's signed-rank test, with Holm's correction for ${familyOf(across)}`
    : '';
  const groups = hasGroups
    ? boundaryNote('Wilcoxon signed-rank test')
    : `${SCOTT_KNOTT} are left out, since they need six data sets.`;
  return {
    title: `Mean rank by ${metricName(metric)}${hasGroups ? `, and ${SCOTT_KNOTT}` : ''}`,
    columns: [
      'Model',
      'Mean rank',
      metricHeading(metric),
      'Win/tie/loss',
      "Cliff's delta",
      ...(hasTests ? ['Holm p'] : []),
      ...(hasGroups ? ['Scott-Knott rank'] : []),
    ],
    rows,
    notes: [
      `Win/tie/loss and Cliff's delta compare the means on the data sets with those of ${control}, and a delta above 0 is better${tests}. ${groups}`,
      ...sameDataNotes(across),
      ...(leftOut.length > 0 ? [`Left out, for lack of a full result on every data set: ${listed(leftOut)}.`] : []),
    ],
  };
}

/** The pair of two models, as the first of them sees it. */
function pairOf(model: string, other: string, pairs: readonly ModelPair[]): ModelPair | undefined {
  const find = (first: string, second: string) => pairs.find((pair) => pair.model === first && pair.other === second);
  const turned = find(other, model);
  if (!turned) return find(model, other);
  return { ...turned, model, other, wins: turned.losses, losses: turned.wins, cliffsDelta: -turned.cliffsDelta };
}

export function pairsTable(across: AcrossDatasets): PrintedTable {
  return {
    title: `Pairs of models by ${metricName(across.metric)}: Wilcoxon signed-rank tests`,
    columns: ['Model', 'Against', 'Win/tie/loss', "Cliff's delta", 'Holm p', 'Uncorrected p'],
    rows: across.pairs.map((pair) => [
      pair.model,
      pair.other,
      tallyFigure(pair),
      deltaFigure(pair),
      pFigure(pair.adjustedP),
      pFigure(pair.wilcoxonP),
    ]),
    notes: [
      ...(canWilcoxonDecide(across) ? [] : [tooFewText(across)]),
      ...(across.pairs.length < familySize(across)
        ? ["With this many models, only the leader's pairs are tested."]
        : []),
    ],
  };
}

function deltaFigure({ cliffsDelta: delta, magnitude }: ModelPair): Figure {
  return { text: delta.toFixed(2).replace('-0.00', '0.00'), value: delta, mark: ` ${magnitude}` };
}

function tallyFigure({ wins, ties, losses }: ModelPair): Figure {
  return { text: `${wins}/${ties}/${losses}`, value: wins - losses };
}

/** The table that papers print. Whichever of models and data sets are fewer make the columns. */
export function scoresTable(across: AcrossDatasets): PrintedTable {
  const { metric, datasets, models } = across;
  const about = { title: `${metricHeading(metric)} on each data set`, notes: sameDataNotes(across) };
  const labels = models.map(({ label }) => label);
  const like = largest(models.flatMap(({ scores }) => scores));
  const byDataset = datasets.map((_, row) =>
    markBest(
      metric,
      models.map(({ scores }) => metricFigure(metric, scores[row], like)),
    ),
  );
  if (datasets.length > models.length) {
    return { ...about, columns: ['Data set', ...labels], rows: datasets.map((name, row) => [name, ...byDataset[row]]) };
  }
  const rows = labels.map((label, place) => [label, ...byDataset.map((figures) => figures[place])]);
  return { ...about, columns: ['Model', ...datasets], rows };
}
