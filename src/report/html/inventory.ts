import { groupBy } from '../../../core/data';
import { count } from '../../../core/text';
import type { DatasetRow } from '../../commands/inventory/rows';
import type { Inventory } from '../../commands/inventory/run';
import type { Report } from '../../commands/report';
import {
  ASSUMED,
  assumptionsOf,
  backupText,
  nameOf,
  notesOf,
  OTHER_VOLUMES,
  otherVolumeText,
  sizeOf,
  snapshotText,
} from '../inventory-words';
import { applicationSections } from './applications';
import { findingSections } from './findings';
import { markup, sentences, type Markup } from './markup';
import { page } from './page';
import {
  badge,
  dim,
  list,
  placeOf,
  sectionOf,
  table,
  targetName,
  type Row,
  type Section,
  type Tone,
} from './parts';

const PROTECTIONS: Readonly<Record<DatasetRow['protection'], readonly [string, Tone]>> = {
  backup: ['backed up', 'good'],
  partial: ['partial', 'warn'],
  snapshot: ['snapshots only', 'warn'],
  none: ['no backup', 'bad'],
};

const REBUILD_TONES: Readonly<Record<DatasetRow['rebuild'], Tone>> = {
  restored: 'good',
  reattached: 'good',
  empty: 'quiet',
  stuck: 'bad',
};

const line = (text: string): Markup => markup`<div>${sentences(text)} </div>`;

function datasetRow(row: DatasetRow): Row {
  const [protection, tone] = PROTECTIONS[row.protection];
  // The reason for any outcome of a rebuild has its own cell.
  const notes = notesOf({ ...row, rebuild: 'empty' });
  return {
    tags: [protection, row.rebuild, ...(row.guarded ? [] : ['unguarded'])],
    cells: [
      [
        targetName(nameOf(row)),
        dim(row.namespace && `in ${row.namespace}`),
        markup`<div class="place">${placeOf(row)}</div>`,
      ],
      sizeOf(row),
      [row.class ?? '-', row.reclaimPolicy && markup` <div class="dim">${row.reclaimPolicy}</div>`],
      row.guarded ? 'yes' : 'no',
      [
        badge(protection, tone),
        [...row.backups.map(backupText), ...row.snapshots.map(snapshotText)].map(line),
        markup`<div class="dim">${notes.map(line)}</div>`,
      ],
      [
        badge(row.rebuild, REBUILD_TONES[row.rebuild]),
        markup`<div class="dim">${sentences(row.rebuildReason)}</div>`,
      ],
    ],
  };
}

function dataSections({ datasets, otherVolumes }: Inventory): Section[] {
  const titles = ['Data', 'Size', 'Class', 'Guarded', 'Backup', 'Rebuilt from Git'];
  const clusters = [...groupBy(datasets, ({ cluster }) => cluster)].map(
    ([name, rows]) =>
      markup`<div class="datasets" data-group data-words="${name}"><h3>Cluster ${name}</h3>${table(titles, rows.map(datasetRow))}</div>`,
  );
  const listSection = (title: string, meaning: string, texts: readonly string[]): Section[] =>
    sectionOf(title, texts.length, [markup`<p class="dim">${meaning}.</p>`, list(texts.map(line))]);
  return [
    ...sectionOf('Data', datasets.length, clusters),
    ...listSection('Assumptions', ASSUMED, assumptionsOf(datasets)),
    ...listSection('Other volumes', OTHER_VOLUMES, otherVolumes.map(otherVolumeText)),
  ];
}

function verdictOf({ datasets, complete }: Inventory): string {
  const { length: lacking } = datasets.filter(({ protection }) => protection !== 'backup');
  const scope = complete ? '' : ' in what could be read';
  if (datasets.length === 0) return `Git declares no data${scope}`;
  const { length: stuck } = datasets.filter(({ rebuild }) => rebuild === 'stuck');
  if (lacking === 0)
    return `Git declares a backup of all data${scope}${stuck > 0 ? `, but a rebuild is stuck on ${stuck}` : ''}`;
  return `${lacking} of ${count(datasets.length, 'dataset')} without a full backup${scope}`;
}

/** A run that ended early has no inventory. */
export function inventoryPage(report: Report, inventory?: Inventory): string {
  const isSafe =
    inventory?.complete &&
    inventory.datasets.every(({ protection, rebuild }) => protection === 'backup' && rebuild !== 'stuck');
  return page({
    command: 'inventory',
    verdict: inventory && !report.failures?.length ? verdictOf(inventory) : 'could not list all data',
    hasCaveat: !isSafe,
    report: { ...report, hidesTally: report.findings.length + report.waived.length === 0 },
    sections: [
      ...(inventory ? dataSections(inventory) : []),
      ...findingSections(report),
      ...applicationSections(report.applications),
    ],
  });
}
