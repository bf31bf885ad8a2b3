/** Finds the parameters that a user set and that could not affect a model's predictions, each with the reason. */
import type { Classifier } from '../../estimators/classifier.js';
import { searches } from '../../estimators/search.js';
import type { TableDetector } from '../../estimators/table-detector.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import { hasRange } from '../../evaluation/search-space.js';

type Given = Record<string, unknown>;
type Idle = Record<string, string> | undefined;

export function idleClassifierParams(
  given: Given,
  model: Classifier,
  classCount: number,
  { scores }: Classified,
): Idle {
  const { params, definition } = model;
  const isUngraded = definition.decider !== undefined && scores.every((score) => [-1, 0, 1].includes(score));
  const threshold =
    classCount !== 2
      ? 'it needs exactly two classes'
      : isUngraded && params.threshold !== 1 && 'the model gives no scores';
  const holdsOut = params.calibrate !== 'none' || (params.threshold === 'mcc' && !threshold);
  return among(given, { threshold: params.threshold !== 'none' && threshold, ...searchReasons(model, holdsOut) });
}

export const idleDetectorParams = (given: Given, model: TableDetector): Idle =>
  among(given, searchReasons(model, false));

/** `holdsOut` says whether something other than a search uses `tuneFolds`. */
function searchReasons({ params, setup }: Classifier | TableDetector, holdsOut: boolean) {
  const isSearched = searches(setup);
  return {
    tune: params.tune !== 'none' && !isSearched && 'there are no values to search',
    tuneMetric: !isSearched && 'nothing is searched',
    tuneTrials: isSearched
      ? params.tune !== 'random' && !hasRange(setup.space) && 'it needs tune=random'
      : params.tune === 'random'
        ? 'nothing is searched'
        : 'it needs tune=random',
    tuneFolds: !isSearched && !holdsOut && 'nothing is tuned',
  };
}

function among(given: Given, reasons: Record<string, string | false>): Idle {
  const idle = Object.entries(reasons).flatMap(([key, reason]) => (reason && key in given ? [[key, reason]] : []));
  return idle.length > 0 ? Object.fromEntries(idle) : undefined;
}
