/* The table of charts and images that get another version. */
import { canonical, compareText, groupBy, unique } from '../../../core/data';
import type { FieldDiff } from '../../../core/differences';
import { HIDDEN } from '../../../core/text';
import type { DiffReport } from '../../commands/diff/run';
import { foldChanges, type Change, type ObjectChange } from '../../review/changes';
import type { ChartChange } from '../../review/chart-changes';

export interface VersionRow {
  readonly type: 'chart' | 'image';
  /** The chart, or the image without its tag. */
  readonly name: string;
  readonly before: string;
  readonly after: string;
  /** The targets of the entries of `changes` that it belongs to, which are mostly Applications. */
  readonly applications: readonly string[];
  /** The workloads that restart. For a chart, only those that no row of an image names. */
  readonly restarts: readonly string[];
  /** The objects that get the image and restart nothing by themselves, such as a CronJob or a custom resource. */
  readonly others: readonly string[];
  readonly clusters: readonly string[];
}

export interface VersionDigest {
  readonly rows: readonly VersionRow[];
  /** The changes without the fields that the rows tell of, and without the objects of which they tell all. */
  readonly rest: readonly Change[];
}

const IMAGE_FIELD = /(^|\.)image(Name)?$/;
const REVISION_FIELD = /^version$|^spec\.sources\W+\d+\W+targetRevision$/;

function splitImage(image: string): { name: string; version: string } {
  const [reference = '', digest] = image.split('@');
  const colon = reference.lastIndexOf(':');
  const hasTag = colon > reference.lastIndexOf('/');
  const parts = [hasTag ? reference.slice(colon + 1) : '', digest ?? ''];
  return { name: hasTag ? reference.slice(0, colon) : reference, version: parts.filter(Boolean).join('@') };
}

const shortDigest = (version: string): string => version.replace(/(sha256:[\da-f]{12})[\da-f]+$/, '$1…');

/** Undefined for any other field. An image from another repository keeps its old name in `before`. */
function imageStep({
  path,
  before,
  after,
}: FieldDiff): Pick<VersionRow, 'name' | 'before' | 'after'> | undefined {
  if (!IMAGE_FIELD.test(path) || before === undefined || after === undefined) return undefined;
  if (`${before}${after}`.includes(HIDDEN) || /[\s"{[]/.test(before + after)) return undefined;
  const [old, next] = [splitImage(before), splitImage(after)];
  const from = old.name === next.name ? old.version || '(no tag)' : before;
  return { name: next.name, before: from, after: next.version || '(no tag)' };
}

/** The fields of an Application are values, and an object that the API server refuses does not get its image. */
const getsImages = ({ target, fate }: ObjectChange): boolean =>
  fate !== 'refused' && !/^Application(Set)?\//.test(target);

const isTold = ({ action, fate, fields }: ObjectChange): boolean =>
  action === 'changed' && fate === 'updated' && fields.length === 0;

function digestOf(change: Change, charts: readonly ChartChange[]): VersionDigest {
  const common = { applications: [change.target], clusters: change.clusters };
  const images = [change, ...change.rendered].filter(getsImages).flatMap(({ target, restarts, fields }) =>
    fields.flatMap((field): VersionRow | [] => {
      const step = imageStep(field);
      const users = { restarts: restarts ? [target] : [], others: restarts ? [] : [target] };
      return step ? { type: 'image', ...step, ...common, ...users } : [];
    }),
  );
  const withImage = new Set(images.flatMap(({ restarts }) => restarts));
  const restarts = change.rendered
    .filter(({ target, restarts }) => restarts && !withImage.has(target))
    .map(({ target }) => target);
  const ofCharts = charts.map(({ chart, before, after, clusters }): VersionRow => ({
    ...{ type: 'chart', name: chart, before, after },
    ...{ ...common, clusters, restarts, others: [] },
  }));
  const isRevision = ({ path, before, after }: FieldDiff): boolean =>
    REVISION_FIELD.test(path) &&
    charts.some(
      (chart) => chart.before === before?.replaceAll('"', '') && chart.after === after?.replaceAll('"', ''),
    );
  const withoutVersions = <T extends ObjectChange>(object: T): T => ({
    ...object,
    fields: object.fields.filter((field) => !(getsImages(object) ? imageStep(field) : isRevision(field))),
  });
  const rendered = change.rendered.flatMap((object) => {
    const left = withoutVersions(object);
    const isInTable = left.fields.length < object.fields.length || (object.restarts && charts.length > 0);
    return isInTable && isTold(left) ? [] : left;
  });
  const left = { ...withoutVersions(change), rendered };
  const rows = [...ofCharts, ...images];
  return {
    rows,
    rest: rows.length > 0 && isTold(left) && rendered.length === 0 && !left.manualSync ? [] : [left],
  };
}

function merged(rows: readonly [VersionRow, ...VersionRow[]]): VersionRow {
  const all = (key: 'applications' | 'restarts' | 'others'): string[] =>
    unique(
      rows.flatMap((row) => row[key]),
      String,
    );
  const [first] = rows;
  // Two digests that start alike keep their whole length.
  const [before, after] = [shortDigest(first.before), shortDigest(first.after)];
  return {
    ...first,
    ...(before !== after && { before, after }),
    applications: all('applications'),
    restarts: all('restarts'),
    others: all('others'),
  };
}

export function versionDigest({ changes, chartChanges = [] }: DiffReport): VersionDigest {
  const chartsByPlace = groupBy(
    chartChanges.flatMap((chart) => chart.clusters.map((cluster) => ({ chart, cluster }))),
    ({ chart, cluster }) => `${cluster} ${chart.application}`,
  );
  const digests = changes.map((change) => {
    const charts = change.clusters
      .flatMap((cluster) => chartsByPlace.get(`${cluster} ${change.target}`) ?? [])
      .map(({ chart, cluster }) => ({ ...chart, clusters: [cluster] }));
    return digestOf(change, foldChanges(charts));
  });
  // One step is one row, in however many Applications of the same clusters, or clusters with the same users, it is taken.
  const mergeBy = (
    rows: readonly VersionRow[],
    key: (row: VersionRow) => unknown,
  ): [VersionRow, ...VersionRow[]][] => [
    ...groupBy(rows, (row) => canonical([row.type, row.name, row.before, row.after, key(row)])).values(),
  ];
  const perClusters = mergeBy(
    digests.flatMap(({ rows }) => rows),
    ({ clusters }) => clusters,
  ).map((group) => ({
    ...merged(group),
    before: group[0].before,
    after: group[0].after,
  }));
  const rows = mergeBy(perClusters, ({ restarts, others }) => [restarts, others]).map((group) => ({
    ...merged(group),
    clusters: unique(
      group.flatMap(({ clusters }) => clusters),
      String,
    ),
  }));
  return {
    rows: rows.sort(
      (a, b) =>
        compareText(a.applications[0] ?? '', b.applications[0] ?? '') ||
        compareText(a.type, b.type) ||
        compareText(a.name, b.name),
    ),
    rest: digests.flatMap(({ rest }) => rest),
  };
}
