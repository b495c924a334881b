import { allProvidedBy } from '../../charts/drivers/lookup';
import { groupBy } from '../../core/data';
import { Failure } from '../../core/errors';
import type { Finding } from '../../core/finding';
import { bytesOf } from '../../core/kubernetes/quantity';
import { asStatefulSet } from '../../core/kubernetes/stateful-set';
import type { Comparison } from '../../core/model/comparison';
import {
  isApplication,
  isClaim,
  isStorageClass,
  isVolume,
  isWorkload,
  type Resource,
} from '../../core/model/resource';
import { count } from '../../core/text';
import type { Report } from '../commands/report';
import { readVolumes, type LiveVolume } from '../load/live/volumes';

export interface ContextOptions {
  readonly context?: string;
  readonly kubeconfig?: string;
}

/** Whether the volume is the object's own, that of one of its claims, or one that it serves. */
function touches(resource: Resource, volume: LiveVolume): boolean {
  const { claim } = volume;
  if (isVolume(resource)) return resource.name === volume.name;
  if (isStorageClass(resource)) return resource.name === volume.className;
  if (resource.kind === 'CSIDriver') return resource.name === volume.provisioner;
  if (resource.kind === 'Namespace') return resource.name === claim.namespace;
  if (resource.namespace !== claim.namespace) return false;
  if (isClaim(resource)) return resource.name === claim.name;
  const stemOf = (name: string): string => name.replace(/-\d+$/, '');
  const templates = asStatefulSet(resource.object)?.claimsOf(0) ?? [];
  if (templates.some(({ metadata }) => stemOf(metadata.name) === stemOf(claim.name))) return true;
  if (isWorkload(resource))
    return resource.pod.volumes.some(
      ({ persistentVolumeClaim: mounted }) => mounted?.claimName === claim.name,
    );
  // Operators name their claims after the resource.
  return resource.object.apiVersion.includes('.') && `-${claim.name}-`.includes(`-${resource.name}-`);
}

function volumesOf({ target }: Finding, { before }: Comparison, all: readonly LiveVolume[]): LiveVolume[] {
  const subjects = before.resources.filter(
    (resource) => resource.target === target || target.startsWith('Cluster/'),
  );
  const owned = before.resources.filter(({ owner }) => owner?.target === target);
  const provisioners = before.releases.filter((release) => release.target === target).flatMap(allProvidedBy);
  const objects = [...subjects.filter((subject) => !isApplication(subject)), ...owned];
  return all.filter(
    (volume) =>
      provisioners.includes(volume.provisioner) || objects.some((object) => touches(object, volume)),
  );
}

function withVolumes(risk: Finding, volumes: readonly LiveVolume[], context: string): Finding {
  const bytes = volumes.reduce((sum, { capacity }) => sum + bytesOf(capacity), 0);
  const byPolicy = [...groupBy(volumes, ({ reclaimPolicy }) => reclaimPolicy)].map(
    ([policy, { length }]) => `${length} with reclaim policy ${policy}`,
  );
  const named = volumes.map(({ name, claim }) => (claim.name ? `${claim.namespace}/${claim.name}` : name));
  const more = named.length > 5 ? ` and ${named.length - 5} more` : '';
  const said =
    volumes.length === 0
      ? 'no volume is known to depend on it.'
      : `it touches ${count(volumes.length, 'volume')} of ${Number((bytes / 2 ** 30).toFixed(2))} GiB, ${byPolicy.join(' and ')}: ${named.slice(0, 5).join(', ')}${more}.`;
  return { ...risk, message: `${risk.message} In ${context}, ${said}`, ...{ volumes } };
}

/** Adds to each risk the volumes that it touches. A cluster that cannot be read changes no verdict. */
export async function withLiveVolumes<T extends Report>(
  report: T,
  comparisons: readonly Comparison[],
  { context, kubeconfig }: ContextOptions,
): Promise<T> {
  if (context === undefined) return report;
  const noting = (reason: string): T => ({
    ...report,
    skipped: [...(report.skipped ?? []), { cluster: '', target: '', reason }],
  });
  const risks = report.findings.filter(({ change }) => change !== undefined);
  if (new Set(risks.map(({ cluster }) => cluster)).size > 1)
    return noting(
      `The risks are in several clusters, and ${context} is one. Choose it with --cluster to see its volumes.`,
    );
  try {
    const all = await readVolumes(context, kubeconfig);
    const findings = report.findings.map((finding) => {
      const own = comparisons.filter(({ after }) => after.facts.name === finding.cluster);
      return risks.includes(finding)
        ? withVolumes(finding, [...new Set(own.flatMap((each) => volumesOf(finding, each, all)))], context)
        : finding;
    });
    return { ...report, findings };
  } catch (error) {
    if (error instanceof Failure) return noting(`The volumes of ${context} were not read. ${error.message}`);
    throw error;
  }
}
