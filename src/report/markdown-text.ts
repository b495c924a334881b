/* Puts text into Markdown so that GitHub, GitLab and Forgejo all show it as it is. */
import { printable } from './style';

const MAX_LENGTH = 3000;
/** It has no width, and keeps a forge from reading what stands around it as one token. */
const JOINER = '\u2060';
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A forge looks for these after it has read the Markdown, so no escape helps: references, emoji, links and GitLab's inline diffs. */
const TOKEN_START = /[@#:!$%&~^\\](?=\S)|[{[](?=[+-])|(?<=www)\.|(?<=\bGH)-(?=\d)/gi;
/** At the start of a line, these begin a heading, a list, a formula of Forgejo or a quick action of GitLab. */
const BLOCK_START = /^(?=[-+=#/]|\\\[|\d+[.)](?: |$))/;

const COMMAND = /^(stowage|argocd|cdk8s|git|helm|kubectl|kustomize|npm|npx|tofu|velero) /;
const SETTING = /^[\w.][\w .:,/(){}…-]*$/;

function normalized(text: string): string {
  const line = printable(text.slice(0, MAX_LENGTH)).replace(/\s+/g, ' ').trim();
  return text.length > MAX_LENGTH ? `${line}…` : line;
}

const asHtml = (text: string): string =>
  text.replace(TOKEN_START, `$&${JOINER}`).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');

const escaped = (text: string): string => asHtml(text).replace(/[\\`*_[\]|~$!]/g, '\\$&');

/** The text on one line, with no markup, HTML, link, emoji, reference, mention or quick action. */
export function plain(text: string): string {
  return escaped(normalized(text)).replace(BLOCK_START, JOINER);
}

/**
 * The same for a sentence of Stowage, whose commands in backticks become code. So do its settings, unless it may quote a
 * value. If the `target` that it is about has a backtick, none of them can be told from the user's, and all stay text.
 */
export function prose(text: string, target: string, quotesValues = false): string {
  const parts = normalized(text).split('`');
  if (target.includes('`') || parts.length % 2 === 0) return plain(text);
  const shown = parts.map((part, index) => {
    if (index % 2 === 0) return escaped(part);
    const isCode = COMMAND.test(part) || (!quotesValues && SETTING.test(part));
    return isCode ? `\`${part}\`` : escaped(`\`${part}\``);
  });
  return shown.join('').replace(BLOCK_START, JOINER);
}

export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${'`'.repeat(longest + 1)}${language}\n${text}\n${'`'.repeat(longest + 1)}`;
}

/** Markdown is not read inside <summary>. */
export function details(summary: string, body: string): string {
  return `<details><summary>${asHtml(normalized(summary))}</summary>\n\n${body}\n\n</details>`;
}

export const tableLine = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export function markdownTable(head: readonly string[], lines: readonly string[]): string {
  return [tableLine(head), tableLine(head.map(() => '---')), ...lines].join('\n');
}
