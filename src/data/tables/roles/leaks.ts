/** Leaves out the features that restate the target, and names those that predict it almost perfectly. */
import { concatenate, gather, sum } from '../../../core/arrays.js';
import type { ColumnValues } from '../cells.js';
import type { Feature } from '../features.js';
import { quote, quoteSome } from '../sheet.js';
import { countsDefects, isOfDefects } from './labels.js';
import { echoTest, namesDefects } from './names.js';
import { ENOUGH, findSets, JointLabels, patternOf, restatesAlone } from './restating.js';
import { separationTest } from './separation.js';
import type { ClassView, TargetRole } from './sides.js';
import { findTogether } from './together.js';

const joined = <Values extends ColumnValues>(parts: Values[]): Values => (parts[1] ? concatenate(parts) : parts[0]);

/** Made anew at each use, since all the columns of a sparse file would not fit in memory. */
const valuesOf = ({ values, parts }: Feature) => joined(values.map((entries, at) => parts[at].byRow(entries)));

function seenAs({ labels }: JointLabels, { classes, classOf, positive }: ClassView): JointLabels {
  const joinedLabels = labels.map((label) => classOf[label] ?? -1);
  return new JointLabels(joinedLabels, classes.length, positive);
}

export function findLeaks(features: Feature[], target: TargetRole, isKept: (feature: Feature) => boolean) {
  const { names, codes } = target.labels;
  if (names.length < 2) return undefined;
  const written = new JointLabels(joined(codes), names.length);
  const answers = seenAs(written, target.classification);
  const separates = separationTest(answers);
  const alone = new Set(features.filter((feature) => separates(feature.column, valuesOf(feature))));
  // Where the user or a detector joins classes, a column may restate them as written or as joined.
  const views = target.classification.classes === names ? [answers] : [written, answers];
  if (target.detection && answers.sizes.length > 2) views.push(seenAs(written, target.detection));
  const judged = views.flatMap((view) => findRestating(features, target, view, alone));
  const found = new Map(judged.filter(({ how }) => how).map(({ feature, how }) => [feature, how]));
  // In a made-up table every feature may settle the class.
  const isLeak = (feature: Feature) => found.size < features.length || found.get(feature) === 'named';
  const leaks = new Set(features.filter((feature) => found.has(feature) && isLeak(feature) && !isKept(feature)));
  const others = features.filter((feature) => !found.has(feature) && !alone.has(feature));
  const those = (mark: 'isSuspect' | 'isTrait'): Set<Feature> =>
    new Set(judged.flatMap((item) => (item[mark] && !found.has(item.feature) ? item.feature : [])));
  const [suspects, traits] = [those('isSuspect'), those('isTrait')];
  const together = suspects.size > 1 ? [...suspects] : findTogether(others, valuesOf, answers);
  if (together.length === 1) alone.add(together.pop() as Feature);

  const name = quote(target.columns[0].field.name);
  const say = (some: Iterable<Feature>, sentence: (list: string) => string): string[] =>
    [...some].length > 0 ? [sentence(quoteSome([...some].map(({ column }) => column.name)))] : [];
  const ways = '--keep brings a column back, and --group takes one that names the subject of several rows';
  const way = 'If that would not be known at the time of a prediction, leave it out with --ignore';
  const strong = [...alone].filter((feature) => !leaks.has(feature));
  const staying = [...found.keys()].filter((feature) => !leaks.has(feature) && !alone.has(feature));
  const cautions = [
    ...say(strong, (list) => `${strong[1] ? 'Each of ' : ''}${list} alone predicts ${name} almost perfectly. ${way}.`),
    ...say(together, (list) => `${list} together predict ${name} almost perfectly. ${way}.`),
    ...say(traits, (list) => `One class of ${name} is given away exactly by ${list}. ${way}.`),
    ...say(staying, (list) => `Kept in spite of restating the target ${name}: ${list}. ${way}.`),
  ];
  const notes = say(leaks, (list) => `Left out for restating the target ${name}: ${list}. ${ways}.`);
  return { leaks, notes, cautions };
}

/** How each feature restates one view of the classes, if it does. A trait is the flag of one class among several. */
function findRestating(features: Feature[], target: TargetRole, answers: JointLabels, alone: Set<Feature>) {
  const [{ columns }, { names }] = [target, target.labels];
  const echoes = echoTest(columns[0].field.name, names, isOfDefects(columns[0]) || names.some(namesDefects));
  const counts = joined(columns.map((cells) => cells.byRow(cells.numbers)));
  const defects = columns.every(countsDefects) ? sum(counts.filter(Boolean)) : Infinity;
  const judged = features.map((feature) => {
    const [{ column }, values, isEcho] = [feature, valuesOf(feature), echoes(feature.column.name)];
    const pattern = patternOf(column, values, answers);
    const { label = -1, rows = [] } = pattern.marks ?? {};
    const evidence = label === answers.positive ? rows.length * answers.surprise[label] : 0;
    // A part of the count of defects never passes it, and makes up a tenth or more. A rare trait does not.
    const isWithin = column.type === 'numeric' && rows.every((row) => values[row] <= counts[row]);
    const isPart = isWithin && evidence >= ENOUGH.unnamed && 10 * sum(gather(values, rows)) >= defects;
    const how = restatesAlone(column, values, answers, { ...pattern, isEcho, separates: alone.has(feature) });
    return { ...pattern, feature, echo: isEcho ? evidence : 0, how: how ?? (isPart && 'unnamed') };
  });
  // Counts by severity may each be too rare to tell, so their evidence is pooled.
  const areEchoesProven = sum(judged.map(({ echo }) => echo)) >= ENOUGH.named;
  const open = judged.filter(({ how, marks }) => !how || marks);
  // In a short table, an exact set may be too likely by chance to leave out, and still worth a caution.
  const [proven, suspected] = [ENOUGH.unnamed, ENOUGH.named].map((enough) => new Set(findSets(open, answers, enough)));
  return judged.map((item) => ({
    feature: item.feature,
    how: item.echo > 0 && areEchoesProven ? 'named' : item.how || (proven.has(item) && 'unnamed'),
    isSuspect: suspected.has(item),
    isTrait:
      item.ofClass && item.marks && item.marks.rows.length * answers.surprise[item.marks.label] >= ENOUGH.unnamed,
  }));
}
