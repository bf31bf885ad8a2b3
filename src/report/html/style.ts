import { ACCENT, FONT, INK } from '../charts/chart.js';

export const STYLE = `
:root { color-scheme: light; --accent: ${ACCENT}; --muted: #5b6773; --line: #dde2e7; --wash: #f3f7fb; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 3rem 2rem 4rem; max-width: 1160px; background: white; color: ${INK};
  font: 15px/1.55 ${FONT}; overflow-wrap: anywhere; }
h1, h2 { font-family: Charter, 'Iowan Old Style', Georgia, serif; line-height: 1.2; }
h1 { margin: 0 0 .5rem; font-size: 2.1rem; }
h2 { margin: 3.5rem 0 .4rem; padding-top: 1.2rem; border-top: 2px solid ${INK}; font-size: 1.5rem; }
h3 { margin: 1.8rem 0 .4rem; font-size: .95rem; }
p { margin: .4rem 0; max-width: 60rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
nav { display: flex; flex-wrap: wrap; gap: .35rem; margin-top: 1.2rem; }
nav a { padding: .15rem .7rem; border-radius: 1rem; background: var(--wash); font-size: .87rem; }
.lede { color: var(--muted); }
.note, figcaption span { color: var(--muted); font-size: .82rem; }
.verdict, .warning { margin: 1.2rem 0; padding: .7rem 1rem; max-width: none; border-left: 3px solid var(--accent);
  background: var(--wash); }
.warning { border-color: #c83e4d; background: #fdf3f4; }
.scroll { overflow-x: auto; }
@media screen { .scroll { max-height: 46rem; } thead th { position: sticky; top: 0; background: white; } }
table { width: 100%; border-collapse: collapse; border-block: 1.5px solid ${INK}; font-size: .87rem;
  font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .25rem .6rem; text-align: right; }
td { white-space: nowrap; }
thead th { border-bottom: 1px solid ${INK}; vertical-align: bottom; }
tbody tr + tr { border-top: 1px solid #edf0f3; }
tbody tr:hover { background: var(--wash); }
th:first-child, .text { text-align: left; }
td.text { min-width: 12rem; white-space: normal; overflow-wrap: anywhere; }
tbody th { font-weight: normal; white-space: nowrap; }
td small { display: inline-block; min-width: 3.6em; margin-left: .3em; color: var(--muted); text-align: left; }
th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; text-align: inherit; cursor: pointer; }
th button:hover, th[aria-sort] button { color: var(--accent); }
th[aria-sort=ascending] button::after { content: '\\a0↑'; }
th[aria-sort=descending] button::after { content: '\\a0↓'; }
.figures, .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 2.5rem; }
.figures { gap: 1.2rem; margin: 1.6rem 0; }
figure { display: flex; flex-direction: column; margin: 0; padding: 1rem; border: 1px solid var(--line); border-radius: 6px;
  break-inside: avoid; }
figure.wide { grid-column: 1 / -1; }
figure > div { margin-block: auto; overflow-x: auto; }
figure svg { display: block; margin: 0 auto; max-width: 100%; height: auto; }
figure.wide svg { min-width: 560px; }
figcaption { margin-bottom: .8rem; font-size: .92rem; line-height: 1.4; }
figcaption span { display: block; }
figure > code { margin-top: .5rem; color: var(--muted); font-size: .68rem; text-align: right; }
details { border-top: 1px solid var(--line); }
details[open] { padding-bottom: 1rem; }
details details { margin-left: 1.2rem; }
summary { padding: .5rem 0; color: var(--accent); cursor: pointer; }
code, pre { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: .8rem; }
pre { max-height: 32rem; padding: 1rem; overflow: auto; background: var(--wash); }
@media (max-width: 820px) {
  body { padding: 1.5rem 1rem; }
  h1 { font-size: 1.6rem; }
  figure { padding: .7rem .5rem; }
  .figures, .pair { grid-template-columns: minmax(0, 1fr); }
}
@media print {
  body { padding: 0; font-size: 11px; print-color-adjust: exact; }
  nav { display: none; }
  pre { max-height: none; white-space: pre-wrap; }
  table { font-size: .65rem; }
  h2, h3 { break-after: avoid; }
}
`;
