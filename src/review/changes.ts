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

export interface ObjectChange {
  readonly action: 'added' | 'removed' | 'changed';
  readonly target: string;
  readonly namespace?: string;
  readonly fate: Fate;
  /** Whether its pods are replaced. */
  readonly restarts: boolean;
  readonly fields: readonly FieldDiff[];
}

/** A change to an object in `dist/`, with what it does to the objects that its chart renders. */
export interface Change extends ObjectChange {
  readonly rendered: readonly ObjectChange[];
  readonly clusters: readonly string[];
  /** Set when the fates hold only once somebody syncs, with pruning. */
  readonly manualSync?: true;
}

const VERSION_KEY = /^(app\.kubernetes\.io\/version|helm\.sh\/chart|chart|version)$|checksum/i;
const SHORT_PATHS: readonly [RegExp, string][] = [
  [/^spec\.source\.targetRevision$/, 'version'],
  [/^spec\.source\.helm\./, ''],
  [/^spec\.template\.spec\./, ''],
];

/** The object without what changes at every release, and without what has a comparison of its own. */
function folded(resource: Resource, releases: readonly Release[]): KubeObject {
  const { object, renderedBy } = resource;
  let rest = object;
  const places = renderedBy ? [['metadata'], [...(podTemplatePath(object) ?? []), 'metadata']] : [];
  for (const path of places.flatMap((place) => ['labels', 'annotations'].map((key) => [...place, key]))) {
    const kept = Object.entries(mapAt(rest, path)).filter(([key]) => !VERSION_KEY.test(key));
    rest = withValue(rest, path, kept.length > 0 ? Object.fromEntries(kept) : undefined);
  }
  for (const { source, values } of releases.filter(
    (release) => release.application.object === object && !release.isInflated,
  )) {
    const { valuesObject, ...helm } = mapAt(source.written, 'helm');
    rest = withValue(rest, [...source.at, 'helm'], { ...helm, values });
  }
  // Sources have no names, and would be shown whole.
  if (isApplication(resource) && isList(valueAt(rest, 'spec.sources')))
    rest = withValue(rest, 'spec.sources', { ...listAt(rest, 'spec.sources') });
  if (isCrd(resource))
    rest = withValue(
      rest,
      'spec.versions',
      mapsAt(rest, 'spec.versions').map(({ schema, ...version }) => version),
    );
  const apart = object.kind === 'Secret' ? ['data', 'stringData'] : isRole(object) ? ['rules'] : [];
  return apart.reduce((fewer, key) => withValue(fewer, key, undefined), rest);
}

/** Secrets by key only, roles by what they grant, and a CRD's schema as one line. */
function summaries(before: Resource, after: Resource): FieldDiff[] {
  if (after.kind === 'Secret') {
    const contentOf = ({ object }: Resource): Data => ({
      ...mapAt(object, 'data'),
      ...mapAt(object, 'stringData'),
    });
    const hide = (value: unknown): string | undefined => (value === undefined ? undefined : HIDDEN);
    return differences(contentOf(before), contentOf(after), ['data']).map((difference) => ({
      path: difference.path.join('.'),
      before: hide(difference.before),
      after: hide(difference.after),
    }));
  }
  if (isRole(after.object)) {
    const [old, fresh] = [grantsOf(before.object), grantsOf(after.object)];
    return [
      ...describeGrants(ungranted(old, fresh)).map((grant) => ({ path: 'rules', before: grant })),
      ...describeGrants(ungranted(fresh, old)).map((grant) => ({ path: 'rules', after: grant })),
    ];
  }
  if (!isCrd(before) || !isCrd(after)) return [];
  return after.versions
    .filter(({ name, schema }) =>
      before.versions.some((old) => old.name === name && !sameData(old.schema, schema)),
    )
    .map(({ name }) => ({ path: `spec.versions.${name}.schema`, before: '(old)', after: '(new)' }));
}

function restarts({ object: before }: Resource, { object: after }: Resource): boolean {
  return (
    asWorkload(after).rolls && !sameData(valueAt(before, 'spec.template'), valueAt(after, 'spec.template'))
  );
}

function describe(pair: Pair<Resource>, comparison: Comparison): ObjectChange[] {
  const { before, after } = pair;
  const { target, namespace, object, renderedBy } = latest(pair);
  const isRenamed = before && after && identityOf(before) !== identityOf(after);
  const own = comparison.fateOf(isRenamed ? { before } : pair)?.fate ?? 'updated';
  const fate = isRenamed && own === 'deleted' ? 'recreated' : own;
  if (!before || !after)
    return [{ action: after ? 'added' : 'removed', target, namespace, fate, restarts: false, fields: [] }];
  // That an unchanged Job runs again is what a hook is for.
  const isRoutine = fate === 'updated' || (hookOf(object) !== undefined && !DATA_KINDS.includes(object.kind));
  if (isRoutine && !isChanged(pair)) return [];
  const fields = [
    ...comparison.masker.compare(
      folded(before, comparison.before.releases),
      folded(after, comparison.after.releases),
    ),
    ...summaries(before, after),
  ]
    // To Kubernetes, a key with nothing after it is no key.
    .filter(
      (field) =>
        !renderedBy || (field.before ?? 'null') !== (field.after ?? 'null') || field.before === field.after,
    )
    .map((field) => ({
      ...field,
      path: SHORT_PATHS.reduce((path, [long, short]) => path.replace(long, short), field.path),
    }));
  const change = {
    action: 'changed',
    target,
    namespace,
    fate,
    restarts: restarts(before, after),
    fields,
  } as const;
  return fields.length > 0 || change.restarts || !isRoutine ? [change] : [];
}

/** Whether it has an entry of its own: an object of a file in `dist/`, a root, an Application, a set or a project. */
function standsAlone({ object, isListedAlone, owner, renderedBy }: Resource): boolean {
  if (renderedBy && !renderedBy.isFollowed && !renderedBy.isInflated) return false;
  return isListedAlone === true || !owner || isArgocdObject(object);
}

/** What changes in one cluster: each object that stands alone, with those that it syncs. */
export function changesOf(comparison: Comparison): Change[] {
  const { name } = comparison.after.facts;
  const synced = comparison.objects.filter((pair) => !latest(pair).isListedAlone);
  const byOwner = groupBy(synced, (pair) => (latest(pair).owner ?? latest(pair).generatedBy)?.target ?? '');
  const entries = comparison.objects
    .filter((pair) => standsAlone(latest(pair)) && latest(pair).cluster === name)
    .toSorted((a, b) => compareText(latest(a).target, latest(b).target));
  return entries.flatMap((pair) => {
    const { target, namespace } = latest(pair);
    const rendered = (byOwner.get(target) ?? []).flatMap((one) =>
      describe(one, comparison).map((change) =>
        standsAlone(latest(one)) ? { ...change, fields: [] } : change,
      ),
    );
    const [change] = describe(pair, comparison);
    if (change === undefined && rendered.length === 0) return [];
    const syncer = pair.after && isApplication(pair.after) ? pair.after : latest(pair).owner;
    const unchanged = {
      action: 'changed',
      target,
      namespace,
      fate: 'updated',
      restarts: false,
      fields: [],
    } as const;
    return {
      ...(change ?? unchanged),
      ...(syncer && !syncer.automated && { manualSync: true }),
      rendered,
      clusters: [name || IN_CLUSTER.name],
    };
  });
}

/** The same change on many clusters becomes one, with their names. */
export function foldChanges(changes: readonly Change[]): Change[] {
  const groups = groupBy(changes, ({ clusters, ...change }) => canonical(change));
  return [...groups.values()].map((group) => ({
    ...group[0],
    clusters: group.flatMap(({ clusters }) => clusters),
  }));
}
