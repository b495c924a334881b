import type { RepoProps } from '../../charts/props/settings';
import { unique } from '../../core/data';
import { isFinding, type Finding, type Waiver } from '../../core/finding';
import type { Cluster } from '../../core/model/cluster';
import type { Stage } from '../../core/model/rule';
import type { ConfiguredCluster } from '../load/config/cluster';
import { readCluster, selectClusters, type Repository } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { generateCluster, type GeneratedCluster } from './generate';
import { isMalformed } from '../rules';
import { SharedArgocd } from './shared-argocd';
import { judgeCluster, withoutSuperseded } from '../rules/judge';
import { applyWaivers, faultOfWaiver, type Verdict } from '../rules/waivers';

export interface Synthesis {
  /** The text of each file, by its path below `dist/`. */
  readonly files: ReadonlyMap<string, string>;
  /** The clusters that were asked for. Undefined means all. */
  readonly only?: readonly string[];
  readonly clusters: readonly string[];
  /** Before waivers: `judge` applies them, once a command has added its own findings. */
  readonly findings: readonly Finding[];
  readonly waivers: readonly Waiver[];
  /** Clusters that were left out, or whose input is malformed. */
  readonly unjudged: readonly string[];
  readonly withChartClasses: readonly string[];
}

export interface SynthesizeOptions {
  readonly only?: readonly string[];
  /** Called for each well-formed cluster. What it does not keep is dropped before the next one is read. */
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

/** With the findings of the rules that need no Helm. */
export function synthesizeCluster(configured: ConfiguredCluster, repo: RepoProps): GeneratedCluster {
  const generated = generateCluster(configured, repo);
  return {
    ...generated,
    findings: withoutSuperseded([
      ...generated.findings,
      ...judgeCluster(generated.cluster, 'synth').filter(isFinding),
    ]),
  };
}

/** Turns the input into the files of `dist/`, in memory, one cluster at a time. */
export function synthesize(repository: Repository, { only, onCluster }: SynthesizeOptions = {}): Synthesis {
  const selected = selectClusters(repository, only);
  const files = new Map<string, string>();
  const findings = [...repository.findings];
  const waivers: Waiver[] = [];
  const unjudged = new Set(repository.clusters.map(({ name }) => name));
  const withChartClasses: string[] = [];
  const sharedArgocd = new SharedArgocd();
  const addWaivers = (given: readonly Waiver[]): Finding[] => {
    const faults = given.map(faultOfWaiver);
    waivers.push(...given.filter((_, index) => !faults[index]));
    return faults.filter((fault) => fault !== undefined);
  };
  findings.push(...addWaivers(repository.waivers));
  for (const handle of selected) {
    const configured = readCluster(repository, handle);
    if ('rule' in configured) {
      findings.push(configured);
      continue;
    }
    const generated = synthesizeCluster(configured, repository.settings.repo);
    const own = [...addWaivers(generated.waivers), ...generated.findings];
    for (const { path, text } of generated.files) files.set(path, text);
    for (const finding of [...own, ...sharedArgocd.add(generated)]) findings.push(finding);
    if (own.some(isMalformed)) continue;
    unjudged.delete(handle.name);
    if (mayMakeClasses(generated.cluster)) withChartClasses.push(handle.name);
    onCluster?.(generated);
  }
  // A mistake in the defaults is one mistake, however many clusters inherit it.
  const identify = (finding: Finding): unknown =>
    finding.file === SETTINGS_FILE && isMalformed(finding) ? `${finding.line} ${finding.message}` : finding;
  return {
    files,
    only,
    clusters: selected.map(({ name }) => name),
    findings: unique(findings, identify),
    waivers,
    withChartClasses,
    unjudged: selected.length > 0 ? [...unjudged] : [''],
  };
}

/** Applies the waivers to the findings of a synthesis and to `more`, which the rules of `stages` have made. */
export function judge(
  { findings, waivers, unjudged, withChartClasses }: Synthesis,
  more: readonly Finding[] = [],
  stages: readonly Stage[] = [],
): Verdict {
  return applyWaivers([...findings, ...more], waivers, {
    stages: ['synth', ...stages],
    unjudged,
    withChartClasses,
  });
}
