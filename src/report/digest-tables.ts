/* The tables of a review, as the cells that the text and the Markdown share. They are not escaped yet. */
import { IN_CLUSTER } from '../../core/argocd/names';
import { count, listed } from '../../core/text';
import type { DataChange } from '../review/data-changes';
import type { VersionRow } from './digest/versions';

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** Such as ` in dev, prod`, if all rows are about the same clusters. Otherwise these are a column. */
  readonly scope: string;
}

type Column<T> = readonly [title: string, cell: (row: T, index: number) => string];

const MAX_NAMED = 3;

/** A column that is empty in every row is left out. */
function toTable<T extends { readonly clusters: readonly string[] }>(
  rows: readonly T[],
  columns: readonly Column<T>[],
): Table {
  const places = new Set(rows.map(({ clusters }) => clusters.join()));
  const where: Column<T> = [
    'clusters',
    ({ clusters }) => (places.size > 1 ? listed(clusters, MAX_NAMED) : ''),
  ];
  const filled = columns.toSpliced(-1, 0, where).filter(([, cell]) => rows.some(cell));
  const isNamed = places.size === 1 && !places.has(IN_CLUSTER.name);
  return {
    head: filled.map(([title]) => title),
    rows: rows.map((row, index) => filled.map(([, cell]) => cell(row, index))),
    scope: isNamed ? ` in ${listed(rows[0]?.clusters ?? [])}` : '',
  };
}

export function dataTable(rows: readonly DataChange[]): Table {
  return toTable(rows, [
    ['outcome', ({ outcome }) => outcome],
    ['object', ({ target }) => target],
    ['namespace', ({ namespace = '' }) => namespace],
    ['size', ({ size = '' }) => size],
    ['detail', ({ detail }) => detail],
  ]);
}

function usersOf({ type, restarts, others }: VersionRow): string {
  // Each of a chart's workloads is named beside its image, or among the other changes.
  if (type === 'chart') return restarts.length > 0 ? count(restarts.length, 'workload') : '';
  const setIn =
    others.length > 0 ? `(${restarts.length > 0 ? 'also ' : ''}set in ${listed(others, MAX_NAMED)})` : '';
  return `${listed(restarts, MAX_NAMED)} ${setIn}`.trim();
}

export function versionTable(rows: readonly VersionRow[]): Table {
  const namesOf = (row: VersionRow | undefined): string =>
    listed(row?.applications.map((target) => target.replace(/^Application\//, '')) ?? [], MAX_NAMED);
  return toTable(rows, [
    ['application', (row, index) => (namesOf(row) === namesOf(rows[index - 1]) ? '' : namesOf(row))],
    ['chart or image', ({ type, name }) => (type === 'chart' ? `chart ${name}` : name)],
    ['version', ({ before, after }) => `${before} → ${after}`],
    ['restarts', usersOf],
  ]);
}
