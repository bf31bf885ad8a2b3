#!/usr/bin/env node
import { Console } from 'node:console';
import { runCommand } from './program.js';
import { endOnOutputError } from './terminal.js';

process.stdout.on('error', endOnOutputError);
// A closed standard error must not stop the run.
process.stderr.on('error', () => {});

// Standard output is for results, so what a user's module prints goes to standard error.
globalThis.console = new Console(process.stderr);

void runCommand(process.argv.slice(2));
