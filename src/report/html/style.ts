import { ACCENT, FONT, GRID, INK, PAPER } from '../charts/chart.js';

const THEMED = Object.entries({ paper: PAPER, ink: INK, accent: ACCENT, grid: GRID });

const THEME = `
:root { color-scheme: light; ${THEMED.map(([name, colour]) => `--${name}: ${colour};`).join(' ')}
  --muted: #56626e; --line: #dde2e7; --wash: #f3f7fb; --good: #12694f; --good-wash: #e3f5ee;
  --warn: #855100; --warn-wash: #fdf4e1; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --paper: #14191f; --ink: #dfe5eb; --accent: #62a8ee; --grid: #252d36;
    --muted: #9ba7b4; --line: #323c47; --wash: #1b232c; --good: #74d9b4; --good-wash: #15332a;
    --warn: #f0c170; --warn-wash: #332a16; }
}
${THEMED.flatMap(([name, colour]) =>
  ['fill', 'stroke'].map((paint) => `svg [${paint}="${colour}"] { ${paint}: var(--${name}); }`),
).join('\n')}
`;

const TEXT = `
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1300px; background: var(--paper); color: var(--ink); font: 15px/1.55 ${FONT};
  overflow-wrap: anywhere; }
main { min-width: 0; max-width: 1120px; margin: 0 auto; padding: 2.5rem 2rem 4rem; }
h1, h2 { font-family: Charter, 'Iowan Old Style', Georgia, serif; line-height: 1.2; }
h1 { margin: 0 0 .5rem; font-size: 2em; }
h2 { margin: 0 0 .4rem; padding-top: 1.2rem; border-top: 2px solid; font-size: 1.55em; }
h3 { margin: 0; font-size: 1em; }
section + section { margin-top: 3.5rem; }
p { margin: .4rem 0; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
.lede, .note { color: var(--muted); }
.note { font-size: .86em; }
.verdict, .caution { margin: 1rem 0; padding: .6rem 1rem; border-left: 3px solid var(--accent); background: var(--wash); }
.caution { margin: .5rem 0; border-color: var(--warn); background: var(--warn-wash); }
.title { display: flex; gap: 1rem; justify-content: space-between; align-items: baseline; }
.files { display: inline-flex; flex: none; gap: .7em; font-size: .8em; }
.answers { margin: 1.2rem 0; padding: 0; border-top: 1px solid var(--line); }
.answers li { display: grid; grid-template-columns: minmax(7em, 17%) 1fr auto; gap: 0 1rem; align-items: baseline;
  padding: .45rem 0; border-bottom: 1px solid var(--line); }
.answers p { margin: 0; }
.answers small { display: block; color: var(--warn); font-size: .86em; }
.badge { padding: .1em .7em; border-radius: 1em; background: var(--wash); color: var(--muted); font-size: .82em;
  white-space: nowrap; }
.badge.real { background: var(--good-wash); color: var(--good); font-weight: bold; }
dl { display: grid; grid-template-columns: minmax(7em, 20%) 1fr; gap: .35rem 1rem; font-size: .93em; }
dt { font-weight: bold; }
dd { margin: 0; }
details { border-top: 1px solid var(--line); }
:not(details) + details { margin-top: 1.5rem; }
details[open] { padding-bottom: 1rem; }
summary { padding: .5rem 0; color: var(--accent); cursor: pointer; }
pre { padding: 1rem; background: var(--wash); font: .85em ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
`;

const TABLES = `
.table { min-width: 0; margin-top: 1.6rem; }
.scrollable { position: relative; margin-top: .4rem; }
table { width: 100%; border-spacing: 0; font-size: .92em; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .25em .6em; border-bottom: 1px solid var(--grid); text-align: right; }
thead th { border-top: 1.5px solid; border-bottom: 1px solid; vertical-align: bottom; }
tbody tr:last-child > * { border-bottom: 1.5px solid var(--ink); }
th:first-child, .text { text-align: left; }
tbody th { font-weight: normal; }
.short { white-space: nowrap; }
.long { display: inline-block; min-width: 9em; overflow-wrap: anywhere; }
td small { display: inline-block; min-width: calc(var(--room) * .8ch); margin-left: .3em; color: var(--muted); text-align: left;
  white-space: nowrap; }
th button { padding: 0; border: 0; background: none; color: inherit; font: inherit; text-align: inherit; cursor: pointer; }
th button:hover, th[aria-sort] button { color: var(--accent); }
th[aria-sort=ascending] button::after { content: '\\a0↑'; }
th[aria-sort=descending] button::after { content: '\\a0↓'; }
.pair { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }
.pair > * { flex: 1 1 40%; min-width: min(100%, 24em); }
.pair > :has(th:nth-child(9), .long) { flex-basis: 100%; }
`;

const FIGURES = `
.figures { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1.2rem; margin: 1.6rem 0; }
.wide .figures { grid-template-columns: minmax(0, 1fr); }
figure { margin: 0; padding: 1em; border: 1px solid var(--line); border-radius: 6px; }
figure.wide { grid-column: 1 / -1; }
figure svg { display: block; margin: 0 auto; max-width: 100%; height: auto; }
figcaption { margin-bottom: .5rem; line-height: 1.4; }
`;

/** The navigation is a bar at the top, or a column where there is room. Either stays on the screen. */
const SCREEN = `
@media screen {
  nav { position: sticky; top: 0; z-index: 3; display: flex; gap: .2rem; padding: .5rem 1rem; overflow: auto;
    border-bottom: 1px solid var(--line); background: var(--paper); scrollbar-width: thin; }
  nav a { flex: none; max-width: 14rem; padding: .2rem .7rem; overflow: hidden; border-radius: 6px; color: var(--muted);
    font-size: .9em; text-overflow: ellipsis; white-space: nowrap; }
  nav a[aria-current] { background: var(--wash); color: var(--accent); }
  section { scroll-margin-top: 4rem; }
  .scroll { overflow: auto; }
  .table .scroll { max-height: 85vh; }
  .scrollable::before { display: block; color: var(--accent); font-size: .8em; text-align: right; }
  .wider::before { content: 'Scroll sideways for more →'; }
  .longer::before { content: 'Scroll down in the table for more rows ↓'; }
  .wider.longer::before { content: 'Scroll for more columns → and rows ↓'; }
  .cut > .scroll { mask-image: linear-gradient(to left, transparent, #000 2rem); }
  td:not(.text) { white-space: nowrap; }
  td > span:not(.short) { display: inline-block; min-width: 15em; }
  th { position: sticky; background: var(--paper); }
  th:first-child { left: 0; }
  thead th { top: 0; z-index: 1; }
  thead th:first-child { z-index: 2; }
  tbody tr:hover, tbody tr:hover th { background: var(--wash); }
  pre { max-height: 32rem; overflow: auto; }
  figure svg { min-width: calc(.82 * var(--width)); width: calc(1.1 * var(--width)); }
}
@media screen and (min-width: 1200px) {
  body:has(nav) { display: grid; grid-template-columns: 12rem minmax(0, 1fr); }
  nav + main { margin: 0; }
  nav { flex-direction: column; gap: 0; height: 100vh; padding: 2.8rem 0 1rem 1rem; border: 0; }
  nav a { max-width: none; overflow-wrap: anywhere; white-space: normal; }
  section { scroll-margin-top: 1rem; }
  tbody .long { min-width: 15em; }
}
@media screen and (max-width: 820px) {
  main { padding: 1.5rem 1rem; }
  h1 { font-size: 1.6em; }
  .figures { margin-inline: -.75rem; }
  figure { padding: .7rem .3rem; }
  figcaption { padding: 0 .3rem; }
  .figures, dl { grid-template-columns: minmax(0, 1fr); }
  :not(figcaption) > .title { flex-wrap: wrap; gap: 0 1rem; }
  dd { margin-bottom: .4rem; }
  dl { gap: 0; }
  .answers li { grid-template-columns: 1fr auto; }
  .answers li > div { grid-area: 2 / 1 / 3 / 3; }
}
`;

/**
 * Nothing scrolls or stays folded on paper, so a long table can break across pages and repeat its headings. Chromium
 * leaves a button in a repeated heading blank.
 */
const PRINT = `
@page { margin: 14mm 12mm; }
@media print {
  body { font-size: 11px; print-color-adjust: exact; }
  main { padding: 0; }
  nav, .files, summary { display: none; }
  details, details[open] { padding: 0; border: 0; }
  details::details-content { content-visibility: visible; }
  section + section { margin-top: 2rem; }
  table { font-size: .8em; }
  th, td { padding-inline: .45em; }
  td small { min-width: 0; }
  th button { display: contents; }
  .table { margin-top: 1rem; }
  .figures { gap: .6rem; }
  h2, .title, .lede { break-after: avoid; }
  figure, tr, li, .verdict, .table:not(:has(tr:nth-child(16))) { break-inside: avoid; }
}
`;

export const STYLE = THEME + TEXT + TABLES + FIGURES + SCREEN + PRINT;
