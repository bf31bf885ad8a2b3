import { sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { loadTraceTask } from '../data/traces/read.js';
import { scorePredictions } from './scoring.js';
import type { DatasetSpec, ProtocolSpec } from './spec.js';
import { DETECTION_SHOWN, type Trial } from './trial.js';

export async function traceTrial(spec: DatasetSpec & { self: string[] }, protocol: ProtocolSpec): Promise<Trial> {
  const { repeats = 1, ...splitting } = protocol;
  const unused = Object.entries({ ...splitting, foldsFile: spec.foldsFile }).find(([, value]) => value !== undefined);
  if (unused) throw new UserError(`Traces come with their own test set, so ${unused[0]} does not apply to them.`);
  const { name, notes, ...task } = await loadTraceTask(spec);
  const [selfCount, testCount] = [task.self.traces.length, task.test.traces.length];
  const workload = { kind: 'traces', task } as const;
  const splits = Array.from({ length: repeats }, (_, repeat) => ({ type: 'fixed' as const, repeat, fold: 0 }));
  const { copies, ...scoring } = scorePredictions(workload, splits, false, 0);
  return {
    summary: {
      name,
      task: 'detection',
      description: `${name}: ${selfCount} normal traces to train on; ${testCount} to test, ${sum(task.labels)} of them anomalous`,
      protocol: `one given test set${repeats > 1 ? `, ${repeats} repeats` : ''}`,
      variesTestData: false,
      testTrainRatio: testCount / selfCount,
      rankBy: 'auc',
      shown: DETECTION_SHOWN.toSpliced(1, 0, 'aucWithoutCopies'),
      notes: [...notes, `${copies} of ${testCount} test traces are copies of training traces.`],
    },
    workload,
    splits,
    ...scoring,
    kinds: ['trace-detector'],
    lineUp: ['repertoire', 'r-contiguous', 'r-chunk', 'random-detectors', 'stide', 'ngram', 'length'],
  };
}
