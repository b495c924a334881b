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
import { count, listed } from '../../core/text';
import { readVolumes, type LiveVolume } from '../load/live/volumes';
import { digestOf } from '../rules/judge';
import { claimRebound, riskOfRebinding, riskOfStart } from '../rules/moves/claim-rebound';
import { claimKey, rebindingsOf, setsStartingElsewhere } from '../rules/data/rebindings';
import type { ReviewFlags } from './review';

/** Whether the object is the volume itself, or its class, driver, namespace or claim, or uses that claim. */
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
    return resource.pod.volumes.some((mounted) => mounted.persistentVolumeClaim?.claimName === claim.name);
  // Operators name their claims after the resource.
  return resource.object.apiVersion.includes('.') && `-${claim.name}-`.includes(`-${resource.name}-`);
}

/** Whether a finding is about the volume, through its target or through what that Application syncs. */
function concerns({ target }: Finding, { before }: Comparison): (volume: LiveVolume) => boolean {
  const isTarget = (resource: Resource): boolean =>
    resource.target === target || target.startsWith('Cluster/');
  const objects = before.resources.filter(
    (resource) => resource.owner?.target === target || (isTarget(resource) && !isApplication(resource)),
  );
  const provisioners = before.releases.filter((release) => release.target === target).flatMap(allProvidedBy);
  return (volume) =>
    provisioners.includes(volume.provisioner) || objects.some((object) => touches(object, volume));
}

function withVolumes(risk: Finding, volumes: readonly LiveVolume[], context: string): Finding {
  const bytes = volumes.reduce((sum, { capacity }) => sum + bytesOf(capacity), 0);
  const byPolicy = [...groupBy(volumes, ({ reclaimPolicy }) => reclaimPolicy)].map(
    ([policy, { length }]) => `${length} with reclaim policy ${policy}`,
  );
  const names = volumes.map(({ name, claim }) => (claim.name ? `${claim.namespace}/${claim.name}` : name));
  const said =
    volumes.length === 0
      ? 'no volume is known to depend on it.'
      : `it touches ${count(volumes.length, 'volume')} of ${Number((bytes / 2 ** 30).toFixed(2))} GiB, ${byPolicy.join(' and ')}: ${listed(names, 5)}.`;
  return { ...risk, message: `${risk.message} In ${context}, ${said}`, ...{ volumes } };
}

/** A StatefulSet that starts in its new namespace gets an empty volume for each claim whose volume is still in the old one. */
function withHandoverChecked(
  risk: Finding,
  comparisons: readonly Comparison[],
  volumes: readonly LiveVolume[],
  context: string,
): Finding {
  const start = comparisons
    .flatMap(setsStartingElsewhere)
    .find((candidate) => risk.change === digestOf(claimRebound.id, riskOfStart(candidate)));
  const set = start && asStatefulSet(start.after.object);
  if (!start || !set) return risk;
  const hasVolume = (name: string, { namespace }: Resource): boolean =>
    volumes.some(({ claim }) => claim.name === name && claim.namespace === namespace);
  const leftBehind = Array.from({ length: Math.min(set.replicas, volumes.length) }, (_, replica) => replica)
    .flatMap((replica) => set.claimsOf(replica).map(({ metadata }) => metadata.name))
    .filter((name) => hasVolume(name, start.before) && !hasVolume(name, start.after));
  if (leftBehind.length === 0) return risk;
  return {
    ...risk,
    severity: 'error',
    message: `${risk.target} would start empty in ${start.after.namespace}. In ${context}, the data of ${listed(leftBehind, 5)} is left behind in ${start.before.namespace}.`,
    hint: `Keep it at zero replicas. Put it back into ${start.before.namespace}, and move it with \`stowage move\`.`,
  };
}

/** Git cannot show whose volume a new claim names, but the cluster does. */
function withOwnerChecked(
  risk: Finding,
  comparisons: readonly Comparison[],
  volumes: readonly LiveVolume[],
  context: string,
): Finding {
  const rebinding = comparisons.flatMap((comparison) =>
    rebindingsOf(comparison).filter(
      (candidate) => risk.change === digestOf(claimRebound.id, riskOfRebinding(candidate, comparison)),
    ),
  )[0];
  if (!rebinding) return withHandoverChecked(risk, comparisons, volumes, context);
  const { from, to } = rebinding;
  const named = volumes.find(({ name }) => name === to.volumeName);
  if (named && [from, to].map(claimKey).includes(claimKey(named.claim)))
    return withVolumes(risk, [named], context);
  const own = volumes.find(({ claim }) => claimKey(claim) === claimKey(from));
  const holder = named?.claim.name ? `belongs to ${claimKey(named.claim)}` : 'belongs to no claim';
  return {
    ...risk,
    severity: 'error',
    message: `${to.target} is meant to take over the volume of ${claimKey(from)}, but in ${context} the volume ${to.volumeName} ${named ? holder : 'does not exist'}. The old data is left behind.`,
    hint: own
      ? `Set volumeName to ${own.name}.`
      : `No volume there belongs to ${claimKey(from)}. Check that ${context} is the right cluster.`,
  };
}

/** Adds to each risk the volumes that it touches, or else says why not. A cluster that cannot be read changes no verdict. */
export async function withLiveVolumes(
  findings: readonly Finding[],
  comparisons: readonly Comparison[],
  { context, kubeconfig }: ReviewFlags,
): Promise<{ findings: readonly Finding[]; reason?: string }> {
  if (context === undefined) return { findings };
  const risks = findings.filter(({ change }) => change !== undefined);
  if (new Set(risks.map(({ cluster }) => cluster)).size > 1) {
    const reason = `The risks are in several clusters, and ${context} is only one cluster. Choose that cluster with --cluster to see its volumes.`;
    return { findings, reason };
  }
  try {
    const volumes = await readVolumes(context, kubeconfig);
    const described = (risk: Finding): Finding => {
      const ofCluster = comparisons.filter(({ after }) => after.facts.name === risk.cluster);
      if (risk.rule === claimRebound.id) return withOwnerChecked(risk, ofCluster, volumes, context);
      const touched = ofCluster.flatMap((comparison) => volumes.filter(concerns(risk, comparison)));
      return withVolumes(risk, [...new Set(touched)], context);
    };
    return { findings: findings.map((finding) => (risks.includes(finding) ? described(finding) : finding)) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { findings, reason: `The volumes of ${context} were not read. ${error.message}` };
  }
}
