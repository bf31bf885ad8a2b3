/** What the words in users' tables usually mean. */

/** Text without the differences that people do not intend: letter case, spacing and Unicode form. */
export function fold(text: string): string {
  return text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Only the letters and digits, so that `Is Buggy?` and `is_buggy` are one name. */
export function plainName(text: string): string {
  return fold(text).replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

const words = (list: string): string[] => list.split(' ');

/** Names that mean "the label", the surest first. */
export const TARGET_NAMES = words(
  'class label target classlabel labels classes defective bug bugs buggy defect defects isdefective isbuggy ' +
    'bugcount defectcount numbugs numdefects faults faulty',
);

/** Names that mean the label only if the column holds a few repeated values. */
export const LIKELY_TARGET_NAMES = words(
  'anomaly isanomaly anomalous outlier isoutlier attack isattack attacklabel attacktype attackcat attackcategory ' +
    'normalattack malicious ismalicious malware ismalware intrusion fraud isfraud spam isspam inlier isinlier isnormal ' +
    'isbenign isbad outcome diagnosis species survived churn churned attrition exited y ytrue truelabel groundtruth',
);

const ANOMALOUS = new Set(
  words(
    'defective defect buggy bug faulty fault anomaly anomalous abnormal outlier attack intrusion malicious malware ' +
      'nonself fraud spam',
  ),
);
const ALARMING = new Set([
  ...ANOMALOUS,
  ...words('mine malignant sick bad fail failed failure positive testedpositive pos yes y true t'),
]);
const NORMAL = new Set(
  words('clean bugfree normal normaltraffic nominal inlier benign benigntraffic self ham legit legitimate healthy ok'),
);
const REASSURING = new Set(words('good pass passed negative testednegative neg no n false'));

export const isAnomalousName = (label: string): boolean => ANOMALOUS.has(plainName(label));

/** Whether two values are a verdict, as `good` and `bad` are. `yes` and `no`, or `pass` and `fail`, may be a feature's. */
export const isVerdict = (values: readonly string[]): boolean =>
  values.length === 2 && values.some((value) => isAnomalousName(value) || /^(?:bad|malignant|sick)$/i.test(value));

/** Whether a class is the normal one, whatever the others are called: `BENIGN`, `normal.` or `No Failure`. */
export function isNormalName(label: string): boolean {
  const name = plainName(label);
  return (
    NORMAL.has(name) ||
    ['no', 'non', 'not'].some((no) => name.startsWith(no) && name.length > 4 && ALARMING.has(name.slice(no.length)))
  );
}

/** 1 for a label that names the class to be found, -1 for one that names its absence, otherwise 0. */
export function polarityOf(label: string): number {
  if (label === '0' || label === '-1') return -1;
  if (label === '1' || ALARMING.has(plainName(label))) return 1;
  return isNormalName(label) || REASSURING.has(plainName(label)) ? -1 : 0;
}
