import { isArgocd } from '../../../core/argocd/application';
import { hookOf } from '../../../core/argocd/hooks';
import { canonical, formatPath, groupBy, mapsAt, sameData, textsAt } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { identityOf } from '../../../core/fate/transition';
import type { Severity } from '../../../core/finding';
import { schemaFor, type Crd } from '../../../core/kubernetes/crd';
import { groupKindOf } from '../../../core/kubernetes/object';
import { schemaMismatches, type SchemaMismatch } from '../../../core/kubernetes/schema-mismatches';
import type { Cluster } from '../../../core/model/cluster';
import { isCrd, type Resource } from '../../../core/model/resource';
import { defineRule, newlySeen, type Risk } from '../../../core/model/rule';
import { isEmpty, isUnknowable } from './api-mismatches';

interface Mismatch extends SchemaMismatch {
  readonly subject: Resource;
  readonly crd: Resource;
}

function mismatchesWith(crd: Resource & Crd, resource: Resource): SchemaMismatch[] {
  const { object } = resource;
  if (crd.versions.length > 0 && !crd.apis.includes(object.apiVersion)) {
    const served = crd.versions.flatMap(({ name, served }) => (served ? `${crd.defines.group}/${name}` : []));
    const hint =
      served.length > 0 ? `Use ${served.join(' or ')}, with the fields of that version.` : 'Serve a version.';
    const description = `is ${object.apiVersion}, which is not served`;
    return [{ kind: 'invalid', path: ['apiVersion'], value: object.apiVersion, description, hint }];
  }
  const schema = schemaFor(crd.object, object);
  const mismatches = schema ? schemaMismatches(schema, object, applyModeOf(resource).isServerSide) : [];
  return mismatches.filter(
    ({ kind, value }) => !(kind === 'dropped' ? isEmpty(value) : isUnknowable(resource, value)),
  );
}

function mismatchesIn({ resources }: Cluster): Mismatch[] {
  const crds = groupBy(resources.filter(isCrd), ({ defines }) => canonical(defines));
  return resources.flatMap((subject) => {
    const { object } = subject;
    // Applications and projects are applied to Argo CD's own cluster, which may have different CRDs.
    if (isArgocd(object, 'Application') || isArgocd(object, 'AppProject') || hookOf(object)?.isSkipped)
      return [];
    // Of two copies of a CRD, either may be the one in the cluster.
    const [mildest = []] = (crds.get(canonical(groupKindOf(object))) ?? [])
      .map((crd) => mismatchesWith(crd, subject).map((mismatch) => ({ ...mismatch, subject, crd })))
      .sort((a, b) => a.length - b.length);
    return mildest;
  });
}

/** Whether a mutating webhook may change the object, which happens before it is validated. */
function isMutated({ object }: Resource, cluster: Cluster): boolean {
  const { group, kind } = groupKindOf(object);
  const stem = kind.toLowerCase().replace(/y$/, '');
  return cluster
    .ofKind('MutatingWebhookConfiguration')
    .flatMap((resource) => mapsAt(resource.object, 'webhooks').flatMap((hook) => mapsAt(hook, 'rules')))
    .some(
      (rule) =>
        textsAt(rule, 'apiGroups').includes(group) &&
        textsAt(rule, 'resources').some((name) => name === '*' || name.startsWith(stem)),
    );
}

function effectOf({ subject, kind, path }: Mismatch, cluster: Cluster): [Severity, string] {
  // Many CRDs leave out the fields of a template's metadata, and their operators do without.
  const severity = path.at(-2) === 'metadata' ? 'warning' : 'error';
  if (kind === 'dropped')
    return [severity, 'The API server drops the field, so the operator acts as if it were not set.'];
  if (kind === 'missing' && isMutated(subject, cluster))
    return ['warning', "The sync fails unless its operator's webhook fills it in, which Git cannot tell."];
  const refusal =
    'The API server refuses such an object, so the sync fails and what it asks for does not happen.';
  return ['error', refusal];
}

function describe(mismatch: Mismatch, cluster: Cluster): Risk {
  const { subject, crd, path, description, hint } = mismatch;
  const field = path.length > 0 ? `${formatPath(path)} of ${subject.target}` : subject.target;
  const [severity, effect] = effectOf(mismatch, cluster);
  const message = `${field} ${description}, according to the CRD ${crd.name}. ${effect}`;
  const at = subject.renderedBy ? ['values'] : path;
  const states = statesOf(mismatch);
  return { subject, states, faults: [[description, states]], at, severity, message, hint };
}

/** The indexes are left out, so a mismatch stays the same when its item moves in a list. */
const statesOf = ({ kind, path, value }: Mismatch): unknown[] => [
  kind,
  path.filter((step) => typeof step === 'string'),
  value,
];

const keyOf = (mismatch: Mismatch): string =>
  canonical([identityOf(mismatch.subject), mismatch.description, statesOf(mismatch)]);

export const schemaMismatch = defineRule('schema-mismatch', 'check', {
  why: "A custom resource does not fit the CRD that is rendered or written for the same cluster. The API server drops an unknown field, so a misspelt `storage` leaves the data without a volume. A missing field, a wrong type or value, a broken validation rule or a version that is not served fails the sync. `diff` reports what a change to either side brings. It is a warning where the operator's webhook may fill the field in.",
  fix: 'The finding names the field, and the nearest one that the CRD knows.',
  cluster: (cluster) => mismatchesIn(cluster).map((mismatch) => describe(mismatch, cluster)),
  change(comparison) {
    const added = newlySeen(comparison, mismatchesIn, keyOf);
    const ofLeaving = (added.length > 0 ? mismatchesIn(comparison.before) : []).filter(
      ({ subject }) => !comparison.pairOf(subject).after,
    );
    const isFromRename = (mismatch: Mismatch): boolean =>
      !comparison.pairOf(mismatch.subject).before &&
      ofLeaving.some(
        (old) => old.crd.name === mismatch.crd.name && sameData(statesOf(old), statesOf(mismatch)),
      );
    return added.flatMap((mismatch) => (isFromRename(mismatch) ? [] : describe(mismatch, comparison.after)));
  },
});
