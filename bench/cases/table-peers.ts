/** Table models beside the Weka plug-in, aisp, scikit-learn and PyOD, on the same folds of public data. */
import { basename, extname } from 'node:path';
import type { Outcome, PeerCase, Target } from '../case.js';
import { withPublicData } from '../inputs/reference.js';
import { sized } from '../options.js';
import { quality, qualityOf, times } from '../page/figures.js';
import { type CrossValidation, type PythonModel, runPython, runWeka } from '../peers/peers.js';
import { probe } from '../run/ours.js';

const DATA = {
  KC1: 'defects/nasa/KC1.arff',
  JM1: 'defects/nasa/JM1.arff',
  segment: 'tabular/segment.arff',
  letter: 'tabular/letter.arff',
  pendigits: 'tabular/pendigits.arff',
  thyroid: 'oneclass/thyroid.csv',
  cardio: 'oneclass/cardio.csv',
};

interface Pairing {
  /** With the peer's settings, and with any cap on large data lifted. */
  model: string;
  detector?: boolean;
  /** How many of the ten folds to run on each data set: few where the peer is slow. */
  folds: Partial<Record<keyof typeof DATA, number>>;
  /** How many times as fast as the peer we must be. */
  least?: number;
}

const WEKA_AIRS = 'affinityThresholdScalar=0.2,stimulationThreshold=0.9,initialCells=1,affinitySample=all,partitions=1';

const WEKA: (Pairing & { peer: string; flags?: string })[] = [
  {
    model: 'clonalg:poolSize=all,generationSize=all',
    peer: 'clonalg.CLONALG',
    flags: '-N ROWS -B 0.1 -G 10 -R 0.1 -n 30',
    folds: { KC1: 2, segment: 1 },
    least: 20,
  },
  { model: 'csca:partitions=1', peer: 'clonalg.CSCA', folds: { KC1: 5, segment: 2 }, least: 50 },
  { model: `airs1:${WEKA_AIRS}`, peer: 'airs.AIRS1', folds: { JM1: 2, segment: 5 }, least: 30 },
  { model: `airs2:${WEKA_AIRS}`, peer: 'airs.AIRS2', folds: { JM1: 2, segment: 5 }, least: 30 },
  { model: 'immunos1', peer: 'immunos.Immunos1', folds: { JM1: 10, segment: 10 }, least: 2 },
  { model: 'immunos2', peer: 'immunos.Immunos2', folds: { JM1: 10, segment: 10 }, least: 2 },
  { model: 'immunos99:sampleSize=all', peer: 'immunos.Immunos99', folds: { JM1: 1, segment: 3 }, least: 10 },
];

const AISP_AIRS = 'resources=10,hypermutationRate=1,maxRounds=100,affinitySample=all,partitions=1';
const AISP_AINET = 'generations=10,selectionSize=5,sampleSize=all';

const PYTHON: (Pairing & { peer: PythonModel })[] = [
  { model: `airs2:${AISP_AIRS}`, peer: 'aisp-airs', folds: { KC1: 10 }, least: 10 },
  { model: 'nsa:detectors=100', peer: 'aisp-rnsa', folds: { KC1: 10 }, least: 10 },
  { model: 'nsa:detectors=100', peer: 'aisp-v-detector', folds: { KC1: 10 }, least: 10 },
  { model: `ainet:${AISP_AINET}`, peer: 'aisp-ainet', folds: { KC1: 10 }, least: 10 },
  { model: 'rnsa:detectors=100', detector: true, peer: 'aisp-rnsa-one-class', folds: { thyroid: 10 }, least: 10 },
  {
    model: 'v-detector:detectors=100',
    detector: true,
    peer: 'aisp-v-detector-one-class',
    folds: { thyroid: 10 },
    least: 10,
  },
  { model: 'knn', peer: 'sklearn-knn', folds: { JM1: 10, letter: 10 }, least: 2 },
  { model: 'random-forest', peer: 'sklearn-random-forest', folds: { JM1: 2, letter: 2 }, least: 2 },
  { model: 'repertoire', peer: 'sklearn-random-forest', folds: { JM1: 2, letter: 2, pendigits: 2 }, least: 1 },
  {
    model: 'isolation-forest',
    detector: true,
    peer: 'sklearn-isolation-forest',
    folds: { JM1: 10, letter: 10 },
    least: 2,
  },
  { model: 'logistic', peer: 'sklearn-logistic', folds: { JM1: 10, letter: 1 }, least: 1 },
  { model: 'naive-bayes', peer: 'sklearn-naive-bayes', folds: { JM1: 10 }, least: 1 },
  { model: 'svm', peer: 'sklearn-svm', folds: { KC1: 5, segment: 5, pendigits: 1 }, least: 1 },
  {
    model: 'gradient-boosting',
    peer: 'lightgbm-gradient-boosting',
    folds: { JM1: 3, letter: 1, pendigits: 1 },
    least: 1,
  },
  { model: 'knn', detector: true, peer: 'pyod-knn', folds: { thyroid: 10, cardio: 10 }, least: 1 },
  { model: 'isolation-forest', detector: true, peer: 'pyod-isolation-forest', folds: { thyroid: 10 }, least: 1 },
];

const CAP = 60;

export function speedTarget(least: number, needsQuality = false): Target {
  return {
    goal: `at least ${times(least)} the peer's speed${needsQuality ? ', at no lower quality' : ''}`,
    check({ ours, peer }) {
      const ratio = peer.seconds / ours.seconds;
      if (!needsQuality) return { measured: times(ratio), met: ratio >= least };
      const measured = `${times(ratio)}, ${quality(ours)} against ${quality(peer)}`;
      return { measured, met: ratio >= least && qualityOf(ours) >= qualityOf(peer) };
    },
  };
}

function casesOf(
  section: string,
  peer: string,
  pairing: Pairing,
  runPeer: (task: CrossValidation) => Promise<Outcome>,
) {
  const { model, detector, least } = pairing;
  return Object.entries(pairing.folds).map(([data, full]): PeerCase => {
    const path = DATA[data as keyof typeof DATA];
    const foldsPath = `reference/folds/${path.split('/')[0]}-${basename(path, extname(path))}.txt`;
    const [name, folds] = [model.split(':')[0], sized(full, 1)];
    return {
      section,
      name: `${name} against ${peer} on ${data}`,
      peer,
      work: `${name} on ${data}, ${folds} fold${folds > 1 ? 's' : ''}`,
      target: least === undefined ? undefined : speedTarget(least, section === 'aisp'),
      measure: () =>
        withPublicData([`data/${path}`, foldsPath], async ([dataFile, foldsFile]) => {
          const task = { dataFile, foldsFile, folds };
          const kind = detector ? 'table-detector' : 'classifier';
          return { peer: await runPeer(task), ours: await probe('publicTable', { kind, model, ...task }, CAP) };
        }),
    };
  });
}

export const WEKA_CASES = WEKA.flatMap(({ peer, flags, ...pairing }) =>
  casesOf('weka', peer.split('.')[1], pairing, (task) =>
    runWeka(`weka.classifiers.immune.${peer}`, flags?.split(' ') ?? [], task),
  ),
);

export const PYTHON_CASES = PYTHON.flatMap(({ peer, ...pairing }) => {
  const [section, ...name] = peer.split('-');
  return casesOf(section, name.join('-'), pairing, (task) =>
    runPython(peer, { ...task, target: task.dataFile.endsWith('.csv') ? 'label' : undefined }),
  );
});
