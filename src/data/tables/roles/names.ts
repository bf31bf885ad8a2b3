/** What a column's name suggests. A name can point to the target, but it never drops a column without evidence. */
import { fold, LIKELY_TARGET_NAMES, plainName } from '../spellings.js';

/** `RealBugCount`, `real_bug_count` and `Real bug count 2` all give "real bug count". */
function wordsOf(name: string): string {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ');
  return (fold(spaced).match(/\p{L}+/gu) ?? []).join(' ');
}

const isOneOf = (names: string): ((name: string) => boolean) => {
  const pattern = new RegExp(`^(?:${names})$`);
  return (name) => pattern.test(plainName(name));
};
const hasWord = (words: string): ((name: string) => boolean) => {
  const pattern = new RegExp(`\\b(?:${words})\\b`);
  return (name) => pattern.test(wordsOf(name));
};

const DEFECT = '(?:bug|defect|fault)(?:s|gy|ged|ive|y)?';
const NEUTRAL =
  '(?:is|has|contains|num|number|no|nr|n|of|count|cnt|total|real|actual|true|post|after|next|future|release|' +
  'inducing|introducing|prone|proneness|label|class|flag|status|commit|change|module|file){0,4}';

/** `bug`, `isDefective` and `number_of_faults` do; `majorBugs` and `bugs_last_year` do not. */
export const namesDefects = isOneOf(NEUTRAL + DEFECT + NEUTRAL);
export const isLabelName = isOneOf('labels?|target|classlabel|truelabel|ytrue|groundtruth');
/** Passengers, pupils and Java have classes too. */
export const isClassName = isOneOf('class|classes');
export const isOutcomeName = isOneOf(LIKELY_TARGET_NAMES.join('|'));
/** Names that labels have about as often as features do. */
export const isKindName = isOneOf('type|category|kind');
/** `passed`, `loan_approved` and `exam_result` say what happened. */
export const tellsOutcome = hasWord('\\w+[^e]ed$|w[io]n|lost|left|pass|fail|default|success|death|result|outcome');

const hasLabelWord = hasWord('labels?|class|target|attack|anomaly|outlier|malicious|intrusion|fraud|failure|truth');
const hasKindWord = hasWord('type|(?:sub)?category|cat|kind|family|status|result|outcome|verdict|classification');
const hasDefectWord = hasWord(`(?:num)?${DEFECT}(?:count)?|errors?|critical|major|blocker`);
const speaksOfPast = hasWord('until|before|pre|prev|previous(?:ly)?|prior|past|last|earlier|hist(?:ory|oric|orical)?');

export const mentionsLabel = (name: string): boolean =>
  hasLabelWord(name) || isLabelName(name) || namesDefects(name) || (isOutcomeName(name) && plainName(name) !== 'y');

export const mentionsKind = (name: string): boolean => mentionsLabel(name) || hasKindWord(name);

/** Whether a name echoes the target's or a class's, as `species_code`, `is_setosa` and, for defects, `majorBugs` do. */
export function echoTest(target: string, classes: readonly string[], isOfDefects: boolean): (name: string) => boolean {
  const stem = wordsOf(target).replace(/^(?:is|has) /, '');
  const flags = new Set(
    classes.map(plainName).flatMap((name) => (name.length > 1 ? [name, `is${name}`] : `is${name}`)),
  );
  return (name) =>
    (flags.has(plainName(name)) ||
      (stem !== wordsOf(name) && ` ${wordsOf(name)} `.includes(` ${stem} `)) ||
      (isOfDefects && hasDefectWord(name))) &&
    !speaksOfPast(name);
}

const isIdName = isOneOf(
  'id|uu?id|guid|udi|identifier|rownames?|unnamed0\\d*|' +
    '(?:id|row|serial|record|sample|samplecode|case|s|sl|sr|employee|customer|client|member|patient|student|account|' +
    'order|invoice|ticket)(?:no|nr|num|number|index|code)|' +
    '(?:row|transaction|commit|change|module|file|flow|session|record|event|user|customer|patient)id',
);
const ID_ENDING = /(?:[\s_.-](?:id|ID|Id)|[a-z](?:Id|ID))[\s_.-]?(?:[Nn](?:o|r|um|umber)|N(?:O|UMBER))?$/;
const isCounterName = isOneOf('|index|idx|row|no|nr|num|number|key|serial|case|record|sample|instance|obs|sn');

export const namesIdentifier = (name: string): boolean => isIdName(name) || ID_ENDING.test(name);
/** Such names repeat, as a class's does in each release. */
export const namesThings = isOneOf('(?:(?:class|file|module|package|long|full)?name|file|(?:file)?path|module)\\d*');
export const mayNameRows = (name: string): boolean => namesIdentifier(name) || namesThings(name) || isCounterName(name);

export const isReleaseName = hasWord('(?:app)?versions?|releases?|tags?');
export const isDateName = hasWord(
  '(?<!\\b(?:to|since) )dates?|datetime|timestamp|dob|fecha|\\w*datum|^(?:day|when|created|updated)$|\\w+ed (?:at|on)$',
);
const isMoment = hasWord(
  '\\w*(?:time|date|stamp)|t|ts|dt|epoch|unix|utc|(?:seen|when|start|end|login|(?:logg|creat|updat|modifi)ed|expires)(?: at| [mnu]?s)?$',
);
const isDuration = hasWord(
  '(?:up|down|run|life)(?:time)?|elapsed|duration|latency|cpu|response|wait|exec(?:ution)?|idle|total',
);

/** `ts`, `Stime` and `commitdate` may stand for a moment. `cpu_time` and `start_balance` cannot. */
export const isTimeName = (name: string): boolean => isDateName(name) || (isMoment(name) && !isDuration(name));
