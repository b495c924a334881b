import { createHash } from 'node:crypto';
import { hasErrors } from '../../../core/finding';
import { version } from '../../../package.json';
import { tally, type Printable } from '../report';
import { errorLinks } from './findings';
import { Markup, markup, sentences } from './markup';
import { SIGNS, type Section, type Tone } from './parts';
import { SCRIPT } from './script';
import { STYLES } from './styles';

export interface Page {
  readonly command: string;
  readonly verdict: string;
  readonly context?: string;
  /** Whether the verdict is no clean pass, although the report has no finding that says so. */
  readonly hasCaveat?: boolean;
  readonly report: Printable;
  readonly sections: readonly Section[];
}

const sourceOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The browser loads nothing, and runs no script and no style but these two. */
const POLICY = `default-src 'none'; style-src ${sourceOf(STYLES)}; script-src ${sourceOf(SCRIPT)}; base-uri 'none'; form-action 'none'`;

/** It stays hidden without JavaScript. The script adds a button for each tag that an item has. */
const FILTER = markup`<div id="filter" role="search" hidden>
  <input type="search" aria-label="Filter" placeholder="Filter (press /)" autocomplete="off" spellcheck="false">
  <output aria-live="polite"></output>
  <button type="button" id="open">Open all</button><button type="button" id="close">Close all</button>
</div>`;

function toneOf({ report: { failures, findings, skipped }, hasCaveat }: Page): Tone {
  if (failures?.length || hasErrors(findings)) return 'bad';
  return hasCaveat || skipped?.length || findings.some(({ severity }) => severity === 'warning')
    ? 'warn'
    : 'good';
}

const anchorOf = ({ title }: Section): string => title.toLowerCase().replaceAll(' ', '-');

const headingOf = ({ title, count }: Section): Markup =>
  markup`${title}${count !== undefined && markup` <span class="dim">${count}</span>`}`;

function headline(verdict: string, tone: Tone): Markup {
  return markup`<h1><span class="sign ${tone}" aria-hidden="true" data-sign="${SIGNS[tone]}"></span>${verdict.charAt(0).toUpperCase()}${verdict.slice(1)}</h1>`;
}

const titleOf = (verdict: string): Markup => markup`<title>Stowage: ${verdict}</title>`;

/** Adds a failure of another step to a page that is already written. It may overrule the page's verdict. */
export function withFailure(html: string, message: string, verdict?: string): string {
  const notice = markup`<div class="finding bad"><p>${sentences(message)}</p></div>`;
  return html
    .replace(/<title>[^<]*<\/title>/, (title) => (verdict ? titleOf(verdict).text : title))
    .replace(
      /<h1><span [^<]*<\/span>[^<]*<\/h1>/,
      (old) => (verdict ? headline(verdict, 'bad').text : old) + notice.text,
    );
}

export function page(content: Page): string {
  const { command, verdict, context, report, sections } = content;
  const failures = (report.failures ?? []).map(
    ({ message, hint }) =>
      markup`<div class="finding bad"><p>${sentences(message)}</p><p class="hint">${sentences(hint)}</p></div>`,
  );
  const document = markup`<!doctype html><html lang="en"><head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    ${titleOf(verdict)}
    <style>${new Markup(STYLES)}</style>
  </head><body>
    <header>
      <p class="dim">stowage ${command}${context && ` · ${context}`}</p>
      ${headline(verdict, toneOf(content))}
      <p>${sentences(report.summary)} ${!report.hidesTally && markup`<b>${tally(report)}.</b>`}</p>
      ${failures}${errorLinks(report)}
    </header>
    <div class="bar">
      <nav aria-label="Sections">${sections.map((section) => markup`<a href="#${anchorOf(section)}">${headingOf(section)}</a> `)}</nav>
      ${FILTER}
    </div>
    <div id="tags" role="group" aria-label="Show only"></div>
    <main>${sections.map((section) => [markup`<section id="${anchorOf(section)}" data-group><h2>${headingOf(section)}</h2>${section.body}</section>`, '\n'])}</main>
    <footer class="dim">Stowage ${version}<span id="keys" hidden> · <kbd>/</kbd> filter · <kbd>j</kbd> <kbd>k</kbd> next, previous · <kbd>Enter</kbd> open · <kbd>Esc</kbd> clear</span></footer>
    <script>${new Markup(SCRIPT)}</script>
  </body></html>`;
  return `${document.text}\n`;
}
