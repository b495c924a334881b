/* How a backup tool finds its objects. Several tools have kinds of one name, so the API group always counts. */
import { forEachScalar, mapAt, textAt, valueAt, type Path } from '../../core/data';
import { groupKindOf, type GroupKind, type KubeObject } from '../../core/kubernetes/object';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../core/model/dataset';
import type { Resource, WorkloadResource } from '../../core/model/resource';
import { withoutUrlCredentials } from '../../core/secrets';
import { withoutTrailingSlash } from '../../core/text';
import type { BackupReference, SecretName } from './backup';

export function isOfKind({ object }: { object: KubeObject }, group: string, ...kinds: string[]): boolean {
  return kinds.includes(object.kind) && groupKindOf(object).group === group;
}

export function objectsOfKind(cluster: Cluster, { group, kind }: GroupKind): Resource[] {
  return cluster.ofKind(kind).filter((resource) => isOfKind(resource, group, kind));
}

/** Without a namespace, it looks in all of them. */
export function objectNamed(
  cluster: Cluster,
  groupKind: GroupKind,
  name: string | undefined,
  namespace?: string,
): Resource | undefined {
  return objectsOfKind(cluster, groupKind).find(
    (resource) => resource.name === name && (namespace === undefined || resource.namespace === namespace),
  );
}

/** The object of this kind that fills a new claim, as its `dataSourceRef` names it. */
export function populatorOf(
  { claims, subject }: Dataset,
  cluster: Cluster,
  groupKind: GroupKind,
): Resource | undefined {
  const field = (key: string): string | undefined => textAt(claims[0]?.object, `spec.dataSourceRef.${key}`);
  return field('apiGroup') === groupKind.group && field('kind') === groupKind.kind
    ? objectNamed(cluster, groupKind, field('name'), field('namespace') ?? subject.namespace)
    : undefined;
}

/** Whether the workload has a running pod whenever a backup starts. */
export const isRunning = ({ kind, replicas }: WorkloadResource): boolean =>
  kind !== 'Job' && kind !== 'CronJob' && replicas > 0;

/** Whether a name can be this claim's. An operator numbers its claims after the resource that asks for them. */
export function isClaimNamed(name: string, { subject }: Dataset, claim: DatasetClaim | undefined): boolean {
  if (!claim) return false;
  if (claim.isFullyKnown) return claim.object.metadata.name === name;
  return `-${name}-`.includes(`-${subject.name}-`) && /-\d+(-|$)/.test(name);
}

/** A reference to the claim, unless Git declares it or has a controller create it. */
export function missingClaim(
  reference: { name: string; namespace?: string; at: Path },
  datasets: readonly Dataset[],
): BackupReference[] {
  const { name, namespace } = reference;
  // The claims of a StatefulSet outlive the replicas that it no longer has.
  const isOfTemplate = ({ template, subject }: Dataset): boolean =>
    template !== undefined && name.replace(/-\d+$/, '-') === `${template}-${subject.name}-`;
  const isDeclared = datasets.some(
    (dataset) =>
      dataset.subject.namespace === namespace &&
      (isOfTemplate(dataset) || dataset.claims.some((claim) => isClaimNamed(name, dataset, claim))),
  );
  return isDeclared ? [] : [{ kind: 'PersistentVolumeClaim', ...reference }];
}

/** The fields in which restic's and kopia's backends say where they are. The others hold credentials or tuning. */
const ADDRESS_FIELDS = [
  'endpoint',
  'url',
  'host',
  'storageAccount',
  'bucket',
  'container',
  'prefix',
  'volume.nfs.server',
  'volume.nfs.path',
  'volume.pvc.name',
  'remotePath',
  'mountPath',
  'path',
];

/** The address of a backend that is written as `{ s3: { endpoint, bucket } }`, as `s3:ENDPOINT/BUCKET`. */
export function backendAddressOf(backend: unknown): string | undefined {
  const addresses = Object.entries(mapAt(backend, [])).map(([type, settings]) => {
    const parts = ADDRESS_FIELDS.flatMap((field) => textAt(settings, field) || []);
    return parts.length > 0 && `${type}:${parts.map(withoutTrailingSlash).join('/')}`;
  });
  const address = addresses.find(Boolean);
  return address ? withoutUrlCredentials(address) : undefined;
}

/** The Secrets that a backend names, as in `passwordSecretRef: { name }` or `s3Credentials: { accessKeyId: { name } }`. */
export function secretsOfBackend(backend: unknown, namespace: string | undefined): SecretName[] {
  const secrets: SecretName[] = [];
  forEachScalar(backend, (name, path) => {
    const isReference = /secretRef$/i.test(String(path.at(-2))) || /Credentials$/.test(String(path.at(-3)));
    const reference = valueAt(backend, path.slice(0, -1));
    if (
      isReference &&
      path.at(-1) === 'name' &&
      typeof name === 'string' &&
      valueAt(reference, 'optional') !== true
    )
      secrets.push({ name, namespace: textAt(reference, 'namespace') ?? namespace });
  });
  return secrets;
}
