import { distance } from 'fastest-levenshtein';
import { unique } from '../../data';
import { nearest } from '../../suggest';
import { atLeast } from '../../versions';
import { BUILTIN_KINDS, removedIn, type BuiltinKind } from '../builtin-apis';
import { groupKindOf, type KubeObject } from '../object';
import type { SchemaMismatch } from '../schema-mismatches';

const ARGOCD_KINDS = ['Application', 'ApplicationSet', 'AppProject'].map((kind): BuiltinKind => ({
  apiVersion: 'argoproj.io/v1alpha1',
  group: 'argoproj.io',
  kind,
}));
const KNOWN = [...BUILTIN_KINDS, ...ARGOCD_KINDS];
const GROUPS = new Set(KNOWN.map(({ group }) => group));
const CURRENT = KNOWN.filter(({ until }) => until === undefined);
const ALWAYS_SERVED = new Set(CURRENT.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`));

/** By this release, Kubernetes had dropped the beta versions of all its older kinds. */
const WITHOUT_OLD_BETAS = '1.27';

function refusal(
  key: 'apiVersion' | 'kind',
  value: string,
  description: string,
  hint: string,
): SchemaMismatch {
  return { kind: 'invalid', path: [key], value, description, hint, isShown: true };
}

/** Whether a group was meant to be a known one. The group of a CRD has a dot, and no upper case. */
function isSlipOf(group: string, known: string): boolean {
  const isCutShort = known.startsWith(`${group}.`) || group === `${known.split('.')[0] || 'core'}.k8s.io`;
  return (
    !group.includes('.') ||
    isCutShort ||
    (distance(group.toLowerCase(), known) <= 2 && !group.endsWith('.x-k8s.io'))
  );
}

/** Why no cluster of this release serves the object's API. A version that a cluster may turn on passes. */
export function unservedApi(object: KubeObject, kubernetes: string): SchemaMismatch | undefined {
  const { apiVersion, kind } = object;
  if (ALWAYS_SERVED.has(`${apiVersion} ${kind}`)) return undefined;
  const { group } = groupKindOf(object);
  const sameKind = CURRENT.filter((known) => known.kind === kind);
  const successors = unique(sameKind.map((known) => known.apiVersion)).join(' or ');
  const removed = removedIn(object, kubernetes);
  if (removed) {
    const hint = `Use ${successors || 'a newer API'} or a newer chart, turn the object off, or state the Kubernetes version if it is another.`;
    return refusal(
      'apiVersion',
      apiVersion,
      `was dropped in ${removed}, and the cluster has Kubernetes ${kubernetes}`,
      hint,
    );
  }
  if (KNOWN.some((known) => known.apiVersion === apiVersion && known.kind === kind)) return undefined;

  const inGroup = sameKind.find((known) => known.group === group);
  const mayBeServed =
    /\/v\d(alpha|beta)\d$/.test(apiVersion) &&
    (inGroup?.since !== undefined || !atLeast(kubernetes, WITHOUT_OLD_BETAS));
  if (inGroup && mayBeServed) return undefined;
  if (sameKind.some((known) => GROUPS.has(group) || isSlipOf(group, known.group)))
    return refusal('apiVersion', apiVersion, `has no kind ${kind}`, `Use ${successors}.`);
  if (!GROUPS.has(group) && group.includes('.')) return undefined;
  const meant = nearest(
    kind,
    CURRENT.filter((known) => known.group === group).map((known) => known.kind),
    2,
  );
  if (meant) return refusal('kind', kind, `is no kind of ${apiVersion}`, `Did you mean ${meant}?`);
  if (group.includes('.')) return undefined;
  return {
    ...refusal('kind', kind, `is no kind of ${apiVersion}`, 'Check the kind and its apiVersion.'),
    mayBeNew: true,
  };
}
