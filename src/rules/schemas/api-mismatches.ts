import { isArgocdObject } from '../../../core/argocd/application';
import { hookOf } from '../../../core/argocd/hooks';
import { syncOptionsOf } from '../../../core/argocd/names';
import { STAND_IN } from '../../../core/argocd/stand-in';
import { cached, canonical, findPath, formatPath, groupBy, sameData, type Path } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { identityOf } from '../../../core/fate/transition';
import { apiMismatches, type ApiRequest } from '../../../core/kubernetes/api';
import { schemasVersion } from '../../../core/kubernetes/api/schemas';
import { unservedApi } from '../../../core/kubernetes/api/served';
import { annotationOf, type KubeObject } from '../../../core/kubernetes/object';
import type { SchemaMismatch } from '../../../core/kubernetes/schema-mismatches';
import type { Cluster } from '../../../core/model/cluster';
import type { ClusterFacts } from '../../../core/model/facts';
import {
  hasPlaceholder,
  hasPlugin,
  isFilledInByPlugin,
  SOPS_PLACEHOLDER,
} from '../../../core/model/placeholders';
import { isCrd, isStorageClass, RANDOM, type Resource } from '../../../core/model/resource';
import type { Observation } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { mayBeSecret } from '../../../core/secrets';
import { isBefore } from '../../../core/versions';

/** A mismatch with a built-in schema. */
export interface ApiMismatch extends SchemaMismatch {
  /** A sentence on why the object may be valid after all. */
  readonly whyUncertain?: string;
}

const MAX_SHOWN_LENGTH = 100;

/** Templates leave keys with empty values behind, and nothing is lost when those are dropped. */
export const isEmpty = (value: unknown): boolean =>
  [null, '', [], {}].some((empty) => sameData(value, empty));

/** A plugin that Argo CD discovers by itself is not named in the source, but its placeholders give it away. */
const PLUGIN_MARKS = ['<path:', 'ENC[AES256_GCM'];

/** Whether the cluster gets another value than the one that was rendered here. */
export function isUnknowable(resource: Resource, value: unknown): boolean {
  const { renderedBy, object } = resource;
  const marks = [
    RANDOM,
    STAND_IN,
    ...PLUGIN_MARKS,
    ...(renderedBy?.encryptedFiles?.length ? [SOPS_PLACEHOLDER] : []),
  ];
  return (
    findPath(value, (scalar) => marks.some((mark) => String(scalar).includes(mark))) !== undefined ||
    isFilledInByPlugin(resource, value) ||
    (annotationOf(object, 'avp.kubernetes.io/path') !== undefined && hasPlaceholder(value))
  );
}

/** Clusters share the objects of a render, and a review looks at each several times. */
const checked = once<KubeObject, Map<string, SchemaMismatch[]>>(() => new Map());

export const mismatchesOf = (object: KubeObject, request: ApiRequest): SchemaMismatch[] =>
  cached(checked(object), `${request.isServerSide} ${request.kubernetes}`, () =>
    apiMismatches(object, request),
  );

/** Whether `unknown-key` reports the object's unknown fields, as faults of the input. */
export const hasKeysOfInput = (resource: Resource): boolean =>
  !resource.renderedBy && (isArgocdObject(resource.object) || isStorageClass(resource));

export const holdsAnchors = (path: Path): boolean => /^(x-|\$)/.test(String(path.at(-1)));

const declaredApis = once(
  ({ resources, facts }: Cluster) =>
    new Set([...facts.apiVersions, ...resources.filter(isCrd).flatMap(({ apis }) => apis)]),
);

function unserved({ object }: Resource, cluster: Cluster): SchemaMismatch | undefined {
  const mismatch = unservedApi(object, cluster.facts.kubernetes);
  const names = [
    `${object.apiVersion}/${object.kind}`,
    ...(mismatch?.path[0] === 'kind' ? [] : [object.apiVersion]),
  ];
  return mismatch && !names.some((name) => declaredApis(cluster).has(name)) ? mismatch : undefined;
}

const copiesIn = once(({ resources }: Cluster) => groupBy(resources, identityOf));

/** A later source of an Application may replace an object, which is a way to mend what a chart prints. */
function hasValidCopy(resource: Resource, cluster: Cluster, request: ApiRequest): boolean {
  const { owner } = resource;
  if (!owner || owner.sources.length < 2) return false;
  return (copiesIn(cluster).get(identityOf(resource)) ?? []).some(
    (copy) =>
      copy.owner?.object === owner.object &&
      copy.renderedBy !== resource.renderedBy &&
      mismatchesOf(copy.object, request).length === 0,
  );
}

/** Whether the object lacks so much that it seems meant to be merged into one that the cluster has. */
function seemsPartial({ spec }: KubeObject, mismatches: readonly SchemaMismatch[]): boolean {
  const missing = mismatches.filter(({ kind }) => kind === 'missing');
  const lacksMainField = missing.some(({ path }) => path.length <= (path[0] === 'spec' ? 2 : 1));
  return lacksMainField && (spec === undefined || missing.length > 1);
}

/** Whether a plugin may add what the object lacks, as KSOPS does with the keys of a Secret. */
const mayBeCompleted = (resource: Resource): boolean => resource.kind === 'Secret' && hasPlugin(resource);

/** Argo CD documents these two options together as the way to patch an object. */
function mayBePatch(resource: Resource): boolean {
  const options = [...syncOptionsOf(resource.object), ...(resource.owner?.syncOptions ?? [])];
  return options.includes('Validate=false') && applyModeOf(resource).isServerSide;
}

/** Says why a field, a kind or a choice that resembles no known one may still exist. */
export function whyMayBeValid(
  { mayBeNew, isUnheardChoice }: Partial<SchemaMismatch>,
  { object }: Resource,
  facts: ClusterFacts,
): string | undefined {
  if (isArgocdObject(object))
    return mayBeNew ? 'It may be newer than the Argo CD that Stowage knows.' : undefined;
  // Kubernetes adds fields in every release, but hardly ever a choice to an old field.
  const mayBeNewer = facts.isKubernetesStated
    ? (mayBeNew ?? isUnheardChoice) && isBefore(schemasVersion(), facts.kubernetes.split('.', 2).join('.'))
    : mayBeNew;
  return mayBeNewer ? `It may be newer than Kubernetes ${schemasVersion()}, which Stowage knows.` : undefined;
}

/** What the API server would drop from an object or refuse it for, when Argo CD applies it. */
export function apiMismatchesOf(resource: Resource, cluster: Cluster): ApiMismatch[] {
  const { object, generatedBy } = resource;
  // A set's controller sends only the fields that it knows, and the set's template is checked instead.
  if (generatedBy || hookOf(object)?.runsAtSync === false) return [];
  const { isServerSide } = applyModeOf(resource);
  const { facts } = cluster;
  const kubernetes = facts.isKubernetesStated && !isArgocdObject(object) ? facts.kubernetes : undefined;
  const request = { isServerSide, kubernetes };
  const wrongApi = unserved(resource, cluster);
  const found = wrongApi ? [wrongApi] : mismatchesOf(object, request);
  if (found.length === 0 || hasValidCopy(resource, cluster, request)) return [];

  const isPatch =
    (mayBePatch(resource) || mayBeCompleted(resource)) && found.some(({ kind }) => kind === 'missing');
  const partial = isServerSide && seemsPartial(object, found);
  return found.flatMap((mismatch) => {
    // SOPS removes its own key when it decrypts a file.
    if (mismatch.isUnknown ? mismatch.path[0] === 'sops' : isUnknowable(resource, mismatch.value)) return [];
    if (mismatch.kind !== 'missing' && !mismatch.isRule)
      return { ...mismatch, whyUncertain: whyMayBeValid(mismatch, resource, cluster.facts) };
    if (isPatch) return [];
    const whyUncertain =
      'It may be meant as a patch of an object that the cluster has. Say so with the sync option Validate=false.';
    return partial ? { ...mismatch, whyUncertain } : mismatch;
  });
}

/** Such as `spec.replicas of Deployment/web (-1) must be at least 0`. Of a Secret, only the type and names are shown. */
export function describeMismatch(
  { target, kind }: Resource,
  { path, value, isShown, description }: SchemaMismatch,
): string {
  const text = isShown && typeof value !== 'object' ? canonical(value) : '';
  const isHidden =
    (kind === 'Secret' && !['apiVersion', 'kind'].includes(String(path[0])) && path[1] !== 'name') ||
    text.length > MAX_SHOWN_LENGTH ||
    (path.includes('env') && /[=: ]/.test(text)) ||
    mayBeSecret(text.replaceAll('"', ''));
  return `${formatPath(path)} of ${target}${text && !isHidden ? ` (${text})` : ''} ${description}`;
}

/**
 * The location of a mismatch, and a key that tells it from the object's other mismatches. List indexes and a chart's
 * output change easily, so the key counts such mismatches instead of quoting them.
 */
export function placeOf(
  subject: Resource,
  mismatch: SchemaMismatch,
  all: readonly SchemaMismatch[],
): Pick<Observation, 'subject' | 'at' | 'faults'> {
  const faultOf = ({ description, path, value, isShown }: SchemaMismatch): string =>
    canonical([
      description,
      path.filter((step) => typeof step === 'string'),
      isShown && !subject.renderedBy ? value : '',
    ]);
  const fault = faultOf(mismatch);
  const earlier = all.slice(0, all.indexOf(mismatch)).filter((other) => faultOf(other) === fault);
  return {
    subject,
    at: subject.renderedBy ? ['values'] : mismatch.path,
    faults: [[fault, earlier.length]],
  };
}
