import { unique } from '../../../core/data';
import { planCluster } from '../../../charts/plan';
import { clusterKindsOf } from '../../../charts/plan/namespaces';
import type { RepoProps } from '../../../charts/props/settings';
import type { LoadedCluster } from '../../load/config/cluster';
import { readCluster, selectClusters } from '../../load/config/repository';
import type { Repository } from '../../load/config/repository';
import { SETTINGS_FILE } from '../../load/config/settings';
import type { Cluster, Release } from '../../../core/cluster';
import { generateCluster } from '../../load/generated/cluster';
import type { Stage } from '../../rules/catalog';
import { isMalformed } from '../../../core/finding';
import type { Finding } from '../../../core/finding';
import { SharedArgocd } from '../../rules/fleet';
import { objectFindings } from '../../rules/objects';
import { planFindings } from '../../load/config/plan';
import { applyWaivers } from '../../rules/waivers';
import type { Verdict, Waiver } from '../../rules/waivers';
import { fileFindings, filesOf } from '../../load/generated/files';
import type { GeneratedFile } from '../../load/generated/files';

export interface SynthesizedCluster {
  readonly model: Cluster;
  readonly files: readonly GeneratedFile[];
  readonly findings: readonly Finding[];
}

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
  readonly onCluster?: (cluster: SynthesizedCluster) => void;
}

function mayMakeClasses({ application: { component } }: Release): boolean {
  const kinds = component ? clusterKindsOf(component) : [];
  return (
    component?.config.project?.existing !== undefined ||
    kinds.some(({ kind }) => kind === 'StorageClass' || kind === '*')
  );
}

export function synthesizeCluster(loaded: LoadedCluster, repo: RepoProps): SynthesizedCluster {
  const plan = planCluster(loaded.source.name, loaded.config);
  const model = { ...generateCluster(loaded, plan, repo), isComplete: loaded.dropped.length === 0 };
  const files = filesOf(model, loaded.source.file);
  const findings = [
    ...loaded.findings,
    ...planFindings(plan, loaded),
    ...objectFindings(model),
    ...fileFindings(files),
  ];
  return { model, files, findings };
}

/** Turns the input into the files of `dist/`, in memory, and runs the rules that need no Helm. */
export function synthesize(repository: Repository, { only, onCluster }: SynthesizeOptions = {}): Synthesis {
  const selected = selectClusters(repository, only);
  const files = new Map<string, string>();
  const findings = [...repository.findings];
  const waivers = [...repository.waivers];
  const unjudged = new Set(repository.clusters.map(({ name }) => name));
  const withChartClasses: string[] = [];
  const sharedArgocd = new SharedArgocd();
  for (const handle of selected) {
    const loaded = readCluster(repository, handle);
    if ('rule' in loaded) {
      findings.push(loaded);
      continue;
    }
    const cluster = synthesizeCluster(loaded, repository.settings.repo);
    for (const { path, text } of cluster.files) files.set(path, text);
    for (const one of [...cluster.findings, ...sharedArgocd.add(cluster.model)]) findings.push(one);
    for (const waiver of loaded.waivers) waivers.push(waiver);
    if (cluster.findings.some(isMalformed)) continue;
    unjudged.delete(handle.name);
    if (cluster.model.releases.some(mayMakeClasses)) withChartClasses.push(handle.name);
    onCluster?.(cluster);
  }
  // A mistake in the defaults is one mistake, however many clusters inherit it.
  const identify = (one: Finding): unknown =>
    one.file === SETTINGS_FILE && isMalformed(one) ? `${one.line} ${one.message}` : one;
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
