/**
 * The Arrow schema that pyarrow and polars keep in a Parquet footer. Only it says which columns are categories or
 * durations. It is a FlatBuffer, laid out by Message.fbs and Schema.fbs of the Arrow format. Arrow's own libraries do
 * not check offsets, so one damaged length would make them build millions of fields; here every read is bounded.
 */

export interface ArrowField {
  name: string;
  isDictionary: boolean;
  /** Whether its type is one that Parquet may store as 64-bit integers. */
  fitsInt64: boolean;
  /** Set for a duration. */
  ticksPerSecond?: number;
}

export interface ArrowSchema {
  fields: ArrowField[];
  /** pandas' description of the frame, as JSON. */
  pandas?: string;
}

/** The positions of the members that are read, in each kind of table. */
const MESSAGE = { headerType: 1, header: 2 };
const SCHEMA = { fields: 1, metadata: 2 };
const FIELD = { name: 0, typeId: 2, type: 3, dictionary: 4 };
const PAIR = { key: 0, value: 1 };
const TYPE = { int: 2, decimal: 7, date: 8, time: 9, timestamp: 10, duration: 18 };
const [SCHEMA_HEADER, MILLISECOND] = [1, 1];

export function readArrowSchema(base64: string): ArrowSchema {
  const bytes = Buffer.from(base64, 'base64');
  try {
    // Before Arrow 0.15, the message's length had no marker before it.
    const message = FlatTable.pointedAt(bytes, bytes.readInt32LE(0) === -1 ? 8 : 4);
    const schema = message.table(MESSAGE.header);
    if (!schema || message.integer(MESSAGE.headerType, 1) !== SCHEMA_HEADER) throw new RangeError();
    const pandas = schema.tables(SCHEMA.metadata).find((pair) => pair.text(PAIR.key) === 'pandas');
    return { fields: schema.tables(SCHEMA.fields).map(fieldOf), pandas: pandas?.text(PAIR.value) };
  } catch (cause) {
    throw new Error('its Arrow schema is broken', { cause });
  }
}

function fieldOf(field: FlatTable): ArrowField {
  const [typeId, type] = [field.integer(FIELD.typeId, 1), field.table(FIELD.type)];
  if (!typeId || !type) throw new RangeError();
  const unit = typeId === TYPE.duration ? (type.integer(0, 2) ?? MILLISECOND) : undefined;
  const bitWidth = typeId === TYPE.int ? (type.integer(0, 4) ?? 0) : 8;
  if ((unit ?? 0) > 3 || ![8, 16, 32, 64].includes(bitWidth)) throw new RangeError();
  return {
    name: field.text(FIELD.name),
    isDictionary: field.table(FIELD.dictionary) !== undefined,
    fitsInt64: Object.values(TYPE).includes(typeId),
    ticksPerSecond: unit === undefined ? undefined : 1000 ** unit,
  };
}

/** A FlatBuffers table. Its vtable lists where each member is, with 0 for one that is absent. */
class FlatTable {
  private readonly vtable: number;

  private constructor(
    private readonly bytes: Buffer,
    private readonly start: number,
  ) {
    this.vtable = start - bytes.readInt32LE(start);
    if (start % 4 !== 0 || this.vtable % 2 !== 0 || bytes.readUInt16LE(this.vtable) < 4) throw new RangeError();
  }

  static pointedAt(bytes: Buffer, pointer: number): FlatTable {
    return new FlatTable(bytes, pointer + bytes.readUInt32LE(pointer));
  }

  integer(member: number, size: number): number | undefined {
    const at = this.placeOf(member);
    return at === undefined ? undefined : this.bytes.readUIntLE(at, size);
  }

  table(member: number): FlatTable | undefined {
    const at = this.placeOf(member);
    return at === undefined ? undefined : FlatTable.pointedAt(this.bytes, at);
  }

  tables(member: number): FlatTable[] {
    const [first, length] = this.vector(member, 4);
    return Array.from({ length }, (_, at) => FlatTable.pointedAt(this.bytes, first + 4 * at));
  }

  text(member: number): string {
    const [first, length] = this.vector(member, 1);
    return this.bytes.toString('utf8', first, first + length);
  }

  private vector(member: number, itemBytes: number): [first: number, length: number] {
    const at = this.placeOf(member);
    if (at === undefined) return [0, 0];
    const first = at + this.bytes.readUInt32LE(at) + 4;
    const length = this.bytes.readUInt32LE(first - 4);
    if (first + length * itemBytes > this.bytes.length) throw new RangeError();
    return [first, length];
  }

  private placeOf(member: number): number | undefined {
    const slot = 4 + 2 * member;
    const offset = slot < this.bytes.readUInt16LE(this.vtable) ? this.bytes.readUInt16LE(this.vtable + slot) : 0;
    return offset === 0 ? undefined : this.start + offset;
  }
}
