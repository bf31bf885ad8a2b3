#!/usr/bin/env node
/** Starts the bundled command line from the bytecode that the build saved. Another version of Node compiles it anew. */
import fs = require('node:fs');
import vm = require('node:vm');

const filename = `${__dirname}/program.js`;
const bytecodeFile = `${__dirname}/program.bytecode`;
const cachedData = fs.existsSync(bytecodeFile) ? fs.readFileSync(bytecodeFile) : undefined;
const script = new vm.Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
if (process.env.AISBENCH_SAVE_BYTECODE)
  process.on('exit', () => fs.writeFileSync(bytecodeFile, script.createCachedData()));
script.runInThisContext()(require, filename, (specifier: string) => import(specifier));
