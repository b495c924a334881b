import { isLocal } from '../../core/argocd/names';
import { unique } from '../../core/data';
import { finding, type Finding, type Waiver } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import { isApplication } from '../../core/model/resource';
import type { Stage } from '../../core/model/rule';
import { readCluster, selectClusters, type Repository } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { isMalformed } from '../rules';
import { duplicateName } from '../rules/input/names';
import { applyWaivers, faultOfWaiver, type Coverage, type Verdict } from '../rules/waivers';
import { cdk8sOutputFindings } from './cdk8s-output';
import { livesWithArgocd } from './files';
import { generateCluster, type GeneratedCluster } from './generate';
import { ownChartFindings } from './own-charts';

export interface Synthesis extends Omit<Coverage, 'stages'> {
  /** The text of each file, by its path below `dist/`. */
  readonly files: ReadonlyMap<string, string>;
  /** The clusters that were asked for. Undefined means all. */
  readonly only?: readonly string[];
  readonly clusters: readonly string[];
  /** The prefix of the Applications and projects of each cluster. */
  readonly namePrefixes: ReadonlyMap<string, string>;
  /** No waiver is applied yet. `judge` does that, once a command has added its own findings. */
  readonly findings: readonly Finding[];
  readonly waivers: readonly Waiver[];
}

interface SynthesizeOptions {
  readonly only?: readonly string[];
  /** It is called for each well-formed cluster. To save memory, the synthesis itself keeps only the text of the files. */
  readonly onCluster?: (cluster: GeneratedCluster) => void;
}

function mayMakeClasses({ releases, projects }: Cluster): boolean {
  return releases.some(({ application }) => {
    const project = projects.find(({ name }) => name === application.project);
    return (
      !project || project.clusterResourceWhitelist.some(({ kind }) => kind === 'StorageClass' || kind === '*')
    );
  });
}

/**
 * Clusters with a remote destination share one Argo CD, where names and destinations must differ. This records a cluster's
 * names and destination in `claimants`, and reports the first clash with an earlier cluster.
 */
function claimInArgocd(
  { plan: { facts }, files }: GeneratedCluster,
  claimants: Map<string, string>,
): Finding[] {
  const { destination, namespace } = facts.argocd;
  const root = files.find(({ folder, resource }) => folder === 'root' && isApplication(resource));
  if (isLocal(destination) || root === undefined) return [];
  const claims = [
    `the destination ${destination.name ?? destination.server}`,
    ...files.filter(livesWithArgocd).map(({ resource: { kind, name } }) => `the ${kind} ${name}`),
  ].map((claim) => `${claim} of the Argo CD in ${namespace}`);
  const clash = claims.find((claim) => claimants.has(claim) && claimants.get(claim) !== facts.name);
  const otherCluster = clash && claimants.get(clash);
  for (const claim of claims) claimants.set(claim, facts.name);
  if (clash === undefined) return [];
  const message = `The clusters ${otherCluster} and ${facts.name} both claim ${clash}.`;
  const hint = 'Give each cluster its own argocd.destination and argocd.namePrefix.';
  return [finding(duplicateName, root.resource, { message, hint })];
}

/** Turns the input into the files of `dist/`, in memory, one cluster at a time. */
export function synthesize(repository: Repository, { only, onCluster }: SynthesizeOptions = {}): Synthesis {
  const selected = selectClusters(repository, only);
  const files = new Map<string, string>();
  const findings = [...repository.findings, ...cdk8sOutputFindings(repository.tree)];
  const waivers: Waiver[] = [];
  const unjudged = new Set(repository.clusters.map(({ name }) => name));
  const withChartClasses: string[] = [];
  const claimants = new Map<string, string>();
  const namePrefixes = new Map<string, string>();
  /** Keeps the valid waivers, and returns a finding for each invalid waiver. */
  const addWaivers = (declared: readonly Waiver[]): Finding[] => {
    const errors = declared.map(faultOfWaiver);
    waivers.push(...declared.filter((_, index) => !errors[index]));
    return errors.filter((error) => error !== undefined);
  };
  findings.push(...addWaivers(repository.waivers));
  let previous: GeneratedCluster | undefined;
  for (const handle of selected) {
    const configured = readCluster(repository, handle);
    if ('rule' in configured) {
      findings.push(configured);
      continue;
    }
    const generated = generateCluster(configured, repository.settings.repo, previous);
    // A command that keeps the clusters tells their objects apart by identity, so they share none.
    if (!onCluster) previous = generated;
    namePrefixes.set(handle.name, generated.plan.facts.argocd.namePrefix);
    const ofCluster = [
      ...addWaivers(generated.waivers),
      ...generated.findings,
      ...ownChartFindings(generated.cluster, repository),
    ];
    for (const { path, text } of generated.files) files.set(path, text);
    for (const result of [...ofCluster, ...claimInArgocd(generated, claimants)]) findings.push(result);
    if (ofCluster.some(isMalformed)) continue;
    unjudged.delete(handle.name);
    if (mayMakeClasses(generated.cluster)) withChartClasses.push(handle.name);
    onCluster?.(generated);
  }
  // A mistake in the defaults is one mistake, however many clusters inherit it.
  const identify = (result: Finding): unknown =>
    result.file === SETTINGS_FILE && isMalformed(result) ? `${result.line} ${result.message}` : result;
  return {
    files,
    only,
    clusters: selected.map(({ name }) => name),
    namePrefixes,
    findings: unique(findings, identify),
    waivers,
    withChartClasses,
    unjudged: selected.length > 0 ? [...unjudged] : [''],
  };
}

/** Applies the waivers to the findings of a synthesis and to `more`. `more` comes from the rules of `stages`. */
export function judge(
  synthesis: Synthesis,
  more: readonly Finding[] = [],
  stages: readonly Stage[] = [],
): Verdict & Pick<Synthesis, 'namePrefixes'> {
  const { findings, waivers, namePrefixes } = synthesis;
  const coverage: Coverage = { ...synthesis, stages: ['synth', ...stages] };
  return { ...applyWaivers([...findings, ...more], waivers, coverage), namePrefixes };
}
