/** Text for pdflatex with no package loaded: how to spell it and how wide it prints. */
import { printable } from '../phrases.js';
import { piecesOf } from './wrapping.js';

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '`': '\\`{}',
  '±': '$\\pm$',
  '†': '$^\\dagger$',
  '−': '$-$',
  '\u00a0': '~',
  '→': '$\\rightarrow$',
  '×': '$\\times$',
  '…': '\\dots{}',
  '–': '--',
  '—': '---',
  // At the start of a row these would be read as arguments of the line break before it.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  ...Object.fromEntries([...'{}$&#_%'].map((character) => [character, `\\${character}`])),
};

/** ASCII, and the letters and quotes that LaTeX's default font encoding can build. */
const NATIVE = /[ -~‘’“”À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĹ-ľŁ-ňŌ-ťŨ-űŴ-ž]/;

const isSpelledOut = (character: string): boolean => !COMMANDS[character] && !NATIVE.test(character);

const codeOf = (character: string): string =>
  `(U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')})`;

const charactersOf = (text: string): string[] => [...printable(text).normalize()];

/** pdflatex stops at a character that it lacks, so it gets the code point. XeLaTeX and LuaLaTeX get the character. */
export function escaped(text: string): string {
  const spelled = charactersOf(text).map((character, at, all) => {
    if (isSpelledOut(character)) return `\\ifdefined\\Umathchar{}${character}\\else${codeOf(character)}\\fi{}`;
    // TeX prints a straight quote as a closing one.
    if (character === '"' && (all[at - 1] ?? ' ') === ' ' && /\S/.test(all[at + 1] ?? '')) return '``';
    return character === '-' && all[at + 1] === '-' ? '-{}' : (COMMANDS[character] ?? character);
  });
  return spelled.join('');
}

/** Upper bounds on the widths of Computer Modern's characters, in em, from its font metrics. */
const WIDTHS: [characters: RegExp, width: number][] = [
  [/[!',.:;[\]il]/, 0.28],
  [/[ \u00a0fj-]/, 0.34],
  [/[I()rst]/, 0.41],
  [/[\d*/_acegoz–†]/, 0.5],
  [/[a-lnp-vxyS]/, 0.56],
  [/[!-LN-VX-~±×−]/, 0.83],
];
const WIDEST = 1.2;

/** In em, and never too small. */
export function widthOf(text: string): number {
  const ofCharacter = (character: string): number =>
    isSpelledOut(character)
      ? widthOf(codeOf(character))
      : (WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? WIDEST);
  return charactersOf(text).reduce((width, character) => width + ofCharacter(character), 0);
}

/** In em. TeX finds no good break around a longer word that it cannot hyphenate. */
const LONGEST_WORD = 10;

/** The line may end short here. A name has no spaces to stretch. */
const BREAK = '\\hfil\\allowbreak\\hfilneg{}';

/** Running text, in which a long name may break. */
export function prose(text: string): string {
  const breakable = (word: string) => (widthOf(word) > LONGEST_WORD ? piecesOf(word, LONGEST_WORD, widthOf) : [word]);
  return printable(text)
    .split(' ')
    .map((word) => breakable(word).map(escaped).join(BREAK))
    .join(' ');
}
