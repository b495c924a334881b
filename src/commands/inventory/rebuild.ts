/* What a new cluster gets from Git alone, before anybody restores a backup by hand. */
import { driverBehind } from '../../../charts/drivers/lookup';
import { groupBy, textAt, textsAt, valueAt } from '../../../core/data';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { labelSelector, selects } from '../../../core/kubernetes/selectors';
import { requestedSize } from '../../../core/kubernetes/volume';
import type { Cluster } from '../../../core/model/cluster';
import type { Dataset, DatasetClaim } from '../../../core/model/dataset';
import { isVolume, type Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import { once } from '../../../core/read';
import { BACKUP_TOOLS } from '../../../systems';
import { objectNamed } from '../../../systems/common/backup-objects';
import { spelledAs } from '../../../systems/common/pitfalls';
import { unbindableClaim } from '../../rules/claims/unbindable-claim';
import { missingProvisioner } from '../../rules/classes/missing-provisioner';
import { datasetsOf } from '../../rules/data/datasets';
import { lossOf, undeclaredClasses } from '../../rules/data/reclaim';
import { holdsAllClasses } from '../../rules/references/kinds';

/** From the worst to the best. */
export const OUTCOMES = ['stuck', 'empty', 'reattached', 'restored'] as const;

export interface Rebuild {
  readonly outcome: (typeof OUTCOMES)[number];
  /** A clause, such as `it binds PersistentVolume/media`. */
  readonly reason: string;
}

const SNAPSHOTS = 'snapshot.storage.k8s.io';
const EMPTY: Rebuild = { outcome: 'empty', reason: 'Git declares nothing that fills it' };

const stuck = (reason: string): Rebuild => ({ outcome: 'stuck', reason });

function lacking(target: string, { renders, rendered, uncheckedInputs }: Cluster): Rebuild {
  const isAllRead = rendered.length === renders.length && uncheckedInputs.length === 0;
  return stuck(`it waits for ${target}, which is not in ${isAllRead ? 'Git' : 'what could be read of Git'}`);
}

const observationsIn = once((cluster: Cluster) =>
  once((rule: Rule) =>
    groupBy(
      (rule.cluster?.(cluster) ?? []).filter((result): result is Observation => 'subject' in result),
      ({ subject }): unknown => subject,
    ),
  ),
);

/** The volumes that claims bind without naming them: Kubernetes takes a free volume that fits before it provisions one. */
export const matchedVolumes = once((cluster: Cluster): Map<DatasetClaim, Resource> => {
  const claims = datasetsOf(cluster).flatMap((dataset) => dataset.claims);
  const named = new Set(claims.map(({ volume }) => volume));
  const sizeOf = ({ object }: Resource): number => bytesOf(valueAt(object, 'spec.capacity.storage'));
  const free = cluster.resources
    .filter(isVolume)
    .filter((volume) => !volume.claimRef.name && !named.has(volume))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  const matched = new Map<DatasetClaim, Resource>();
  for (const claim of claims) {
    const { object, className = '' } = claim;
    if (claim.volume || textAt(object, 'spec.volumeName')) continue;
    const index = free.findIndex(
      (volume) =>
        volume.className === className &&
        sizeOf(volume) >= bytesOf(requestedSize(object)) &&
        textsAt(object, 'spec.accessModes').every((mode) => volume.accessModes.includes(mode)) &&
        selects(labelSelector(valueAt(object, 'spec.selector') ?? {}), volume.object.metadata.labels ?? {}),
    );
    for (const volume of index < 0 ? [] : free.splice(index, 1)) matched.set(claim, volume);
  }
  return matched;
});

function whyNotProvisioned(claim: DatasetClaim, cluster: Cluster): string | undefined {
  const { className, storageClass, object } = claim;
  if (textAt(object, 'spec.storageClassName') === '' && className === undefined)
    return 'it asks for no class, and Git shows no volume that fits it';
  if (!holdsAllClasses(cluster)) return undefined;
  if (storageClass) {
    const observations = observationsIn(cluster)(missingProvisioner).get(storageClass) ?? [];
    const isMissing = observations.some(({ severity }) => severity === 'error');
    return isMissing ? `nothing provides ${storageClass.provisioner}` : undefined;
  }
  const isProvided =
    className === undefined || undeclaredClasses(cluster).some(({ name }) => name === className);
  return isProvided ? undefined : `nothing provides the class ${className}`;
}

/** A class may name a volume's folder after its claim, so that a new claim of that name gets the old folder. */
function fromClass({ storageClass }: DatasetClaim, cluster: Cluster): Rebuild {
  const key = storageClass && driverBehind(storageClass, cluster).driver?.system?.storage?.folderParameter;
  const folder = key && spelledAs([key], storageClass.parameters)[key];
  return folder && !folder.includes('${pv.')
    ? { outcome: 'reattached', reason: `the ${key} of its class gives it the same folder again` }
    : EMPTY;
}

function fromDataSource(claim: DatasetClaim, { namespace }: Resource, cluster: Cluster): Rebuild {
  const { object } = claim;
  const reference = valueAt(object, 'spec.dataSourceRef') ?? valueAt(object, 'spec.dataSource');
  const [group = '', kind, name] = ['apiGroup', 'kind', 'name'].map((key) => textAt(reference, key));
  if (!kind || !name) return fromClass(claim, cluster);
  const source = objectNamed(cluster, { group, kind }, name, textAt(reference, 'namespace') ?? namespace);
  if (!source) return lacking(`${kind}/${name}`, cluster);
  const content = textAt(source.object, 'spec.source.volumeSnapshotContentName');
  if (group !== SNAPSHOTS || !content)
    return { outcome: 'empty', reason: `it starts from ${source.target}, which is no backup of it` };
  return objectNamed(cluster, { group, kind: 'VolumeSnapshotContent' }, content)
    ? { outcome: 'restored', reason: `it starts from ${source.target}, if the storage still has that` }
    : lacking(`VolumeSnapshotContent/${content}`, cluster);
}

function rebuildOfClaim(claim: DatasetClaim, dataset: Dataset, cluster: Cluster): Rebuild {
  const { subject } = dataset;
  const volume = claim.volume ?? matchedVolumes(cluster).get(claim);
  const volumeName = textAt(claim.object, 'spec.volumeName');
  if (volumeName && !volume) return lacking(`PersistentVolume/${volumeName}`, cluster);
  if (volume && observationsIn(cluster)(unbindableClaim).has(subject))
    return stuck(`it cannot bind ${volume.target}`);
  const unprovisioned = volume ? undefined : whyNotProvisioned(claim, cluster);
  if (unprovisioned) return stuck(unprovisioned);
  const source = BACKUP_TOOLS.map((tool) => tool.restoredFrom?.(dataset, cluster)).find(Boolean);
  if (source) {
    const from = source === subject ? 'the archive that it names' : source.target;
    return { outcome: 'restored', reason: `it starts from ${from}` };
  }
  return volume
    ? { outcome: 'reattached', reason: `it binds ${volume.target}, if that storage outlives the cluster` }
    : fromDataSource(claim, subject, cluster);
}

function rebuildOfExternal({ subject }: Dataset, cluster: Cluster): Rebuild {
  const external = lossOf(subject, cluster)?.external;
  if (external?.name === undefined || external.isInCluster)
    return { outcome: 'empty', reason: 'Git declares nothing by which it finds its data again' };
  return external.whyNotAdopted
    ? stuck(external.whyNotAdopted)
    : { outcome: 'reattached', reason: `it finds ${external.label} again by its name` };
}

/** With several claims, the worst result counts. */
export function rebuildOf(dataset: Dataset, cluster: Cluster): Rebuild {
  const [worst = rebuildOfExternal(dataset, cluster)] = dataset.claims
    .map((claim) => rebuildOfClaim(claim, dataset, cluster))
    .sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
  const failure = BACKUP_TOOLS.map((tool) => tool.startFailureAfterRebuild?.(dataset, cluster)).find(Boolean);
  if (!failure || worst.outcome === 'stuck') return worst;
  return failure.isCertain
    ? stuck(failure.because)
    : { ...worst, reason: `${worst.reason}; ${failure.because}` };
}
