/** Tells fixes from other commits by their messages, after Mockus and Votta (2000). It is a proxy for real defects. */
import { messageOf, UserError } from '../../core/errors.js';

export interface FixOptions {
  /** A regular expression that the subject of a fix matches, in place of the built-in rule. Text ignores case. */
  fixPattern?: string | RegExp;
  /** The tracker's keys of bugs, such as `PROJ-12` or `#12`. A commit whose message names one is a fix. */
  bugKeys?: readonly (string | number)[];
}

export type FixRule = (message: { subject: string; body: string; isMerge: boolean }) => boolean;

/** One of the labels that may open a subject: `word:`, `word(scope):`, `[word]`, `:gitmoji:`, an emoji or a key. */
const LABEL =
  /\s*(?:([\w./-]+)(?:\([^)]*\))?!?:|\[([^\]]*)\]:?|:(\w+):|(\p{Extended_Pictographic})\ufe0f?|[A-Z]+-\d+\b)/guy;
/** The types of conventionalcommits.org, NumPy and gitmoji.dev. Any other label is taken for the name of a component. */
const FIX_TYPE = /^(?:(?:bug|hot)?fix|bug|ambulance|adhesive_bandage|🐛|🚑|🩹)$/;
const OTHER_TYPES = new Set(
  `feat feature doc docs style refactor perf test tests build ci chore revert release enh tst sty bld maint mnt
  sparkles memo art recycle pencil2 white_check_mark green_heart rotating_light ✨ 📝 🎨 ♻ ✏ ✅ 💚 🚨`.split(/\s+/),
);
const FIX_WORDS =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash(?:e[sd]|ing)?|(?:mem)?leak(?:s|ed|ing)?|regressions?|segfaults?|deadlocks?|race conditions?|data races?)\b/i;
const OTHER_SENSES = /\bfixed-\w|\b(?:linear|logistic|ridge) regression/gi;
const NOT_BEHAVIOUR =
  /^revert\b|\b(?:typos?|spelling|grammar|docs?|documentation|docstrings?|javadocs?|readme|changelog|tests?|flaky|lint(?:er|ing)?|whitespace|indentation)\b/i;
/** After a description, "fixes #12" only closes an issue, which may have asked for a feature. */
const CLOSES_ISSUE = /(?<=.)\bfix(?:e[sd])?:? ?(?:[\w./-]*#|gh-)\d+/gi;

export function readsLikeFix(subject: string): boolean {
  for (const [, ...forms] of subject.matchAll(LABEL)) {
    const type = forms.join('').toLowerCase();
    if (FIX_TYPE.test(type)) return true;
    if (OTHER_TYPES.has(type)) return false;
  }
  const description = subject.replace(LABEL, '').trim().replace(CLOSES_ISSUE, '').replace(OTHER_SENSES, '');
  return FIX_WORDS.test(description) && !NOT_BEHAVIOUR.test(subject);
}

/** The user's pattern and keys replace the built-in rule, and also apply to merges, which often alone name the bug. */
export function fixRule({ fixPattern, bugKeys }: FixOptions): FixRule {
  if (fixPattern === undefined && bugKeys === undefined) {
    return ({ subject, isMerge }) => !isMerge && readsLikeFix(subject);
  }
  const pattern = fixPattern === undefined ? undefined : compile(fixPattern);
  const keys = new Set(bugKeys?.map(checkedKey));
  if (bugKeys && keys.size === 0) throw new UserError('The list of bug keys is empty.');
  return ({ subject, body, isMerge }) => {
    // "Merge branch 'main' into PROJ-12" brings in other people's work.
    const own = isMerge ? subject.replace(/ into \S+$/, '') : subject;
    if (pattern && own.search(pattern) >= 0) return true;
    return keys.size > 0 && keysIn(`${own}\n${body}`).some((key) => keys.has(key.toUpperCase()));
  };
}

/** Whole keys, so that PROJ-1 does not match PROJ-12. */
const KEY = /\b[a-z][a-z\d_]*-\d+(?![a-z\d])|#\d+\b/gi;

/** "Bug 12", "issue 12" and "gh-12" also stand for #12. */
const keysIn = (message: string): string[] =>
  message.replace(/\b(?:bug |issue |gh-)(\d+)/gi, '$& #$1').match(KEY) ?? [];

export const isBugKey = (text: string): boolean => /^\d+$/.test(text) || text.match(KEY)?.[0] === text;

function checkedKey(given: string | number): string {
  const key = String(given).trim().toUpperCase();
  if (isBugKey(key)) return key.replace(/^\d/, '#$&');
  throw new UserError(`"${given}" is not a bug key such as PROJ-12, #12 or 12. For other forms, give --fix-pattern.`);
}

function compile(pattern: string | RegExp): RegExp {
  if (pattern === '') throw new UserError('The fix pattern is empty, so every commit would be a fix.');
  try {
    return typeof pattern === 'string' ? new RegExp(pattern, 'i') : pattern;
  } catch (error) {
    throw new UserError(`The fix pattern is not a regular expression. ${messageOf(error)}.`);
  }
}

/** Completes "A fix is a commit ...". */
export function describeFixRule({ fixPattern, bugKeys }: FixOptions): string {
  const ways = [
    ...(fixPattern === undefined ? [] : [`whose subject matches ${compile(fixPattern)}`]),
    ...(bugKeys === undefined ? [] : ['whose message names one of the given bug keys']),
  ];
  return ways.join(' or ') || 'whose subject reads like a bug fix';
}
