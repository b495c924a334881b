/* What must change in other objects when a claim gets another name or another namespace. */
import { hookOf } from '../../core/argocd/hooks';
import { forEachScalar, formatPath, textAt, toPath, type Data, type Path } from '../../core/data';
import { groupKindOf } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import { isApplication, isClaim, isVolume, type Resource } from '../../core/model/resource';
import { SYSTEMS } from '../../systems';
import type { FieldChange, Referrer } from '../../systems/common/references';
import type { ObjectChange } from './move';

export interface ClaimName {
  readonly namespace?: string;
  readonly name: string;
}

const REFERRERS = SYSTEMS.flatMap(({ referrers = [] }) => referrers);

/** The keys under which pods, and the operators that copy their fields, name a claim. */
const CLAIM_KEY = /^(claimName|persistentVolumeClaimName|pvcName|existing(Volume)?(Claim|PVC|Pvc)(Name)?)$/;

function referrerOf({ object }: Resource): Referrer | undefined {
  const { group, kind } = groupKindOf(object);
  return REFERRERS.find((referrer) => referrer.group === group && referrer.kind === kind);
}

function matches(pattern: Path, path: Path): boolean {
  return pattern.length === path.length && pattern.every((step, at) => step === '*' || step === path[at]);
}

/** The places in an object, or in a chart's values, that name the claim. */
function placesOf(data: Data, { name, namespace }: ClaimName, claimFields: readonly string[] = []): Path[] {
  const places: Path[] = [];
  forEachScalar(data, (scalar, path) => {
    if (scalar !== name || ['metadata', 'status', 'data', 'stringData'].includes(String(path[0]))) return;
    const beside = (key: string): string | undefined => textAt(data, [...path.slice(0, -1), key]);
    const isDataSource =
      /^dataSource(Ref)?\.name$/.test(path.slice(-2).join('.')) &&
      beside('kind') === 'PersistentVolumeClaim' &&
      (beside('namespace') ?? namespace) === namespace;
    const isListed = claimFields.some((field) => matches(toPath(field), path));
    if (isListed || isDataSource || CLAIM_KEY.test(String(path.at(-1)))) places.push([...path]);
  });
  return places;
}

/** The source of a claim or a snapshot cannot change, and is read only once. A hook is made anew at each sync. */
function isFixed(resource: Resource, path: Path): boolean {
  const isSource =
    isClaim(resource) || resource.kind === 'VolumeSnapshot' || path[1] === 'volumeClaimTemplates';
  return isSource && !hookOf(resource.object)?.runsAtSync;
}

function referencesTo(cluster: Cluster, claim: ClaimName): { resource: Resource; places: Path[] }[] {
  return cluster.resources
    .filter((resource) => resource.namespace === claim.namespace && !isApplication(resource))
    .filter(({ kind }) => kind !== 'ApplicationSet')
    .map((resource) => ({
      resource,
      places: placesOf(resource.object, claim, referrerOf(resource)?.claimFields),
    }));
}

function hintFor({ renderedBy }: Resource, claim: ClaimName, to: string): string | undefined {
  const keys = renderedBy ? placesOf(renderedBy.values, claim).map(formatPath) : [];
  return keys.length > 0 ? `In the chart's values, set ${keys.join(' and ')} to ${to}.` : undefined;
}

const editOf = (resource: Resource, fields: readonly FieldChange[], hint?: string): ObjectChange[] =>
  fields.length > 0 ? [{ resource, action: 'edit', fields, hint }] : [];

/** Points pods, backups and operators at the claim `to` of the same namespace. Empty once they all name that one. */
export function followClaim(cluster: Cluster, claim: ClaimName, to: string): ObjectChange[] {
  return referencesTo(cluster, claim).flatMap(({ resource, places }) => {
    const fields = places
      .filter((path) => !isFixed(resource, path))
      .flatMap((path) => [
        { path, value: to },
        ...(referrerOf(resource)?.afterRename?.(resource.object, path, { from: claim.name, to }) ?? []),
      ]);
    return editOf(resource, fields, hintFor(resource, claim, to));
  });
}

/** Reserves a volume of Git for the claim `to`, if it is reserved for `claim`. A copy has no need of this. */
export function followClaimRef(cluster: Cluster, claim: ClaimName, to: ClaimName): ObjectChange[] {
  return cluster.resources
    .filter(isVolume)
    .filter(({ claimRef }) => claimRef.name === claim.name && claimRef.namespace === claim.namespace)
    .flatMap((volume) => {
      const keys = (['namespace', 'name'] as const).filter((key) => to[key] !== claim[key]);
      return editOf(
        volume,
        keys.map((key) => ({ path: ['spec', 'claimRef', key], value: to[key] })),
      );
    });
}

/** Keeps the backups working when the objects for which `isMoved` holds go from one namespace to another. */
export function followNamespace(
  cluster: Cluster,
  from: string,
  to: string,
  isMoved: (resource: Resource) => boolean,
): ObjectChange[] {
  const isOldInUse = cluster.resources.some((resource) => resource.namespace === from && !isMoved(resource));
  return cluster.resources.flatMap((resource) => {
    const move = { from, to, isOldInUse, isMovedToo: resource.namespace === from && isMoved(resource) };
    return editOf(resource, referrerOf(resource)?.afterNamespaceMove?.(resource, move, cluster) ?? []);
  });
}
