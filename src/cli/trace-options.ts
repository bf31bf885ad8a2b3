import { type Command, Option } from 'commander';
import { TRACE_FORMATS } from '../data/traces/format-names.js';

export function addTraceOptions(command: Command): Command {
  for (const option of [
    new Option('--trace-format <name>', 'the format of the traces, if it cannot be detected').choices(TRACE_FORMATS),
    new Option(
      '--call <field>',
      'for events in a table or JSON Lines, the field that names the call (default: a usual name)',
    ),
    new Option(
      '--process <field>',
      'the field that identifies the thread or process (default: a thread ID, or else a process ID)',
    ),
  ]) {
    command.addOption(option.helpGroup('Traces:'));
  }
  return command;
}
