/* A SnapshotPolicy says what kopiur takes, and where it puts it. */
import { mapAt, mapsAt, textAt, textsAt, valueAt, type Data } from '../../core/data';
import { labelSelector, selects } from '../../core/kubernetes/selectors';
import type { Cluster } from '../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../core/model/dataset';
import type { Resource } from '../../core/model/resource';
import type { Archive, BackupReference, Coverage } from '../common/backup';
import { backendAddressOf, isClaimNamed, missingClaim, objectNamed } from '../common/backup-objects';
import { afterSnapshot } from '../common/backup-snapshots';

export const GROUP = 'kopiur.home-operations.com';

export interface Repository {
  readonly reference: BackupReference;
  /** Undefined if Git does not have it. */
  readonly declared?: Resource;
  readonly address: string;
}

export function repositoriesOf(policy: Resource, cluster: Cluster): Repository[] {
  const several = mapsAt(policy.object, 'spec.repositories').map((_, index) => [
    'spec',
    'repositories',
    index,
  ]);
  return [['spec', 'repository'], ...several].flatMap((at) => {
    const field = (key: string): string | undefined => textAt(policy.object, [...at, key]);
    const [kind, name] = [field('kind') ?? 'Repository', field('name')];
    if (!name) return [];
    const namespace = kind === 'Repository' ? (field('namespace') ?? policy.namespace) : undefined;
    const declared = objectNamed(cluster, { group: GROUP, kind }, name, namespace);
    const address = backendAddressOf(valueAt(declared?.object, 'spec.backend')) ?? `${kind}/${name}`;
    return { reference: { kind, name, namespace, at }, declared, address };
  });
}

export function missingClaimsOf(
  { object, namespace }: Resource,
  datasets: readonly Dataset[],
): BackupReference[] {
  return mapsAt(object, 'spec.sources').flatMap((source, index) => {
    const name = textAt(source, 'pvc.name');
    const at = ['spec', 'sources', index, 'pvc', 'name'];
    return name ? missingClaim({ name, namespace, at }, datasets) : [];
  });
}

function isSourceOf(source: Data, policy: Resource, dataset: Dataset, claim: DatasetClaim): boolean {
  const { namespace } = dataset.subject;
  const name = textAt(source, 'pvc.name');
  if (name) return namespace === policy.namespace && isClaimNamed(name, dataset, claim);
  if (!source.pvcSelector) return false;
  const namespaces = textsAt(source, 'pvcSelector.namespaceSelector.matchNames');
  return (
    (namespaces.length > 0 ? namespaces : [policy.namespace]).some((selected) => selected === namespace) &&
    selects(labelSelector(mapAt(source, 'pvcSelector.labelSelector')), claim.object.metadata.labels ?? {})
  );
}

export function coverageBy(
  policy: Resource,
  dataset: Dataset,
  claim: DatasetClaim,
  cluster: Cluster,
): Coverage | undefined {
  const { object } = policy;
  if (!mapsAt(object, 'spec.sources').some((source) => isSourceOf(source, policy, dataset, claim)))
    return undefined;
  const method = textAt(object, 'spec.copyMethod') ?? 'Snapshot';
  const snapshotClassName =
    method === 'Snapshot' ? textAt(object, 'spec.volumeSnapshotClassName') : undefined;

  const outside = repositoriesOf(policy, cluster).find(({ declared }) => !declared);
  const copy: Coverage = { takes: 'copy', assumes: outside && `${outside.address} exists outside Git` };
  return method === 'Direct' ? copy : afterSnapshot(copy, claim, snapshotClassName, cluster);
}

/** Undefined if an expression of the repository decides it. */
function identityOf({ object, name, namespace }: Resource, { declared }: Repository): string | undefined {
  const part = (key: string, fallback: string | undefined): string | undefined =>
    textAt(object, ['spec', 'identity', key]) ??
    (valueAt(declared?.object, ['spec', 'identityDefaults', `${key}Expr`]) ? undefined : fallback);
  const [username, hostname] = [part('username', name), part('hostname', namespace)];
  return username && hostname && `${username}@${hostname}`;
}

export function archivesOf(writer: Resource, cluster: Cluster): Archive[] {
  const paths = mapsAt(writer.object, 'spec.sources').flatMap((source) => {
    const claimName = textAt(source, 'pvc.name');
    return textAt(source, 'sourcePathOverride') ?? (claimName ? `/pvc/${claimName}` : []);
  });
  return repositoriesOf(writer, cluster).flatMap((repository) => {
    const identity = identityOf(writer, repository);
    if (!identity) return [];
    return [...new Set(paths)].map((path) => ({
      writer,
      address: `${identity}:${path} in ${repository.address}`,
      effect:
        'Kopia keeps one history for each identity, so a restore can bring back the data of the other claim.',
      safeWay: 'Give the new SnapshotPolicy a username or a hostname of its own, in spec.identity.',
    }));
  });
}
