/** The page uses the fonts of the reader's system, and follows its choice of light or dark. */
export const STYLES = `
:root {
  --page: #fff; --panel: #f6f7f9; --line: #dde1e6; --text: #1d232b; --dim: #5b6572; --link: #1557b0;
  --bad: #b3261e; --warn: #855400; --good: #19692f; --note: #1557b0;
  --added: #e7f6ea; --added-word: #b2e5bd; --removed: #fdecea; --removed-word: #f8c3be;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14171c; --panel: #1c2027; --line: #323944; --text: #dde2e9; --dim: #98a2b0; --link: #85b6ff;
    --bad: #ff9088; --warn: #e5b454; --good: #72cf8a; --note: #85b6ff;
    --added: #16291d; --added-word: #23552f; --removed: #301b1c; --removed-word: #6a2c2b;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding: 6.5rem 0 3rem; }
body {
  max-width: 76rem; margin: 0 auto; padding: 1.5rem 1.5rem 2rem; background: var(--page); color: var(--text);
  font: 14px/1.5 system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif; overflow-wrap: anywhere;
}
h1 { display: flex; gap: .6rem; align-items: center; margin: .1rem 0 .5rem; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 1.75rem 0 .5rem; font-size: 1.1rem; }
h2 .dim { font-weight: normal; }
h3 { margin: 1rem 0 .4rem; font-size: 1em; }
p { margin: .35rem 0; white-space: pre-wrap; }
a { color: var(--link); text-underline-offset: .2em; }
ul { margin: 0; padding: 0; list-style: none; }
code, pre, kbd, .name, .place, .diff { font-family: var(--mono); font-size: .9em; }
code, kbd { padding: .05em .3em; border: 1px solid var(--line); border-radius: 4px; background: var(--panel); }
pre { margin: .35rem 0; padding: .5rem .75rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
footer { margin-top: 2.5rem; }
:focus-visible { outline: 2px solid var(--link); outline-offset: -2px; }
section:focus-visible { outline: none; }
::highlight(match) { background: #ffd94a; color: #000; }
.command { user-select: all; }
.dim, .place, .reason { color: var(--dim); }
.bad { --tone: var(--bad); } .warn { --tone: var(--warn); } .good { --tone: var(--good); }
.note { --tone: var(--note); } .quiet { --tone: var(--dim); }

.sign { flex: none; width: 1.9rem; border-radius: 50%; background: var(--tone); color: var(--page); font-size: 1.1rem; line-height: 1.9rem; text-align: center; }
.sign::before, .badge::before { content: attr(data-sign); }
.badge {
  display: inline-block; padding: 0 .45em; border-radius: 4px; color: var(--tone); font-size: .86em; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 11%, transparent);
}
.badge::before { margin-right: .35em; }
.badge.quiet { font-weight: normal; }

.bar { position: sticky; top: 0; z-index: 1; margin-top: .75rem; padding: .5rem 0; border-bottom: 1px solid var(--line); background: var(--page); }
nav, #filter, #tags { display: flex; flex-wrap: wrap; gap: .35rem .4rem; align-items: center; }
nav { column-gap: 1.25rem; }
nav a { font-weight: 600; text-decoration: none; }
nav a:hover { text-decoration: underline; }
nav .dim { font-weight: normal; }
#filter, #tags:not(:empty) { margin-top: .5rem; }
input, button { padding: .25rem .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); color: inherit; font: inherit; }
input { flex: 1 1 8rem; min-width: 0; background: var(--page); }
output:not(:empty) { padding: 0 .4rem; font-weight: 600; }
button, summary { cursor: pointer; }
button:hover { border-color: var(--dim); }
#tags button { padding: .05rem .6rem; border-radius: 1rem; font-size: .9em; }
#tags span { opacity: .75; }
#tags [aria-pressed=true] { background: var(--text); color: var(--page); }
#tags [aria-pressed=true]::before { content: '✓ ' / ''; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: .35rem 1rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { color: var(--dim); font-size: .86em; white-space: nowrap; }
td { min-width: 5.5rem; }
.versions th:first-child { width: 38%; }
.versions th:nth-child(2) { width: 17%; }
.versions th:nth-child(3) { width: 15%; }
.versions td { padding-block: .2rem; }
.datasets table { table-layout: fixed; }
.datasets th:nth-child(2), .datasets th:nth-child(4) { width: 5.25rem; }
.datasets th:nth-child(3) { width: 12%; }

.finding { margin: .6rem 0; padding: .5rem .85rem; border-left: 3px solid var(--tone); border-radius: 0 6px 6px 0; background: var(--panel); }
.finding h3 { display: flex; flex-wrap: wrap; gap: 0 .6rem; align-items: baseline; margin: 0; font-weight: normal; }
.finding p { max-width: 62rem; }
.finding a, .counts { margin-left: auto; }
.hint::before { content: 'Hint: '; font-weight: 600; }

summary, .node { position: relative; display: flex; flex-wrap: wrap; gap: 0 .6rem; align-items: baseline; padding: .25rem .75rem .25rem 1.6rem; }
summary::-webkit-details-marker { display: none; }
summary::before {
  content: ''; position: absolute; top: calc(.25rem + .55em); left: .65rem; width: .4em; height: .4em;
  border: solid var(--dim); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg);
}
details[open] > summary::before { transform: rotate(45deg); }
summary:hover, .node:hover { background: var(--panel); }
.more > summary { margin-left: -.6rem; }
.box { margin: .6rem 0; border: 1px solid var(--line); border-radius: 6px; overflow: clip; }
.box > summary { background: var(--panel); }
p.box, .box > p, .object > p, .object > .place { padding: .25rem .75rem .25rem 1.6rem; }
.box > p, .object > p { margin: 0; }
.rows > li { display: flex; flex-wrap: wrap; gap: 0 .6rem; align-items: baseline; padding: .2rem 0; }
.rows p, .reason { flex-basis: 100%; margin: 0; }
.box .rows > li, .object, .minor { border-top: 1px solid var(--line); }
.box .rows > li { padding: .2rem .75rem .2rem 1.6rem; }
.object > summary > .badge:first-child { min-width: 7em; }
.counts { font-size: .9em; font-variant-numeric: tabular-nums; }
.counts span { color: var(--tone); }
.tree ul { margin-left: .8rem; border-left: 1px solid var(--line); }
.tree .node { padding-block: .12rem; }
.tree summary::before { top: calc(.12rem + .55em); }
.tree .place { margin-left: auto; }

.diff { border-top: 1px solid var(--line); font-size: .86em; tab-size: 4; content-visibility: auto; contain-intrinsic-size: auto 20rem; }
.diff div, ins, del { display: block; padding: 0 .75rem; white-space: pre-wrap; text-decoration: none; text-indent: 4ch hanging each-line; }
ins { background: var(--added); } ins b { background: var(--added-word); }
del { background: var(--removed); } del b { background: var(--removed-word); }
.diff i { color: var(--dim); user-select: none; }
.diff summary { background: var(--panel); color: var(--dim); user-select: none; }

@media (max-width: 48rem) {
  html { scroll-padding-top: .5rem; }
  body { padding: 1rem .75rem; }
  h1 { font-size: 1.3rem; }
  .bar { position: static; }
  thead { display: none; }
  table, tbody, tr { display: block; }
  tr { padding: .4rem 0; border-top: 1px solid var(--line); }
  td { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); align-items: baseline; padding: .05rem 0; border: 0; }
  td:empty { display: none; }
  td::before { content: attr(data-title); color: var(--dim); font-size: .86em; }
  .tree ul { margin-left: .3rem; }
  .tree .place { flex-basis: 100%; }
}
@media print {
  .bar, #tags, #keys { display: none; }
  .diff { content-visibility: visible; }
}
`;
