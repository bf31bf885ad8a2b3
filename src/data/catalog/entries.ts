import { BENCHMARKS, type Benchmark } from './benchmarks.js';

/** Where a trace set's parts are. A set has either `test` and `labels`, or `anomalous` and perhaps `normal`. */
export interface TracePaths {
  self: string[];
  normal?: string[];
  anomalous?: string[];
  test?: string;
  labels?: string;
  alphabet?: string;
}

interface Description {
  name: string;
  /** `bundled` sets lie in the package's datasets/; any other group is fetched into the cache, as a whole if wanted. */
  group: 'bundled' | 'tabular' | 'oneclass' | 'snd-cert' | 'unm' | 'adfa' | 'languages' | keyof typeof BENCHMARKS;
  summary: string;
  credit: string;
  terms: string;
  /** Shown with every result. */
  caution?: string;
  /** Set for one release of a project. Any other data set is a project of its own. */
  release?: { project: string; version: string };
}

export type Entry = Description & ({ kind: 'table'; path: string } | { kind: 'traces'; paths: TracePaths });

const UCI = 'From the UCI Machine Learning Repository, which gives CC BY 4.0; cite the authors.';
const UNM_CREDIT = 'University of New Mexico; C. Warrender, S. Forrest and B. Pearlmutter (1999)';

function table(group: Entry['group'], path: string, summary: string, credit: string, terms = UCI): Entry {
  const name = path.replace(/^.*\/|\.\w+$/g, '').toLowerCase();
  return { name, group, kind: 'table', path, summary, credit, terms };
}

function mongoose(minor: string): Entry {
  const summary = `code metrics of mongoose ${minor}.0's files; patched or not`;
  const caution = 'The label is a proxy: it says that a patch release changed the file, not that it had a defect.';
  return {
    ...table('bundled', `mongoose-${minor}.csv`, summary, 'derived from the mongoose package', 'MIT.'),
    caution,
    release: { project: 'mongoose', version: minor },
  };
}

function odds(name: string, rows: number, anomalies: number, licence: string): Entry {
  const terms = `ODDS asks for citation. The source repository is under ${licence}.`;
  const credit = 'ODDS library, S. Rayana (2016), derived from UCI data';
  return table('oneclass', `oneclass/${name}.csv`, `${rows} rows, ${anomalies} anomalies`, credit, terms);
}

function sendmail(name: string, part: number, traces: number): Entry {
  const stem = 'syscalls/snd-cert/snd-cert';
  return {
    name,
    group: 'snd-cert',
    kind: 'traces',
    paths: {
      self: [`${stem}.train`],
      test: `${stem}.${part}.test`,
      labels: `${stem}.${part}.labels`,
      alphabet: `${stem}.alpha`,
    },
    summary: `sendmail calls: 811 normal traces, and test file ${part} with ${traces}`,
    credit: 'S. Forrest, S. Hofmeyr and others, University of New Mexico',
    terms: 'The source states no licence.',
  };
}

function unm(program: string, normal: string, intrusions: string[]): Entry {
  const folder = `syscalls/unm/${program}`;
  return {
    name: `unm-${program}`,
    group: 'unm',
    kind: 'traces',
    paths: { self: [`${folder}/normal/${normal}`], anomalous: intrusions.map((file) => `${folder}/intrusion/${file}`) },
    summary: `${program} calls: normal runs and whole intrusion runs`,
    credit: UNM_CREDIT,
    terms: 'Published for research; the source states no licence.',
  };
}

export const ADFA_FOLDER = 'syscalls/ADFA-LD';

const SINGLE_SETS: readonly Entry[] = [
  table('bundled', 'iris.csv', '150 flowers, 3 species', 'R. A. Fisher (1936)'),
  table('bundled', 'wine.csv', '178 wines, 3 cultivars', 'M. Forina and others'),
  table(
    'bundled',
    'breast-cancer.csv',
    '569 biopsies; malignant or benign',
    'W. Wolberg, N. Street and O. Mangasarian',
  ),
  table('bundled', 'ionosphere.csv', '351 radar returns; good or bad', 'V. Sigillito (1989)'),
  table('bundled', 'sonar.csv', '208 sonar returns; mine or rock', 'R. P. Gorman and T. Sejnowski (1988)'),
  mongoose('5.9'),
  mongoose('5.10'),
  {
    name: 'tar-traces',
    group: 'bundled',
    kind: 'traces',
    paths: { self: ['traces/self.txt'], normal: ['traces/normal.txt'], anomalous: ['traces/anomalous.txt'] },
    summary: 'calls of tar: normal runs and staged anomalies',
    credit: 'recorded with strace for this package',
    terms: 'MIT.',
    caution: 'The anomalies are staged: they are harmless runs that differ from normal use, and not real attacks.',
  },

  table(
    'tabular',
    'tabular/diabetes.arff',
    '768 patients; diabetic or not',
    'NIDDK; V. Sigillito (1990)',
    'Withdrawn from the UCI repository; the file states no licence. Distributed with Weka (GPL).',
  ),
  table('tabular', 'tabular/glass.arff', '214 glass fragments, 6 types', 'B. German; V. Spiehler (1987)'),
  table('tabular', 'tabular/breast-w.arff', '699 biopsies; malignant or benign', 'W. Wolberg and O. Mangasarian'),
  table('tabular', 'tabular/vehicle.arff', '846 silhouettes, 4 vehicles', 'Turing Institute, Glasgow'),
  table(
    'tabular',
    'tabular/segment.arff',
    '2310 image patches, 7 surfaces',
    'Vision Group, University of Massachusetts',
  ),
  table('tabular', 'tabular/letter.arff', '20000 glyphs, 26 letters', 'D. J. Slate (1991)'),
  table('tabular', 'tabular/pendigits.arff', '10992 pen strokes, 10 digits', 'E. Alpaydin and F. Alimoglu'),
  table('tabular', 'tabular/credit-g.arff', '1000 loans; good or bad', 'H. Hofmann'),
  table('tabular', 'tabular/vote.arff', '435 voting records, 2 parties', 'J. Schlimmer (1987)'),
  table('tabular', 'tabular/soybean.arff', '683 plants, 19 diseases', 'R. S. Michalski and R. L. Chilausky (1980)'),

  odds('breastw', 683, 239, 'MIT'),
  odds('thyroid', 3772, 93, 'MIT'),
  odds('wbc', 378, 21, 'MIT'),
  odds('cardio', 1831, 176, 'BSD-2-Clause'),
  odds('pima', 768, 268, 'BSD-2-Clause'),
  { ...odds('ionosphere', 351, 126, 'BSD-2-Clause'), name: 'odds-ionosphere' },

  sendmail('snd-cert', 1, 100),
  sendmail('snd-cert-2', 2, 550),
  sendmail('snd-cert-3', 3, 1050),
  unm('lpr', 'syn.int', ['exploit-unm.int']),
  unm('login', 'login-normal.txt', ['login-homegrown.int', 'login-recovered.int']),
  unm('ps', 'ps-normal.txt', ['ps-homegrown.int', 'ps-recovered.int']),
  unm('inetd', 'inetd-live-unm.int', ['inetd-intrusion.int']),
  {
    name: 'adfa-ld',
    group: 'adfa',
    kind: 'traces',
    paths: {
      self: [`${ADFA_FOLDER}/Training_Data_Master`],
      normal: [`${ADFA_FOLDER}/Validation_Data_Master`],
      anomalous: [`${ADFA_FOLDER}/Attack_Data_Master`],
    },
    summary: 'Linux calls: 833 training, 4372 normal and 746 attack traces',
    credit: 'G. Creech and J. Hu, UNSW Canberra (2013)',
    terms: 'Academic research only; commercial use is prohibited. Cite the authors.',
  },
  {
    name: 'languages',
    group: 'languages',
    kind: 'traces',
    paths: {
      self: ['languages/english.train'],
      normal: ['languages/english.test'],
      anomalous: ['languages/tagalog.test'],
    },
    summary: 'ten-letter strings: English as self, Tagalog as non-self',
    credit: "J. Textor's negative selection course",
    terms: 'The source states no licence.',
  },
];

/** A table is called like its file, without ADBench's number; where that name is taken, its group's comes first. */
function benchmarkTables(group: keyof typeof BENCHMARKS): Entry[] {
  const { folder, extension, files = '', releases = {}, ...description }: Benchmark = BENCHMARKS[group];
  const entryOf = (file: string, release?: Entry['release']): Entry => {
    const plain = file
      .toLowerCase()
      .replace(/^\d+_/, '')
      .replace(/\.(?=[a-z])/, '-');
    const name = SINGLE_SETS.some((entry) => entry.name === plain) ? `${group}-${plain}` : plain;
    return { name, group, kind: 'table', path: `${folder}/${file}.${extension}`, release, ...description };
  };
  const versioned = Object.entries(releases).flatMap(([project, versions]) =>
    versions.split(' ').map((text) => {
      const [version, file = `${project}-${version}`] = text.split('=');
      return entryOf(file, { project, version });
    }),
  );
  return [...versioned, ...(files.match(/\S+/g) ?? []).map((file) => entryOf(file))];
}

export const CATALOG: readonly Entry[] = [
  ...SINGLE_SETS,
  ...(Object.keys(BENCHMARKS) as (keyof typeof BENCHMARKS)[]).flatMap(benchmarkTables),
];

/** A name can always be given with its group's before it, as in `adbench-stamps`. */
export function entryNamed(given: string): Entry | undefined {
  const wanted = given.toLowerCase();
  return CATALOG.find(({ name, group }) => name === wanted || `${group}-${name}` === wanted);
}

/** The files and folders that an entry is read from. */
export function pathsOf(entry: Entry): string[] {
  return entry.kind === 'table' ? [entry.path] : Object.values(entry.paths).flat();
}
