import { IN_CLUSTER } from '../../../core/argocd/names';
import { groupBy } from '../../../core/data';
import type { DiffReport } from '../../commands/diff/run';
import type { DataOutcome } from '../../review/data-changes';
import type { FileAccount, FileStatus } from '../../review/file-statuses';
import { digestOf } from '../digest';
import type { DataDigest } from '../digest/data';
import type { VersionRow } from '../digest/versions';
import type { Printable } from '../report';
import { applicationSections } from './applications';
import { changeSections, idOfObject } from './changes';
import { findingSections } from './findings';
import { markup, sentences, type Content } from './markup';
import { page } from './page';
import {
  badge,
  dim,
  idOf,
  list,
  nameList,
  sectionOf,
  table,
  targetName,
  type Row,
  type Section,
  type Tone,
} from './parts';

const OUTCOME_TONES: Readonly<Record<DataOutcome, Tone>> = {
  deleted: 'bad',
  recreated: 'bad',
  stranded: 'warn',
  'at risk': 'warn',
  kept: 'good',
  grown: 'note',
  new: 'note',
};

const FILE_STATUSES: Readonly<Record<FileStatus, readonly [Tone, string]>> = {
  unseen: ['warn', 'Something that could not be rendered reads these, or may read them.'],
  judged: ['good', 'What reads these was judged.'],
  unused: ['quiet', 'Nothing deploys these.'],
};

function dataSection({ summary, rows }: DataDigest): Section {
  const cells = rows.map(({ outcome, target, namespace, size, detail, clusters }) => ({
    tags: [outcome],
    cells: [
      badge(outcome, OUTCOME_TONES[outcome]),
      [targetName(target), dim(namespace && `in ${namespace}`)],
      size,
      nameList(clusters, 'clusters'),
      detail && sentences(detail),
    ],
  }));
  return {
    title: 'Data',
    count: rows.length || undefined,
    body: [markup`<p>${summary}</p>`, table(['Outcome', 'Object', 'Size', 'Clusters', 'Why'], cells)],
  };
}

function versionSections(rows: readonly VersionRow[]): Section[] {
  const cellsOf = ({ type, name, before, after, applications, restarts, others }: VersionRow): Row => ({
    cells: [
      type === 'chart' ? markup`<b class="name">${name}</b> ${dim('chart')}` : targetName(name),
      markup`<span class="name">${before} → <b>${after}</b></span>`,
      nameList(
        applications.map((target) => target.replace(/^Application\//, '')),
        'Applications',
      ),
      restarts.length + others.length > 0 && [
        nameList(restarts, 'workloads'),
        others.length > 0 && markup` <div class="dim">No restart: ${nameList(others, 'objects')}</div>`,
      ],
    ],
  });
  const titles = ['Chart or image', 'Version', 'Part of', 'Restarts'];
  const tables = [...groupBy(rows, ({ clusters }) => clusters.toSorted().join(', '))].map(
    ([names, group]) =>
      markup`<div class="versions" data-group data-words="${names}">
        <h3>${nameList(group[0].clusters.toSorted(), 'clusters')}</h3>${table(titles, group.map(cellsOf))}
      </div>`,
  );
  return sectionOf('Versions', rows.length, tables);
}

function fileSections(files: readonly FileAccount[]): Section[] {
  const blocks = Object.entries(FILE_STATUSES).map(([status, [tone, meaning]]): Content => {
    const paths = files.filter((file) => file.status === status).map(({ path }) => targetName(path));
    return (
      paths.length > 0 &&
      markup`<details class="box" data-group data-words="${status}" ${(status === 'unseen' || paths.length <= 20) && markup`open`}>
        <summary>${badge(status, tone)}<span>${meaning} ${dim(`(${paths.length})`)}</span></summary>${list(paths, status)}
      </details>`
    );
  });
  return sectionOf('Files', files.length, blocks);
}

export function diffPage(report: DiffReport & Printable): string {
  const { objectDiffs = [], unloadedClusters = [], data } = report;
  const digest = digestOf(report);
  const byTarget = groupBy(objectDiffs, ({ target }) => target);
  const withChanges = new Set(objectDiffs.map(({ application }) => application));
  const unloaded = `These clusters are not loaded, because the change does not reach them or --cluster leaves them out: ${unloadedClusters.join(', ')}.`;
  return page({
    command: 'diff',
    verdict: digest.verdict,
    context: data && `base ${data.base.slice(0, 12)}`,
    report,
    sections: [
      dataSection(digest.data),
      ...versionSections(digest.versions),
      ...findingSections(report, ({ target, cluster }) => {
        // A finding has no namespace, so it is linked only if one object has its name.
        const [diff, other] = (byTarget.get(target) ?? []).filter(({ clusters }) =>
          clusters.includes(cluster || IN_CLUSTER.name),
        );
        return diff && !other ? idOfObject(diff) : undefined;
      }),
      ...changeSections(objectDiffs),
      ...applicationSections(
        report.applications,
        (target) => (withChanges.has(target) ? idOf(target) : undefined),
        unloadedClusters.length > 0 ? unloaded : undefined,
      ),
      ...fileSections(data?.files ?? []),
    ],
  });
}
