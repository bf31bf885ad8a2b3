import { execFileSync } from 'node:child_process';

// The few types of R's XDR serialisation that a data frame uses; see "R Internals", Serialization Formats.
const [SYMBOL, PAIR, CHARACTERS, INTEGERS, REALS, STRINGS, LIST, NIL, REFERENCE] = [1, 2, 9, 13, 14, 16, 19, 254, 255];
const [HAS_ATTRIBUTES, HAS_TAG] = [1 << 9, 1 << 10];

/** The data frame in an xz-compressed .rda file, as a header and rows. A factor gives its level's name. */
export function readDataFrame(path) {
  const bytes = execFileSync('xz', ['--decompress', '--stdout', path]);
  let at = 'RDX2\nX\n'.length;
  const take = (size) => {
    at += size;
    return at - size;
  };
  const integer = () => bytes.readInt32BE(take(4));
  const text = (size) => bytes.toString('utf8', take(size), at);
  const symbols = [];

  function item() {
    const flags = integer();
    const type = flags & 0xff;
    if (type === NIL) return {};
    if (type === REFERENCE) return symbols[(flags >> 8) - 1];
    if (type === SYMBOL) return symbols[symbols.push(item()) - 1];
    if (type === CHARACTERS) return text(integer());
    if (type === PAIR && flags & HAS_TAG) return { [item()]: item(), ...item() };
    const element = { [INTEGERS]: integer, [REALS]: () => bytes.readDoubleBE(take(8)), [STRINGS]: item, [LIST]: item };
    if (!element[type]) throw new Error(`${path}: unsupported R type ${type}`);
    const values = Array.from({ length: integer() }, element[type]);
    return { values, ...(flags & HAS_ATTRIBUTES && item()) };
  }

  const version = integer();
  take(8);
  if (version === 3) text(integer());
  const [frame] = Object.values(item());
  const columns = frame.values.map(({ values, levels }) => values.map((value) => levels?.values[value - 1] ?? value));
  return [frame.names.values, ...columns[0].map((_, row) => columns.map((column) => column[row]))];
}
