import { isArgocdObject } from '../../core/argocd/application';
import { hookOf } from '../../core/argocd/hooks';
import { IN_CLUSTER } from '../../core/argocd/names';
import {
  canonical,
  compareText,
  groupBy,
  isList,
  listAt,
  mapAt,
  mapsAt,
  sameData,
  valueAt,
  withValue,
  type Data,
} from '../../core/data';
import { differences, type FieldDiff } from '../../core/differences';
import type { Fate } from '../../core/fate/outcome';
import { identityOf, isChanged, latest, type Pair } from '../../core/fate/transition';
import { DATA_KINDS, type KubeObject } from '../../core/kubernetes/object';
import { describeGrants, grantsOf, isRole, ungranted } from '../../core/kubernetes/rbac';
import { asWorkload, podTemplatePath } from '../../core/kubernetes/workload';
import type { Comparison } from '../../core/model/comparison';
import type { Release } from '../../core/model/release';
import { isApplication, isCrd, type Resource } from '../../core/model/resource';
import { HIDDEN } from '../../core/text';
import { holdsOwnData } from './data-changes';

export interface ObjectChange {
  readonly action: 'added' | 'removed' | 'changed';
  readonly target: string;
  readonly namespace?: string;
  readonly fate: Fate;
  /** Whether the change replaces the object's pods. */
  readonly restarts: boolean;
  readonly fields: readonly FieldDiff[];
  readonly holdsData?: true;
}

/** The change to an object that has an entry of its own in the report, with the changes to the objects that it syncs. */
export interface Change extends ObjectChange {
  readonly rendered: readonly ObjectChange[];
  readonly clusters: readonly string[];
  /** It is set if nothing happens until somebody syncs by hand, with pruning. */
  readonly manualSync?: true;
}

const VERSION_KEY = /^(app\.kubernetes\.io\/version|helm\.sh\/chart|chart|version)$|checksum/i;
const SHORT_PATHS: readonly [RegExp, string][] = [
  [/^spec\.source\.targetRevision$/, 'version'],
  [/^spec\.source\.helm\./, ''],
  [/^spec\.template\.spec\./, ''],
];

/** The object without the labels that change with every chart version, and without the fields that `summaries` compares. */
function comparable(resource: Resource, releases: readonly Release[]): KubeObject {
  const { object, renderedBy } = resource;
  let rest = object;
  const places = renderedBy ? [['metadata'], [...(podTemplatePath(object) ?? []), 'metadata']] : [];
  for (const path of places.flatMap((place) => ['labels', 'annotations'].map((key) => [...place, key]))) {
    const kept = Object.entries(mapAt(rest, path)).filter(([key]) => !VERSION_KEY.test(key));
    rest = withValue(rest, path, kept.length > 0 ? Object.fromEntries(kept) : undefined);
  }
  for (const { application, isInflated, source, values } of releases) {
    if (application.object !== object || isInflated) continue;
    const { valuesObject, ...helm } = mapAt(source.written, 'helm');
    rest = withValue(rest, [...source.at, 'helm'], { ...helm, values });
  }
  // Sources have no names to pair them by. As a map by position, they are compared field by field.
  if (isApplication(resource) && isList(valueAt(rest, 'spec.sources')))
    rest = withValue(rest, 'spec.sources', { ...listAt(rest, 'spec.sources') });
  if (isCrd(resource)) {
    const versions = mapsAt(rest, 'spec.versions').map(({ schema, ...version }) => version);
    return withValue(rest, 'spec.versions', versions);
  }
  if (object.kind === 'Secret') return withValue(withValue(rest, 'data', undefined), 'stringData', undefined);
  return isRole(object) ? withValue(rest, 'rules', undefined) : rest;
}

/** Compares Secrets without showing their values, roles by what they grant, and the schema of a CRD as a whole. */
function summaries(before: Resource, after: Resource): FieldDiff[] {
  if (after.kind === 'Secret') {
    const dataOf = ({ object }: Resource): Data => ({
      ...mapAt(object, 'data'),
      ...mapAt(object, 'stringData'),
    });
    const hide = (value: unknown): string | undefined => (value === undefined ? undefined : HIDDEN);
    return differences(dataOf(before), dataOf(after), ['data']).map((difference) => ({
      path: difference.path.join('.'),
      before: hide(difference.before),
      after: hide(difference.after),
    }));
  }
  if (isRole(after.object)) {
    const onlyIn = (role: Resource, other: Resource): string[] =>
      describeGrants(ungranted(grantsOf(role.object), grantsOf(other.object)));
    return [
      ...onlyIn(before, after).map((grant) => ({ path: 'rules', before: grant })),
      ...onlyIn(after, before).map((grant) => ({ path: 'rules', after: grant })),
    ];
  }
  if (!isCrd(before) || !isCrd(after)) return [];
  return after.versions
    .filter(({ name, schema }) =>
      before.versions.some((old) => old.name === name && !sameData(old.schema, schema)),
    )
    .map(({ name }) => ({ path: `spec.versions.${name}.schema`, before: '(old)', after: '(new)' }));
}

function plainChange(resource: Resource): ObjectChange {
  const { target, namespace } = resource;
  const change = {
    action: 'changed',
    target,
    namespace,
    fate: 'updated',
    restarts: false,
    fields: [],
  } as const;
  return holdsOwnData(resource) ? { ...change, holdsData: true } : change;
}

const shortPath = (path: string): string =>
  SHORT_PATHS.reduce((shorter, [long, short]) => shorter.replace(long, short), path);

/** To Kubernetes, a key whose value is null is the same as no key. */
const isOnlyNull = ({ before, after }: FieldDiff): boolean =>
  before !== after && (before ?? 'null') === (after ?? 'null');

/** The change to one object, or nothing if there is nothing to tell of it. */
export function describe(pair: Pair<Resource>, comparison: Comparison): ObjectChange[] {
  const { before, after } = pair;
  const isRenamed = before && after && identityOf(before) !== identityOf(after);
  const predicted = comparison.fateOf(isRenamed ? { before } : pair)?.fate ?? 'updated';
  const fate = isRenamed && predicted === 'deleted' ? 'recreated' : predicted;
  const change = { ...plainChange(latest(pair)), fate };
  if (!before || !after) return [{ ...change, action: after ? 'added' : 'removed' }];
  const { object, renderedBy } = after;
  // A hook is meant to run again at every sync, so that is not listed unless it holds data.
  const isRoutine = fate === 'updated' || (hookOf(object) !== undefined && !DATA_KINDS.includes(object.kind));
  if (isRoutine && !isChanged(pair)) return [];
  const compared = comparison.masker.compare(
    comparable(before, comparison.before.releases),
    comparable(after, comparison.after.releases),
  );
  const fields = [...compared, ...summaries(before, after)]
    .filter((field) => !renderedBy || !isOnlyNull(field))
    .map((field) => ({ ...field, path: shortPath(field.path) }));
  const restarts =
    asWorkload(object).rolls &&
    !sameData(valueAt(before.object, 'spec.template'), valueAt(object, 'spec.template'));
  return fields.length > 0 || restarts || !isRoutine ? [{ ...change, restarts, fields }] : [];
}

/** Whether the object has its own entry in the report: an object of a file in `dist/`, a root, an Application, a set or a project. */
function standsAlone({ object, isListedAlone, owner, renderedBy }: Resource): boolean {
  if (renderedBy && !renderedBy.isFollowed && !renderedBy.isInflated) return false;
  return isListedAlone === true || !owner || isArgocdObject(object);
}

/** Lists the changes in one cluster. Each object with its own entry comes with the objects that it syncs. */
export function changesOf(comparison: Comparison): Change[] {
  const { name } = comparison.after.facts;
  const synced = comparison.objects.filter((pair) => !latest(pair).isListedAlone);
  const byOwner = groupBy(synced, (pair) => (latest(pair).owner ?? latest(pair).generatedBy)?.target ?? '');
  const entries = comparison.objects
    .filter((pair) => standsAlone(latest(pair)) && latest(pair).cluster === name)
    .toSorted((a, b) => compareText(latest(a).target, latest(b).target));
  return entries.flatMap((pair) => {
    const rendered = (byOwner.get(latest(pair).target) ?? []).flatMap((child) =>
      describe(child, comparison).map((change) =>
        standsAlone(latest(child)) ? { ...change, fields: [] } : change,
      ),
    );
    const [change] = describe(pair, comparison);
    if (change === undefined && rendered.length === 0) return [];
    const syncer = pair.after && isApplication(pair.after) ? pair.after : latest(pair).owner;
    return {
      ...(change ?? plainChange(latest(pair))),
      ...(syncer && !syncer.automated && { manualSync: true }),
      rendered,
      clusters: [name || IN_CLUSTER.name],
    };
  });
}

/** Merges the changes that are identical in several clusters into one change that lists those clusters. */
export function foldChanges<T extends Pick<Change, 'clusters'>>(changes: readonly T[]): T[] {
  const groups = groupBy(changes, ({ clusters, ...change }) => canonical(change));
  return [...groups.values()].map((group) => ({
    ...group[0],
    clusters: group.flatMap(({ clusters }) => clusters),
  }));
}
