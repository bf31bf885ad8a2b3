import { transformSync } from 'esbuild';

// In esbuild's layout a division has a space after its slash, which tells it from a regular expression.
const TOKEN =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|\/(?!=? )(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\n])+\/\w*|\d[\w.]*|[\w$]+|[-+*/%&|^<>=!?]+|\S/gs;
const KEYWORDS = new Set(
  `async await break case catch class const continue default delete do else extends finally for function if in
  instanceof let new of return switch throw try typeof var void while yield`.split(/\s+/),
);
const DECISIONS = new Set(['if', 'for', 'while', 'case', 'catch', '?', '&&', '||']);

/** The code without its comments and layout, so that only a change to the program shows as a difference. */
export function normalise(source) {
  return transformSync(source, { minifyWhitespace: true, legalComments: 'none' }).code;
}

export function requiredPaths(source) {
  return [...new Set(Array.from(normalise(source).matchAll(/\brequire\("([^"]+)"\)/g), (match) => match[1]))];
}

/** Size, McCabe and Halstead metrics, counted on the tokens of the code in one standard layout. */
export function measure(source) {
  const code = transformSync(normalise(source)).code.replaceAll('/* @__PURE__ */ ', '');
  const lines = code.split('\n').filter((line) => line.trim() !== '');
  const tokens = code.match(TOKEN) ?? [];
  const count = (...wanted) => tokens.filter((token) => wanted.includes(token)).length;
  const isOperand = (token) => /^[\w$"'`]|^\/.+\//.test(token) && !KEYWORDS.has(token);
  const operands = tokens.filter(isOperand);
  const operators = tokens.filter((token) => !isOperand(token) && !')]}'.includes(token));
  const [uniqueOperands, uniqueOperators] = [new Set(operands).size, new Set(operators).size];
  const depths = lines.map((line) => line.search(/\S/) / 2);
  const round = (value) => Number(value.toFixed(2));
  return {
    loc: lines.length,
    comment_lines: source.split('\n').filter((line) => /^\s*(\/\/|\/?\*)/.test(line)).length,
    functions: count('function', '=>'),
    cyclomatic: 1 + count(...DECISIONS),
    loops: count('for', 'while'),
    returns: count('return'),
    throws: count('throw'),
    max_nesting: Math.max(0, ...depths),
    mean_nesting: round(depths.reduce((total, depth) => total + depth, 0) / Math.max(1, depths.length)),
    operators: operators.length,
    operands: operands.length,
    unique_operators: uniqueOperators,
    unique_operands: uniqueOperands,
    halstead_volume: round((operators.length + operands.length) * Math.log2(1 + uniqueOperators + uniqueOperands)),
    halstead_difficulty: round(((uniqueOperators / 2) * operands.length) / Math.max(1, uniqueOperands)),
  };
}
