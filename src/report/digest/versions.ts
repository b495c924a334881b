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
  /** The workloads that restart. For a chart, these are all those of its Application. */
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

/** An operator is told of other images by its arguments, variables and settings. Only an address with a registry is taken for one. */
const PASSED_IMAGE = /^(--[\w-]+=)?([\w-]+\.[\w.:-]+\/[\w./-]+)[:@][\w.:@-]+$/;

/** The old and the new image, if the field holds one. */
function imagesIn({ path, before, after }: FieldDiff): [string, string] | undefined {
  if (before === undefined || after === undefined || `${before}${after}`.includes(HIDDEN)) return undefined;
  if (IMAGE_FIELD.test(path)) return /[\s"{[]/.test(before + after) ? undefined : [before, after];
  if (!/containers\.|image/i.test(path)) return undefined;
  const [old, next] = [PASSED_IMAGE.exec(before), PASSED_IMAGE.exec(after)];
  if (!old || !next || old[1] !== next[1] || old[2] !== next[2]) return undefined;
  const { length } = old[1] ?? '';
  return [before.slice(length), after.slice(length)];
}

interface ImageStep extends Pick<VersionRow, 'name' | 'before' | 'after'> {
  readonly fields: readonly FieldDiff[];
}

/** An image from another repository keeps its old name in `before`. */
function imageSteps(all: readonly FieldDiff[]): ImageStep[] {
  return all.flatMap((field, index) => {
    // An argument that changes is two fields, of which one is removed and the next is added.
    const added = all[index + 1];
    const isPair = field.after === undefined && added?.path === field.path && added.before === undefined;
    const images = imagesIn(isPair ? { ...field, after: added.after } : field);
    if (!images) return [];
    const [old, next] = [splitImage(images[0]), splitImage(images[1])];
    const before = old.name === next.name ? old.version || '(no tag)' : images[0];
    return {
      name: next.name,
      before,
      after: next.version || '(no tag)',
      fields: isPair ? [field, added] : [field],
    };
  });
}

/** The fields of an Application are values, and an object that the API server refuses does not get its image. */
const getsImages = ({ target, fate }: ObjectChange): boolean =>
  fate !== 'refused' && !/^Application(Set)?\//.test(target);

const isTold = ({ action, fate, fields }: ObjectChange): boolean =>
  action === 'changed' && fate === 'updated' && fields.length === 0;

function versionsIn(change: Change, charts: readonly ChartChange[]): VersionDigest {
  const common = { applications: [change.target], clusters: change.clusters };
  const steps = [change, ...change.rendered]
    .filter(getsImages)
    .flatMap((object) => imageSteps(object.fields).map((step) => ({ ...step, object })));
  const ofImages = steps.map(({ name, before, after, object: { target, restarts } }): VersionRow => {
    const users = { restarts: restarts ? [target] : [], others: restarts ? [] : [target] };
    return { type: 'image', name, before, after, ...common, ...users };
  });
  const restarts = change.rendered.filter((object) => object.restarts).map(({ target }) => target);
  const ofCharts = charts.map(({ chart: name, before, after, clusters }): VersionRow => ({
    type: 'chart',
    name,
    before,
    after,
    ...common,
    clusters,
    restarts,
    others: [],
  }));
  // A version that looks like a number is printed in quotes.
  const isRevision = ({ path, before = '', after = '' }: FieldDiff): boolean =>
    REVISION_FIELD.test(path) &&
    charts.some((chart) => `${chart.before} ${chart.after}` === `${before} ${after}`.replaceAll('"', ''));
  const told = new Set([...steps.flatMap(({ fields }) => fields), ...change.fields.filter(isRevision)]);
  const untold = <T extends ObjectChange>(object: T): T => ({
    ...object,
    fields: object.fields.filter((field) => !told.has(field)),
  });
  const rendered = change.rendered.flatMap((object) => {
    const left = untold(object);
    return object.fields.length > 0 && isTold(left) ? [] : left;
  });
  const left = { ...untold(change), rendered };
  const isAllTold = told.size > 0 && isTold(left) && rendered.length === 0 && !left.manualSync;
  return { rows: [...ofCharts, ...ofImages], rest: isAllTold ? [] : [left] };
}

/** Joins the rows of one step that agree in `key`. */
function mergedBy(rows: readonly VersionRow[], key: (row: VersionRow) => unknown): VersionRow[] {
  const groups = groupBy(rows, (row) => canonical([row.type, row.name, row.before, row.after, key(row)]));
  return [...groups.values()].map((group) => {
    const all = (list: 'applications' | 'restarts' | 'others' | 'clusters'): string[] =>
      unique(
        group.flatMap((row) => row[list]),
        String,
      );
    return {
      ...group[0],
      applications: all('applications'),
      restarts: all('restarts'),
      others: all('others'),
      clusters: all('clusters'),
    };
  });
}

/** Two digests that start alike keep their whole length. */
function withShortDigests(row: VersionRow): VersionRow {
  const [before, after] = [shortDigest(row.before), shortDigest(row.after)];
  return before === after ? row : { ...row, before, after };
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
    return versionsIn(change, foldChanges(charts));
  });
  const perClusters = mergedBy(
    digests.flatMap(({ rows }) => rows),
    ({ clusters }) => clusters,
  );
  const rows = mergedBy(perClusters, ({ restarts, others }) => [restarts, others]).map(withShortDigests);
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
