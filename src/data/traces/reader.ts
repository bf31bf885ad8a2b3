import { UserError } from '../../core/errors.js';
import type { TraceLayout } from '../../core/traces.js';
import { inputName } from '../input.js';
import type { TraceCollector } from './collector.js';
import { closeFile, filesAt, type OpenFile, openFile } from './files.js';
import { FORMAT_NAMES } from './format-names.js';
import { callSource, FormatChooser, type ReadingOptions, unitOf } from './formats.js';
import { joinProcessFiles } from './process-files.js';

/** How many files are read ahead: they settle the layout together, and hide the wait for the disk. */
const READ_AHEAD = 16;

/** Reads the files of one command, so that all its plain files are read alike. */
export class TraceReader {
  private readonly formats: FormatChooser;

  constructor(private readonly options: ReadingOptions) {
    this.formats = new FormatChooser(options);
  }

  get layout(): TraceLayout {
    return this.formats.layout;
  }

  async readInto(collector: TraceCollector, paths: readonly string[]): Promise<void> {
    const found = await Promise.all(paths.map(filesAt));
    const files = await joinProcessFiles(found.flat());
    const roots = new Map(found.flatMap((below, at) => below.map((path) => [inputName(path), inputName(paths[at])])));
    const before = collector.count;
    for (let start = 0; start < files.length; start += READ_AHEAD) {
      const attempts = await Promise.allSettled(files.slice(start, start + READ_AHEAD).map(openFile));
      const opened = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
      try {
        for (const attempt of attempts) if (attempt.status === 'rejected') throw attempt.reason;
        for (const file of opened) await this.readFile(collector, file, roots.get(file.name) ?? file.name, opened);
      } finally {
        await Promise.all(opened.map(closeFile));
      }
    }
    if (collector.count > before) return;
    const { traceFormat } = this.options;
    const asked = traceFormat === undefined ? '' : ` in the format ${traceFormat}`;
    throw new UserError(`${paths.map(inputName).join(', ')}: no calls found${asked}.`);
  }

  private async readFile(collector: TraceCollector, file: OpenFile, root: string, opened: OpenFile[]): Promise<void> {
    if (file.head.length === 0) return;
    const reading = this.formats.choose(file, opened);
    const unit = unitOf(reading.traceFormat);
    const format = FORMAT_NAMES[reading.traceFormat];
    collector.startFile({ path: file.name, root, format, isOneRun: unit !== 'line' }, unit, file.files);
    for await (const _ of callSource(file, collector, reading).feed());
  }
}
