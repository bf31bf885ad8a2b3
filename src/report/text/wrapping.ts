type Ruler = (text: string) => number;

/** Consecutive items in as few groups as hold `room` each. An item that is too large has a group to itself. */
export function packed<Item>(items: readonly Item[], sizeOf: (item: Item) => number, room: number): Item[][] {
  const groups: Item[][] = [[]];
  let used = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (used > 0 && used + size > room) {
      groups.push([]);
      used = 0;
    }
    groups[groups.length - 1].push(item);
    used += size;
  }
  return groups;
}

/** As many groups as `packed` makes, but of about the same size, so that the last is no stub. */
export function evenlyPacked<Item>(items: readonly Item[], sizeOf: (item: Item) => number, room: number): Item[][] {
  const { length } = packed(items, sizeOf, room);
  let least = room;
  while (least > 1 && packed(items, sizeOf, least - 1).length === length) least--;
  return packed(items, sizeOf, least);
}

/** A line may break after a space or a separator in a name. A piece still wider than `width` breaks anywhere. */
export function piecesOf(text: string, width: number, widthOf: Ruler): string[] {
  return text
    .split(/(?<=[ :/_])|(?<=[,-])(?=\p{L})/u)
    .flatMap((piece) =>
      widthOf(piece.trimEnd()) > width ? packed([...piece], widthOf, width).map((part) => part.join('')) : piece,
    );
}

export function wrapped(text: string, width: number, widthOf: Ruler): string[] {
  if (widthOf(text) <= width) return [text];
  const lines = [''];
  for (const piece of piecesOf(text, width, widthOf)) {
    if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > width) lines.push('');
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}
