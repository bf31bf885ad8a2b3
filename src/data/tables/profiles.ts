/** Families of files with a known layout. What is particular to a family is stated here and nowhere else. */
import { HORIZON_DAYS } from '../git/horizon.js';
import { HISTORY_HEADER, LABEL, proxyCaution } from '../git/metrics.js';
import type { TableOptions } from './options.js';

/** Column names are separated by white space, and match in any letter case or punctuation. */
export interface Profile {
  /** As `--profile` takes it and the output shows it. */
  name: string;
  title: string;
  /** The headers of the family's files. The profile applies when more than half of one is present. */
  headers: string[];
  /** For a family that is published without its header: the numbers of columns, and one column's only values. */
  headerless?: { widths: number[]; column: string; values: string[] };
  /** The first of these that is present is the target. The others are left out, like the leaks. */
  target?: string;
  /** Whether a count in the target means "defective" when above 0. */
  marksDefects?: boolean;
  /** Columns that are known only once the label is. */
  leaks?: string;
  identifiers?: string;
  dates?: string;
  /** The lines of code. */
  size?: string;
  /** Defaults for the options that take effect after the file is read. The user's own come first. */
  options?: TableOptions;
  /** Shown with every result. */
  caution?: string;
}

const withEach = (names: string, spell: (name: string) => string): string => names.split(/\s+/).map(spell).join(' ');

const AEEEM_METRICS = `cbo dit fanIn fanOut lcom noc numberOfAttributes numberOfAttributesInherited numberOfLinesOfCode
  numberOfMethods numberOfMethodsInherited numberOfPrivateAttributes numberOfPrivateMethods numberOfPublicAttributes
  numberOfPublicMethods rfc wmc`;
const AEEEM_SEVERITIES = 'nonTrivialBugs majorBugs criticalBugs highPriorityBugs';
const ECLIPSE_METRICS = withEach(
  'FOUT MLOC NBD NOF NOM NSF NSM PAR VG',
  (name) => `${name}_avg ${name}_max ${name}_sum`,
);

export const PROFILES: readonly Profile[] = [
  {
    name: 'ck',
    title: "Jureczko and Madeyski's CK metrics",
    headers: ['name version wmc dit noc cbo rfc lcom ca ce npm lcom3 loc dam moa mfa cam ic cbm amc max_cc avg_cc bug'],
    target: 'bug bugs',
    marksDefects: true,
    identifiers: 'name name.1 name.2 version',
    size: 'loc',
  },
  {
    name: 'nasa',
    title: "NASA's Metrics Data Program",
    headers: [
      `LOC_BLANK BRANCH_COUNT LOC_CODE_AND_COMMENT LOC_COMMENTS CYCLOMATIC_COMPLEXITY DESIGN_COMPLEXITY
      ESSENTIAL_COMPLEXITY LOC_EXECUTABLE HALSTEAD_CONTENT HALSTEAD_DIFFICULTY HALSTEAD_EFFORT HALSTEAD_ERROR_EST
      HALSTEAD_LENGTH HALSTEAD_LEVEL HALSTEAD_PROG_TIME HALSTEAD_VOLUME NUM_OPERANDS NUM_OPERATORS NUM_UNIQUE_OPERANDS
      NUM_UNIQUE_OPERATORS LOC_TOTAL`,
      // The PROMISE repository's copies.
      `loc v(g) ev(g) iv(g) n v l d i e b t lOCode lOComment lOBlank locCodeAndComment uniq_Op uniq_Opnd total_Op
      total_Opnd branchCount`,
    ],
    target: 'Defective defects problems label ERROR_COUNT',
    marksDefects: true,
    leaks: 'ERROR_DENSITY ERROR_REPORT_IN_6_MON ERROR_REPORT_IN_1_YR ERROR_REPORT_IN_2_YRS',
    identifiers: 'MODULE MODULE_ID',
    size: 'LOC_TOTAL loc',
  },
  {
    name: 'aeeem',
    title: "D'Ambros, Lanza and Robbes's bug prediction data",
    headers: [
      withEach(
        `numberOfVersions numberOfFixes numberOfRefactorings numberOfAuthors linesAdded maxLinesAdded avgLinesAdded
        linesRemoved maxLinesRemoved avgLinesRemoved codeChurn maxCodeChurn avgCodeChurn`,
        (name) => `${name}Until`,
      ),
      `classname ${AEEEM_METRICS} bugs ${AEEEM_SEVERITIES}`,
      withEach(AEEEM_METRICS, (name) => `ck_oo_${name}`),
      `classname ${withEach(`Bugs ${AEEEM_SEVERITIES}`, (name) => `numberOf${name}FoundUntil ${name}`)}`,
      `classname CvsEntropy CvsWEntropy CvsLinEntropy CvsLogEntropy CvsExpEntropy bugs ${AEEEM_SEVERITIES}`,
    ],
    target: 'bugs class',
    marksDefects: true,
    leaks: AEEEM_SEVERITIES,
    identifiers: 'classname',
    size: 'numberOfLinesOfCode ck_oo_numberOfLinesOfCode',
  },
  {
    name: 'jira',
    title: "Yatish and others' JIRA releases",
    headers: [
      `File AvgCyclomatic AvgCyclomaticModified AvgCyclomaticStrict AvgEssential AvgLine AvgLineBlank AvgLineCode
      AvgLineComment CountClassBase CountClassCoupled CountClassDerived CountDeclClass CountDeclClassMethod
      CountDeclClassVariable CountDeclFunction CountDeclInstanceMethod CountDeclInstanceVariable CountDeclMethod
      CountDeclMethodDefault CountDeclMethodPrivate CountDeclMethodProtected CountDeclMethodPublic CountLine
      CountLineBlank CountLineCode CountLineCodeDecl CountLineCodeExe CountLineComment CountSemicolon CountStmt
      CountStmtDecl CountStmtExe MaxCyclomatic MaxCyclomaticModified MaxCyclomaticStrict MaxInheritanceTree
      PercentLackOfCohesion RatioCommentToCode SumCyclomatic SumCyclomaticModified SumCyclomaticStrict SumEssential
      ${withEach('CountInput CountOutput CountPath MaxNesting', (name) => `${name}_Max ${name}_Mean ${name}_Min`)}
      COMM ADEV DDEV Added_lines Del_lines OWN_LINE OWN_COMMIT MINOR_COMMIT MINOR_LINE MAJOR_COMMIT MAJOR_LINE
      HeuBug HeuBugCount RealBug RealBugCount`,
    ],
    target: 'RealBug RealBugCount HeuBug HeuBugCount',
    marksDefects: true,
    identifiers: 'File',
    size: 'CountLineCode',
  },
  {
    name: 'kamei',
    title: "Kamei and others' commit metrics",
    headers: [
      'transactionid commitdate ns nm nf entropy la ld lt fix ndev pd npt exp rexp sexp bug',
      // The names in the paper, which Commit Guru and later data sets use.
      'ns nd nf entropy la ld lt fix ndev age nuc exp rexp sexp',
    ],
    target: 'bug contains_bug buggy bugcount',
    marksDefects: true,
    leaks: 'fixcount fixes glm_probability',
    identifiers: 'transactionid commit_id commit_hash',
    dates: 'commitdate author_date author_date_unix_timestamp',
    options: { effort: ['la', 'ld'] },
  },
  {
    name: 'eclipse',
    title: "Zimmermann and others' or Kim and others' Eclipse releases",
    headers: [
      `plugin filename pre post ACD NOI NOT TLOC ${ECLIPSE_METRICS}`,
      `LOC AverageComplexity MaximumComplexity LCOM DIT IFANIN CBO NOC RFC NIM NIV NCM NCV WMC change_times plus minus
      isDefective`,
    ],
    target: 'post isDefective defect_num',
    marksDefects: true,
    identifiers: 'filename packagename',
    size: 'TLOC TLOC_sum LOC',
  },
  {
    name: 'git-history',
    title: 'a history from aisbench mine',
    headers: [HISTORY_HEADER.join(' ')],
    target: LABEL,
    marksDefects: true,
    identifiers: 'path',
    options: { time: 'snapshot', gap: `${HORIZON_DAYS}d`, effort: 'lines' },
    caution: proxyCaution('that was taken for a fix by its message'),
  },
  {
    name: 'nsl-kdd',
    title: 'NSL-KDD and KDD Cup 1999',
    headers: [
      `duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot num_failed_logins
      logged_in num_compromised root_shell su_attempted num_root num_file_creations num_shells num_access_files
      num_outbound_cmds is_host_login is_guest_login count srv_count serror_rate srv_serror_rate rerror_rate
      srv_rerror_rate same_srv_rate diff_srv_rate srv_diff_host_rate dst_host_count dst_host_srv_count
      dst_host_same_srv_rate dst_host_diff_srv_rate dst_host_same_src_port_rate dst_host_srv_diff_host_rate
      dst_host_serror_rate dst_host_srv_serror_rate dst_host_rerror_rate dst_host_srv_rerror_rate label difficulty`,
    ],
    headerless: { widths: [42, 43], column: 'protocol_type', values: ['tcp', 'udp', 'icmp'] },
    target: 'label labels class attack attack_type outcome',
    // How many of 21 learners got the row right. The published files have no header, so copies name it as they like.
    leaks: 'difficulty difficulty_level difficulty_score level score last_flag success_pred',
  },
];

export const NO_PROFILE = 'none';
export const PROFILE_NAMES = [...PROFILES.map(({ name }) => name), NO_PROFILE];
