// Compiles each src/kernels/assembly/NAME.entry.ts to WebAssembly, and writes its bytes and types to
// src/kernels/NAME.generated.ts as `nameKernel()`, so that nothing reads a file at run time.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const FOLDER = 'src/kernels/assembly';
const FLAGS = '-O3 --enable simd --runtime stub --noAssert --use abort= --importMemory --noExportMemory --bindings raw';
/** The kernels share one memory, so each has its own slot for constants, below HEAP_BASE of src/kernels/heap.ts. */
const SLOT_BYTES = 2 ** 14;
const SLOTS = 16;
/** Compiled into every kernel, to tell where its constants end. */
const PROBE = { name: 'probe.ts', text: 'export const CONSTANTS_END = __heap_base;' };

/**
 * An inlined function gets its constant flags as locals. They must be folded in first, or the optimiser merges the copies
 * back into one, which tests the flags inside its loops.
 */
const FOLD_FLAGS = { afterCompile: (module) => module.runPasses(['precompute-propagate', 'vacuum']) };

/** The text of a kernel file and of everything it imports. */
function sourcesOf(name, seen = new Set()) {
  if (seen.has(name)) return '';
  seen.add(name);
  const text = readFileSync(`${FOLDER}/${name}.ts`, 'utf8');
  return text + [...text.matchAll(/from '\.\/(.+?)'/g)].map(([, imported]) => sourcesOf(imported, seen)).join('');
}

async function compile(entry, slot) {
  const { default: asc } = await import('assemblyscript/asc');
  const files = {};
  const options = ['--outFile', 'kernel.wasm', '--memoryBase', `${slot * SLOT_BYTES + 64}`, ...FLAGS.split(' ')];
  const { error, stderr } = await asc.main([`${FOLDER}/${entry}`, PROBE.name, ...options], {
    readFile: (name) => (name === PROBE.name ? PROBE.text : existsSync(name) ? readFileSync(name, 'utf8') : null),
    transforms: [FOLD_FLAGS],
    writeFile(name, contents) {
      files[name] = contents;
    },
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  const imports = { env: { memory: new WebAssembly.Memory({ initial: 4 }) }, heap: { take() {} } };
  const { instance } = await WebAssembly.instantiate(files['kernel.wasm'], imports);
  if (slot >= SLOTS || instance.exports.CONSTANTS_END.value > (slot + 1) * SLOT_BYTES) {
    throw new Error(`The constants of ${entry} do not fit in their slot.`);
  }
  const [types] = files['kernel.d.ts'].match(/^declare namespace __AdaptedExports \{$.*?^\}$/ms);
  return { base64: Buffer.from(files['kernel.wasm']).toString('base64'), types };
}

export async function buildKernels() {
  const names = readdirSync(FOLDER).flatMap((file) => file.match(/^(.+)\.entry\.ts$/)?.[1] ?? []);
  for (const file of readdirSync('src/kernels')) {
    if (file.endsWith('.generated.ts') && !names.includes(file.split('.')[0])) rmSync(`src/kernels/${file}`);
  }
  for (const [slot, name] of names.sort().entries()) {
    const target = `src/kernels/${name}.generated.ts`;
    const hash = createHash('sha256').update(
      readFileSync(new URL(import.meta.url)) + slot + sourcesOf(`${name}.entry`),
    );
    const header = `// Built from assembly/${name}.entry.ts (${hash.digest('hex')}).\n`;
    if (existsSync(target) && readFileSync(target, 'utf8').startsWith(header)) continue;
    const { base64, types } = await compile(`${name}.entry.ts`, slot);
    const getter = `${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}Kernel`;
    const body = `export const ${getter} = embeddedKernel<typeof __AdaptedExports>('${base64}');`;
    writeFileSync(target, `${header}import { embeddedKernel } from './loader.js';\n${types}\n${body}\n`);
  }
}
