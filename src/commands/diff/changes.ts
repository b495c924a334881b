import {
  canonical,
  compareText,
  groupBy,
  mapAt,
  mapsAt,
  own,
  sameData,
  textAt,
  valueAt,
  withValue,
} from '../../../core/data';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Resource, Release } from '../../../core/cluster';
import { podTemplatePath } from '../../../core/kubernetes/workload';
import { HIDDEN } from '../../../core/secrets';
import type { FieldComparer, FieldDiff } from '../../../core/differences';
import { asApplication, isArgocd } from '../../../core/argocd/application';
import { hookOf } from '../../../core/argocd/hooks';
import type { Fate } from '../../../core/fate/outcome';
import { identityOf, latest } from '../../../core/fate/transition';
import type { Pair } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { beyond, describeGrants, grantsOf, isRole } from '../../../core/kubernetes/rbac';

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
function folded({ object, renderedBy }: Resource, release: Release | undefined): KubeObject {
  let rest = object;
  const places = renderedBy ? [['metadata'], [...(podTemplatePath(object) ?? []), 'metadata']] : [];
  for (const path of places.flatMap((place) => [
    [...place, 'labels'],
    [...place, 'annotations'],
  ])) {
    const kept = Object.entries(mapAt(rest, path)).filter(([key]) => !VERSION_KEY.test(key));
    rest = withValue(rest, path, kept.length > 0 ? Object.fromEntries(kept) : undefined);
  }
  if (release)
    rest = withValue(
      withValue(rest, 'spec.source.helm.valuesObject', undefined),
      'spec.source.helm.values',
      release.values,
    );
  if (object.kind === 'CustomResourceDefinition')
    rest = withValue(
      rest,
      'spec.versions',
      mapsAt(rest, 'spec.versions').map(({ schema, ...version }) => version),
    );
  const apart = object.kind === 'Secret' ? ['data', 'stringData'] : isRole(object) ? ['rules'] : [];
  return apart.reduce((fewer, key) => withValue(fewer, key, undefined), rest);
}

/** Secrets by key only, roles by what they grant, and a CRD's schema as one line. */
function summaries(before: KubeObject, after: KubeObject): FieldDiff[] {
  if (after.kind === 'Secret') {
    const [old, fresh] = [before, after].map((one) => ({
      ...mapAt(one, 'data'),
      ...mapAt(one, 'stringData'),
    }));
    const hide = (value: unknown): string | undefined => (value === undefined ? undefined : HIDDEN);
    const keys = Object.keys({ ...old, ...fresh }).filter((key) => !sameData(own(old, key), own(fresh, key)));
    return keys.map((key) => ({
      path: `data.${key}`,
      before: hide(own(old, key)),
      after: hide(own(fresh, key)),
    }));
  }
  if (isRole(after)) {
    const [old, fresh] = [grantsOf(before), grantsOf(after)];
    return [
      ...describeGrants(beyond(old, fresh)).map((grant) => ({ path: 'rules', before: grant })),
      ...describeGrants(beyond(fresh, old)).map((grant) => ({ path: 'rules', after: grant })),
    ];
  }
  const versions = after.kind === 'CustomResourceDefinition' ? mapsAt(after, 'spec.versions') : [];
  return versions
    .filter(({ name, schema }) =>
      mapsAt(before, 'spec.versions').some((old) => old.name === name && !sameData(old.schema, schema)),
    )
    .map((version) => ({
      path: `spec.versions.${textAt(version, 'name')}.schema`,
      before: '(old)',
      after: '(new)',
    }));
}

function restarts(before: KubeObject, after: KubeObject): boolean {
  const rolls =
    /^(Deployment|DaemonSet|StatefulSet)$/.test(after.kind) &&
    textAt(after, 'spec.updateStrategy.type') !== 'OnDelete';
  return rolls && !sameData(valueAt(before, 'spec.template'), valueAt(after, 'spec.template'));
}

function describe(
  pair: Pair<Resource>,
  { releases, fateOf }: ClusterPairs,
  comparer: FieldComparer,
): ObjectChange[] {
  const { before, after } = pair;
  const { target, namespace, object } = latest(pair);
  const outcome = fateOf(pair);
  const isRenamed = before && after && identityOf(before) !== identityOf(after);
  const fate = isRenamed ? 'recreated' : (outcome?.fate ?? 'updated');
  if (!before || !after)
    return [{ action: after ? 'added' : 'removed', target, namespace, fate, restarts: false, fields: [] }];
  // That an unchanged Job runs again is what a hook is for.
  const isRoutine = fate === 'updated' || (hookOf(object) !== undefined && !DATA_KINDS.includes(object.kind));
  if (sameData(before.object, after.object) && isRoutine) return [];
  const release = releases.find((one) => one.after?.application.object === after.object && one.before);
  const fields = [
    ...comparer.compare(folded(before, release?.before), folded(after, release?.after)),
    ...summaries(before.object, after.object),
  ].map((field) => ({
    ...field,
    path: SHORT_PATHS.reduce((path, [long, short]) => path.replace(long, short), field.path),
  }));
  const change = {
    action: 'changed',
    target,
    namespace,
    fate,
    restarts: restarts(before.object, after.object),
    fields,
  } as const;
  return fields.length > 0 || change.restarts || !isRoutine ? [change] : [];
}

/** What changes in one cluster. */
export function changesOf(pairs: ClusterPairs, comparer: FieldComparer): Change[] {
  const byRelease = groupBy(pairs.objects, (pair) => latest(pair).renderedBy?.target ?? '');
  const inDist = (byRelease.get('') ?? []).toSorted((a, b) =>
    compareText(latest(a).target, latest(b).target),
  );
  return inDist.flatMap((pair) => {
    const { target, namespace, object } = latest(pair);
    const isManual = isArgocd(object, 'Application') && pair.after && !asApplication(object).automated;
    const rendered = (byRelease.get(target) ?? []).flatMap((one) => describe(one, pairs, comparer));
    const [change] = describe(pair, pairs, comparer);
    if (change === undefined && rendered.length === 0) return [];
    return {
      action: 'changed',
      target,
      namespace,
      fate: 'updated',
      restarts: false,
      fields: [],
      ...change,
      ...(isManual && { manualSync: true }),
      rendered,
      clusters: [pairs.facts.name],
    } as const;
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
