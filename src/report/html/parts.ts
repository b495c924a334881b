/* What the sections share. The filter counts each `data-item`, and hides a `data-group` in which none matches. */
import { createHash } from 'node:crypto';
import type { Location } from '../../../core/finding';
import { markup, type Content, type Markup } from './markup';

export interface Section {
  readonly title: string;
  readonly count?: number;
  readonly body: Content;
}

export type Tone = 'bad' | 'warn' | 'good' | 'note' | 'quiet';

/** Each tone has a sign, so that no colour has to be seen. */
export const SIGNS: Readonly<Record<Tone, string>> = {
  bad: '✕',
  warn: '!',
  good: '✓',
  note: '•',
  quiet: '·',
};

export function badge(text: string, tone: Tone, sign = SIGNS[tone]): Markup {
  return markup`<span class="badge ${tone}" data-sign="${sign}">${text}</span> `;
}

export const ACTION_BADGES = {
  added: badge('added', 'good', '+'),
  removed: badge('removed', 'bad', '−'),
  changed: badge('changed', 'note', '~'),
};

/** An id that depends only on what it stands for, so that a link holds in the report of the next push. */
export const idOf = (...names: readonly unknown[]): string =>
  `i${createHash('sha256').update(JSON.stringify(names)).digest('hex').slice(0, 12)}`;

/** The kind of a target, the folder of a file or the registry of an image is dimmed. */
export function targetName(target: string): Markup {
  const slash = target.lastIndexOf('/') + 1;
  return markup`<span class="name"><span class="dim">${target.slice(0, slash)}</span>${target.slice(slash)}</span> `;
}

export const dim = (text: Content): Content => text && markup`<span class="dim">${text}</span> `;

export const placeOf = ({ file, line }: Location): string =>
  file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}`;

const MAX_INLINE = 8;

/** A long list is folded, and none of it is left out. */
export function nameList(names: readonly string[], plural: string): Content {
  if (names.length <= MAX_INLINE) return names.join(', ');
  return markup`<details class="more"><summary>${names.length} ${plural}</summary> ${names.join(', ')}</details>`;
}

export interface Row {
  /** What the buttons of the filter select it by. */
  readonly tags?: readonly string[];
  readonly cells: readonly Content[];
}

/** A column that is empty is left out. On a narrow screen each row becomes a list, in which a cell has the title of its column. */
export function table(titles: readonly string[], rows: readonly Row[]): Content {
  if (rows.length === 0) return false;
  const isUsed = titles.map((_, index) => rows.some(({ cells }) => cells[index]));
  const rowOf = ({ tags = [], cells }: Row): Markup =>
    markup`<tr data-item="${tags.join()}">${cells.map((cell, index) => isUsed[index] && markup`<td data-title="${titles[index]}">${cell && markup`<div>${cell}</div>`}</td> `)}</tr>`;
  return markup`<table data-group>
    <thead><tr>${titles.map((title, index) => isUsed[index] && markup`<th scope="col">${title}</th>`)}</tr></thead>
    <tbody>${rows.map(rowOf)}</tbody>
  </table>`;
}

export function list(items: readonly Content[], tag = ''): Content {
  return (
    items.length > 0 &&
    markup`<ul class="rows">${items.map((item) => markup`<li data-item="${tag}">${item}</li>`)}</ul>`
  );
}

/** A section that is left out when it has nothing in it. */
export const sectionOf = (title: string, count: number, body: Content): Section[] =>
  count > 0 ? [{ title, count, body }] : [];
