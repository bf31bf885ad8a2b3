/** Which files are a project's own source. The rules list what is not, so that no language has to be known. */
import picomatch from 'picomatch';
import { UserError } from '../../core/errors.js';

export interface PathOptions {
  /** Folders, files or globs to keep, and no others. A kind of file that one names, such as tests, is kept in it. */
  include?: readonly string[];
  /** Folders, files or globs to leave out. */
  exclude?: readonly string[];
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;
const folders = (names: string): RegExp => new RegExp(`(?:^|/)${anyOf(names)}/`, 'i');
const endings = (extensions: string): RegExp => new RegExp(`\\.${anyOf(extensions)}$`, 'i');
/** Below these the names are the project's own packages, as in src/main/java/com/example or pkg/spec. */
const outerFolders = (names: string): RegExp =>
  new RegExp(`(?:^|/)${anyOf(names)}/(?<!(?:^|/)(?:src|com|org|pkg|internal|app)/.*)`, 'is');

const NOT_SOURCE: Record<string, RegExp[]> = {
  tests: [
    folders(
      '(?:[^/]*[-_.]|unit)?tests? __[a-z_]+__ test[-_]?(?:data|suites?|cases?|utils?|fixtures) testing fixtures? e2e',
    ),
    outerFolders('specs? t bench(?:es|marks?)?'),
    // In an R package, R/t.test.R is a statistical test.
    /(?:^|[/_.-])(?:unit)?tests?(?:[_.-][^/]*)?\.[^/.]+$(?<!(?:^|\/)R\/[^/]*\.R)/i,
    /[_.]spec\.[^/.]+$|\.test$|(?:^|\/)conftest\.py$/i,
    /[a-z\d]Tests?(?:\/|\.[^/.]+$)/,
  ],
  docs: [
    outerFolders('docs? documentation man website vignettes'),
    endings('md mdx rmd qmd rd markdown rst adoc asciidoc txt rtf pdf tex bib org pod rdoc [1-9] docx? pptx? odt'),
    /(?:^|\/)(?:README|LICEN[CS]E|COPYING)[^/]*$/,
  ],
  examples: [outerFolders('_?examples? samples? demos? playgrounds? tutorials?')],
  vendored: [
    folders('_?vendor(?:ed)? (?:third|3rd)[-_]?party node_modules bower_components site-packages renv'),
    outerFolders('(?:deps|extern|externals?|Pods)/[^/]+'),
  ],
  generated: [
    folders('generated'),
    outerFolders('dist'),
    /[._-](?:min|generated|gen|pb|pb2|pb2_grpc|designer)\.[^/.]+$|\.g\.(?:cs|dart)$/i,
    endings('lock sum map snap golden log patch diff'),
  ],
  hidden: [/(?:^|\/)\./],
  data: [
    endings(`[a-z]*json[5cl]? ya?ml cff toml xml xsd xslt? dtd ini cfg conf config properties plist mod env in csv tsv dat data arff
      ipynb pot? resx strings xlf pem crt key sln [a-z]*proj props html? css svg png jpe?g gif ico webp avif bmp tiff?
      woff2? ttf otf eot mp[34] wav ogg webm zip gz tgz bz2 xz tar jar wasm bin exe dll so a o class xlsx?`),
  ],
};

const kindsOf = (path: string): string[] =>
  Object.keys(NOT_SOURCE).filter((kind) => NOT_SOURCE[kind].some((rule) => rule.test(path)));

/** As in .gitignore: a folder stands for all that is in it, and a pattern with no slash matches at any depth. */
function readPattern(given: string) {
  const glob = given.replace(/^\.?\/|\/$/g, '');
  if (given === '') throw new UserError('A path to include or exclude is empty.');
  if (glob === '' || glob === '.') return { matches: () => true, kinds: [] };
  const anchored = /\/./.test(given) ? glob : `**/${glob}`;
  const matchesGlob = picomatch([anchored, `${anchored}/**`], { dot: true, flags: 's', nonegate: true });
  return {
    // A name may itself hold a glob's signs, as app/[id] does.
    matches: (path: string) => `${path}/`.startsWith(`${glob}/`) || matchesGlob(path),
    kinds: [...kindsOf(glob), ...kindsOf(`${glob}/any/`)],
  };
}

/** Whether a path may hold source. Only paths that start with `folder` can, and patterns are relative to it. */
export function sourcePathRule({ include = [], exclude = [] }: PathOptions, folder = ''): (path: string) => boolean {
  const [wanted, unwanted] = [include.length > 0 ? include : ['.'], exclude].map((list) => list.map(readPattern));
  const decide = (path: string): boolean => {
    const kinds = kindsOf(path);
    return (
      wanted.some((pattern) => pattern.matches(path) && kinds.every((kind) => pattern.kinds.includes(kind))) &&
      !unwanted.some(({ matches }) => matches(path))
    );
  };
  const known = new Map<string, boolean>();
  return (path) => {
    if (!known.has(path)) known.set(path, path.startsWith(folder) && decide(path.slice(folder.length)));
    return known.get(path) as boolean;
  };
}

/** What the start of a file shows it to be. */
export type Content = 'script' | 'text' | 'not source';

/** git too looks this far for a NUL, to tell a binary file. */
export const OPENING_BYTES = 8000;
const HEADER_LINES = 20;
const GENERATED_MARK =
  /^\W+(?:@generated\b|(?:this (?:file|code) (?:is|was|has been) )(?:auto-?|automatically )?generated\b|(?:auto-?|automatically )generated (?:by|from|file|code)\b|auto-generated>|.*\bgenerated\b.*\bdo not (?:edit|modify)\b)/i;

/** @internal Binary, minified and generated files are not source. */
export function contentOf(opening: Buffer): Content {
  const header = opening.toString('latin1').split('\n', HEADER_LINES);
  const isMinified = opening.length === OPENING_BYTES && header.length < HEADER_LINES;
  if (opening.includes(0) || isMinified || header.some((line) => GENERATED_MARK.test(line.slice(0, 200)))) {
    return 'not source';
  }
  return header[0].startsWith('#!') ? 'script' : 'text';
}

/** A file with no extension, such as LICENSE or Makefile, is source only if it is a script. */
export const holdsSource = (path: string, content: Content): boolean =>
  content === 'script' || (content === 'text' && /\.[^/]+$/.test(path));
