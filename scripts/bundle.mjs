// Bundles what the package ships. Loading a few hundred modules one by one takes longer than a small comparison does.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/**
 * Most runs need these, or `require` cannot load them. The other packages are loaded from node_modules when they
 * are used, so one that is only an ES module must be listed here or loaded by `import()`.
 */
const BUNDLED = [
  'commander',
  'csv-parse',
  'fast-string-width',
  'fast-wrap-ansi',
  'hyparquet',
  'ml-confusion-matrix',
  'preact',
  'preact-render-to-string',
  'seedrandom',
  'signal-exit',
];
const external = Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name));

const useBundledVega = {
  name: 'bundled-vega',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^vega(-lite)?$/ }, ({ path }) => ({ path: `../vega/${path}.js`, external: true })),
};

const COMMON = { bundle: true, target: 'node20', metafile: true, logLevel: 'warning' };

/** Vega's Node build has a top-level await, which a user's CommonJS bundle cannot hold. Its browser build has none. */
const vega = {
  entryPoints: { vega: 'vega', 'vega-lite': 'vega-lite' },
  outdir: 'dist/vega',
  format: 'esm',
  platform: 'browser',
  splitting: true,
  minify: true,
};

/** The entry points share chunks, so that each class exists once. */
const library = {
  entryPoints: {
    index: 'src/index.ts',
    models: 'src/models/index.ts',
    parts: 'src/models/parts.ts',
    'module-hooks': 'src/experiment/module-hooks.ts',
  },
  outdir: 'dist/bundle',
  format: 'esm',
  platform: 'node',
  splitting: true,
  external,
  plugins: [useBundledVega],
};

/** CommonJS, since an ES bundle in one file would load every package at the start. */
const commandLine = {
  entryPoints: {
    main: 'src/cli/main.ts',
    'pool-process': 'src/cli/pool-process.ts',
    'python-thread': 'src/experiment/python/thread.ts',
  },
  outdir: 'dist/cli',
  format: 'cjs',
  platform: 'node',
  external,
  plugins: [useBundledVega],
  define: { 'import.meta.url': 'scriptUrl' },
  // The folder, not the script: seen from inside it, the package.json written below would hide the package's own.
  banner: { js: "'use strict'; const scriptUrl = require('node:url').pathToFileURL(__dirname);" },
  minifyWhitespace: true,
  lineLimit: 120,
};

export async function bundle() {
  rmSync('dist/cli', { recursive: true });
  const results = await Promise.all([vega, library, commandLine].map((options) => build({ ...COMMON, ...options })));
  writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n');
  writeFileSync('dist/LICENSES.txt', licencesOf(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
}

/** The terms of the bundled packages ask that their notices travel with them. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))];
  });
  return notices.flat().join('\n\n');
}
