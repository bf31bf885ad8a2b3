/** Formats that are known by their first bytes and are not read. */
import { UserError } from '../../../core/errors.js';

/** Enough to reach the furthest signature, which is tar's at byte 257. */
export const SIGNATURE_BYTES = 265;

const inPython = (read: string): string => `In Python, load it with ${read} and save it with to_parquet or to_csv`;
const UNPACK = 'Unpack it first; gzip and zip are read as they are';
const FROM_R = 'In R, save the data frame with write.csv';
const EXPORT = 'Export the table as CSV';
const AS_LIBSVM = 'Save it with sklearn.datasets.dump_svmlight_file';
const SAVE_AS = 'Save it as .xlsx or CSV';

/** The first bytes are matched as hexadecimal digits. */
const text = (start: string): string => Buffer.from(start, 'latin1').toString('hex');

const REFUSED: [signature: string, name: string, way: string][] = [
  [
    `${text('MATLAB ')}3[57]2e3[03]${text(' MAT-file')}|(?:00|0a|14|1e|28|32)0{6}.{16}0{8}[01][1-9a-f]0{6}[4-7]`,
    'a MATLAB file',
    'Convert it to CSV with writematrix in MATLAB, or to .npz with scipy.io.loadmat and numpy.savez(path, X=X, y=y)',
  ],
  [text('%%MatrixMarket'), 'a Matrix Market file', AS_LIBSVM],
  [text('\x89HDF'), 'an HDF5 file', inPython('pandas.read_hdf')],
  [`${text('CDF')}0[125]`, 'a NetCDF file', EXPORT],
  [`${text('ARROW1\0')}|${text('FEA1')}00|ffffffff....0000`, 'an Arrow or Feather file', inPython('pyarrow')],
  [`${text('ORC')}(?:..){0,20}0[0-8]`, 'an ORC file', inPython('pandas.read_orc')],
  [text('Obj\x01'), 'an Avro file', EXPORT],
  [`${text('PARE')}(?:..){0,20}00`, 'an encrypted Parquet file', 'Save it without encryption'],
  [text('SQLite format 3\0'), 'an SQLite database', EXPORT],
  [`.{16}${text('DUCK')}..00`, 'a DuckDB database', EXPORT],
  ['800[2-5]', 'a Python pickle', inPython('pandas.read_pickle')],
  [`${text('X\n\0\0\0')}|${text('RDX')}3[23]0a`, 'an R data file', FROM_R],
  [`${text('$FL')}3[23]40`, 'an SPSS file', inPython('pandas.read_spss')],
  [`${text('<stata_dta>')}|7[1-3]0[12]0100`, 'a Stata file', inPython('pandas.read_stata')],
  [`0{24}c2ea8160|${text('HEADER RECORD*******LIB')}`, 'a SAS file', inPython('pandas.read_sas')],
  ['d0cf11e0a1b11ae1', 'an Excel 97-2003 workbook (.xls), or one with a password', `${SAVE_AS}, without a password`],
  ['aced0005', 'a serialized Java object', 'In Weka, save the data as ARFF'],
  ['d4c3b2a1|a1b2c3d4|4d3cb2a1|0a0d0d0a..000000', 'a packet capture', 'Export its flows or packets as CSV'],
  [`${text('BZh')}3.(?:314159|177245)`, 'a bzip2 file', UNPACK],
  [text('\xfd7zXZ\0'), 'an xz file', UNPACK],
  ['28b52ffd', 'a Zstandard file', UNPACK],
  ['04224d18', 'an LZ4 file', UNPACK],
  ['1f9d', 'a Unix compress file (.Z)', UNPACK],
  [text('7z\xbc\xaf'), 'a 7-Zip archive', UNPACK],
  [text('Rar!\x1a'), 'a RAR archive', UNPACK],
  [`.{514}${text('ustar')}(?:00|202000)`, 'a tar archive', UNPACK],
  [text('%PDF-'), 'a PDF document', EXPORT],
  [text('\x89PNG'), 'a PNG image', EXPORT],
  ['ffd8ff', 'a JPEG image', EXPORT],
  [`${text('GIF8')}3[79]61`, 'a GIF image', EXPORT],
];

/** Zip files that are known by a member's path. */
const REFUSED_ZIPS: [member: RegExp, name: string, way: string][] = [
  [/^xl\/workbook\.bin$/, 'a binary Excel workbook (.xlsb)', SAVE_AS],
  [/^content\.xml$/, 'an OpenDocument file (.ods)', SAVE_AS],
  [/^Index\/Document\.iwa$/, 'an Apple Numbers file', SAVE_AS],
  [/^(?:word\/document|ppt\/presentation)\.xml$/, 'a Word or PowerPoint document', EXPORT],
  [/(?:^|\/)data\.pkl$/, 'a PyTorch file', 'Save its tensors with numpy.savez(path, X=X, y=y)'],
  [/^indptr\.npy$/, 'a SciPy sparse matrix', AS_LIBSVM],
];

function refuse(file: string, known: [unknown, string, string] | undefined): void {
  if (known) throw new UserError(`${file} is ${known[1]}, which cannot be read as a table. ${known[2]}.`);
}

export function refuseKnownBinary(start: Buffer, file: string): void {
  const digits = start.toString('hex');
  refuse(
    file,
    REFUSED.find(([signature]) => new RegExp(`^(?:${signature})`).test(digits)),
  );
}

export function refuseKnownZip(paths: readonly string[], file: string): void {
  refuse(
    file,
    REFUSED_ZIPS.find(([member]) => paths.some((path) => member.test(path))),
  );
}
