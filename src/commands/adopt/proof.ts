import { sameData } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import type { Release } from '../../../core/release';
import { isApplication } from '../../../core/resource';
import { configureCluster } from '../../load/config/cluster';
import { clusterFromText } from '../../load/config/cluster-files';
import type { Repository } from '../../load/config/repository';
import { resourcesIn, type WrittenResource } from '../../load/manifests/documents';
import { releasesOf } from '../../load/manifests/releases';
import { isMalformed } from '../../rules';
import { synthesizeCluster } from '../synth/synthesize';
import { describe, differences, lacking, type Difference } from './differences';
import type { Draft } from './draft';
import { PROJECT_LISTS, viewOf } from './views';

/** One adopted object beside what the cluster file makes of it. */
export interface Comparison {
  readonly input: WrittenResource;
  readonly release?: Release;
  /** Why the cluster file does not give the object again. Empty when it does. */
  readonly faults: readonly string[];
  readonly holdsSecret: boolean;
  readonly incidental: readonly Difference[];
  readonly unread: readonly string[];
}

export interface Proof {
  readonly comparisons: readonly Comparison[];
  /** By `Kind/name`, with the name prefix. */
  readonly generated: ReadonlyMap<string, WrittenResource>;
}

/** Errors that are the cluster file's doing. The others describe what runs, and are reported as they are. */
const OWN_ERRORS = ['conflicting-value', 'kubelet-dir-unsupported', 'literal-secret', 'skipped-by-argocd'];

function narrowsRights({ path: [key], before, after }: Difference): boolean {
  return PROJECT_LISTS.includes(String(key)) && lacking(before, after).length > 0;
}

export function compare(
  input: WrittenResource,
  output: WrittenResource | undefined,
  release?: Release,
  errors: readonly Finding[] = [],
): Comparison {
  const holdsSecret = errors.some(({ rule }) => rule === 'literal-secret');
  const before = viewOf(input.object, release);
  const refusal = (faults: string[]): Comparison => ({
    input,
    release,
    faults,
    holdsSecret,
    incidental: [],
    unread: [],
  });
  if (errors.length > 0) return refusal(errors.map(({ message }) => message.replace(/\.$/, '')));
  const [made] = output && release && isApplication(output) ? releasesOf(output) : [];
  if (output === undefined || (release && !made)) return refusal(['it would not be generated']);
  // Both sides are the same chart, whatever the reader could tell of it on disk.
  const after = viewOf(
    output.object,
    release &&
      made && { ...release, ...made, knownChart: release.knownChart, localChart: release.localChart },
  );
  const incidental = differences(before.incidental, after.incidental);
  const faults = [...differences(before.essential, after.essential), ...incidental.filter(narrowsRights)];
  const sentences = faults.map((one) => describe(one) || `${one.path.join('.')} changes its order`);
  return { ...refusal(sentences), incidental, unread: before.unread };
}

/** Synthesizes the text as `stowage synth` would, and reads the generated files back as if they were input. */
export function prove(
  text: string,
  file: string,
  cluster: string,
  draft: Draft,
  repository: Repository,
): Proof {
  const loaded = configureCluster(clusterFromText(cluster, file, text), repository.defaults, repository.tree);
  const { files, findings, plan } = synthesizeCluster(loaded, repository.settings.repo);
  const generated = new Map(
    files.flatMap((one) => resourcesIn(one.text, one.path)).map((one) => [one.target, one]),
  );
  const errors = findings.filter((one) => isMalformed(one) || OWN_ERRORS.includes(one.rule));
  const comparisons = draft.adopted.map((input) => {
    const { kind, metadata } = input.object;
    const prefix = kind.startsWith('App') ? plan.facts.argocd.namePrefix : '';
    const component = draft.components.find(
      ({ application, project }) => application === input || project === input,
    );
    const projectPath = `components.${component?.name}.project.`;
    // A finding about the `project` key names the Application, but is coerced by leaving the project `existing`.
    const about = errors.filter(({ target, message }) =>
      component?.project && message.startsWith(projectPath)
        ? kind === 'AppProject'
        : target === `${kind}/${metadata.name.slice(prefix.length)}`,
    );
    const release = kind === 'Application' ? component?.release : undefined;
    const comparison = compare(input, generated.get(input.target), release, about);
    const takesNamespace =
      release && !component?.ownsNamespace && generated.has(`Namespace/${release.namespace}`);
    const isMoved =
      kind.startsWith('App') &&
      metadata.namespace &&
      !sameData(metadata.namespace, plan.facts.argocd.namespace);
    const more = [
      ...(takesNamespace ? [`Stowage would take over the namespace ${release.namespace}`] : []),
      ...(isMoved ? [`it would move to the namespace ${plan.facts.argocd.namespace}`] : []),
    ];
    return { ...comparison, faults: [...comparison.faults, ...more] };
  });
  return { comparisons, generated };
}
