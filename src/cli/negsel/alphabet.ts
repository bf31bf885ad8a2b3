import { unknownChoice } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { inputName, readLines } from '../../data/input.js';

/** Letters that count as one symbol are written together. */
const NAMED_ALPHABETS = new Map([
  ['binary', '0 1'],
  ['binaryletter', 'a b'],
  ['amino', 'A C D E F G H I K L M N P Q R S T V W Y'],
  ['damino', 'A C D EQ FY G H ILV K M N P R S T W'],
  ['latin', 'a b c d e f g h i j k l m n o p q r s t u v w x y z _'],
]);

const FILE_PREFIX = 'file://';
const OUTSIDE = 2 ** 16;

/** Numbers characters, which are UTF-16 code units as in Java. */
export class Alphabet {
  size = 0;
  /** The first character that was encoded without being in the alphabet. */
  stranger: string | undefined;
  private readonly symbols = new Int32Array(OUTSIDE).fill(OUTSIDE);

  /** Adds one symbol, which each of `letters` stands for. */
  addAlike(letters: string): void {
    for (const letter of letters) this.symbols[letter.charCodeAt(0)] = this.size;
    this.size++;
  }

  addEach(characters: string): void {
    for (let at = 0; at < characters.length; at++) {
      const code = characters.charCodeAt(at);
      if (this.symbols[code] === OUTSIDE) this.symbols[code] = this.size++;
    }
  }

  /** A character from outside the alphabet gets a symbol beyond its size. */
  encode(text: string, into = new Int32Array(text.length)): Int32Array {
    for (let at = 0; at < text.length; at++) {
      into[at] = this.symbols[text.charCodeAt(at)];
      if (into[at] === OUTSIDE) this.stranger ??= text[at];
    }
    return into;
  }
}

export async function readTrimmedLines(path: string): Promise<string[]> {
  const lines: string[] = [];
  for await (const batch of readLines(path)) {
    for (const line of batch) lines.push(line.trim());
    checkLimit('rows', lines.length, `or more lines in ${inputName(path)}`);
  }
  return lines;
}

/** `name` is the value of -alphabet. */
export async function chooseAlphabet(name: string, selfLines: readonly string[]): Promise<Alphabet> {
  const alphabet = new Alphabet();
  const named = NAMED_ALPHABETS.get(name);
  if (named !== undefined) {
    for (const letters of named.split(' ')) alphabet.addAlike(letters);
  } else if (name === 'infer' || name.startsWith(FILE_PREFIX)) {
    const lines = name === 'infer' ? selfLines : await readTrimmedLines(name.slice(FILE_PREFIX.length));
    for (const line of lines) alphabet.addEach(line);
  } else {
    throw unknownChoice('alphabet', name, ['infer', ...NAMED_ALPHABETS.keys(), `${FILE_PREFIX}PATH`]);
  }
  return alphabet;
}
