import { allProvidedBy } from '../../../charts/drivers/lookup';
import { groupBy } from '../../../core/data';
import { Failure } from '../../../core/errors';
import type { Finding } from '../../../core/finding';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import {
  isApplication,
  isClaim,
  isStorageClass,
  isVolume,
  isWorkload,
  type Resource,
} from '../../../core/model/resource';
import { count } from '../../../core/text';
import { readVolumes, type LiveVolume } from '../../load/live/volumes';
import type { Report } from '../report';

export interface ContextOptions {
  readonly context?: string;
  readonly kubeconfig?: string;
}

/** Whether the volume is the object's own, that of one of its claims, or one that it serves. */
function touches(one: Resource, volume: LiveVolume): boolean {
  const { claim } = volume;
  if (isVolume(one)) return one.name === volume.name;
  if (isStorageClass(one)) return one.name === volume.className;
  if (one.kind === 'CSIDriver') return one.name === volume.provisioner;
  if (one.kind === 'Namespace') return one.name === claim.namespace;
  if (one.namespace !== claim.namespace) return false;
  if (isClaim(one)) return one.name === claim.name;
  const stemOf = (name: string): string => name.replace(/-\d+$/, '');
  const templates = asStatefulSet(one.object)?.claimsOf(0) ?? [];
  if (templates.some(({ metadata }) => stemOf(metadata.name) === stemOf(claim.name))) return true;
  if (isWorkload(one))
    return one.pod.volumes.some(({ persistentVolumeClaim: mounted }) => mounted?.claimName === claim.name);
  // Operators name their claims after the resource.
  return one.object.apiVersion.includes('.') && `-${claim.name}-`.includes(`-${one.name}-`);
}

function volumesOf({ target }: Finding, { before }: Comparison, all: readonly LiveVolume[]): LiveVolume[] {
  const subjects = before.resources.filter((one) => one.target === target || target.startsWith('Cluster/'));
  const owned = before.resources.filter(({ owner }) => owner?.target === target);
  const provisioners = before.releases.filter((one) => one.target === target).flatMap(allProvidedBy);
  const objects = [...subjects.filter((one) => !isApplication(one)), ...owned];
  return all.filter(
    (volume) => provisioners.includes(volume.provisioner) || objects.some((one) => touches(one, volume)),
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
    const findings = report.findings.map((one) => {
      const own = comparisons.filter(({ after }) => after.facts.name === one.cluster);
      return risks.includes(one)
        ? withVolumes(one, [...new Set(own.flatMap((each) => volumesOf(one, each, all)))], context)
        : one;
    });
    return { ...report, findings };
  } catch (error) {
    if (error instanceof Failure) return noting(`The volumes of ${context} were not read. ${error.message}`);
    throw error;
  }
}
