import { type Command, Option } from 'commander';
import { TRACE_FORMATS } from '../data/traces/format-names.js';

export { type TraceOptions, traceOptionsOf } from '../data/traces/format-names.js';

export function addTraceOptions(command: Command): Command {
  for (const option of [
    new Option('--trace-format <name>', 'the format of traces, where the content does not prove it').choices(
      TRACE_FORMATS,
    ),
    new Option('--call <field>', 'for events in a table or JSON Lines, the field of the call (default: a usual name)'),
    new Option(
      '--process <field>',
      "the field that says whose call it is (default: the thread's, or else the process's)",
    ),
  ]) {
    command.addOption(option.helpGroup('Traces:'));
  }
  return command;
}
