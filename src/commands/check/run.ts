import { canonical, unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import {
  finding,
  hasErrors,
  isFinding,
  isUnchecked,
  type Finding,
  type Unchecked,
} from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Resource } from '../../../core/model/resource';
import { count } from '../../../core/text';
import { distFindings, type Generation } from '../../generate/generation';
import { judge } from '../../generate/synthesize';
import { SETTINGS_FILE } from '../../load/config/settings';
import { lockKey, openLock, type Lock } from '../../load/helm/lock-file';
import type { ApplicationGraph } from '../../load/sources/discovery';
import {
  coverageOf,
  createRenderers,
  failuresOf,
  renderClusters,
  type ApplicationCoverage,
} from '../../load/sources/rendering';
import { askGit } from '../../load/tree/git';
import { WorkingTree } from '../../load/tree/working-tree';
import { nothingToFollow, type LoadFlags, type Scope } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';
import { invalidValue, misspeltKind, unknownFields, unknownKey } from '../../rules/input/fields';
import { judgeCluster, withoutSuperseded } from '../../rules/judge';
import { applyWaivers } from '../../rules/waivers';
import { lockFindings } from '../lock/run';
import type { Report } from '../report';

/** A patch or a template is in no cluster's model, and can have a misspelt field all the same. */
function unmodelledFindings({ unmodelled }: ApplicationGraph): Finding[] {
  return [
    ...unmodelled.flatMap(unknownFields).map((observed) => finding(unknownKey, observed.subject, observed)),
    ...unmodelled.flatMap(misspeltKind).map((observed) => finding(invalidValue, observed.subject, observed)),
  ];
}

function splitNotice({ instances: { length } }: ApplicationGraph): Unchecked[] {
  const reason = `The input seems to be for several clusters, so it was judged in ${length} parts, and clashes between them were not looked for.`;
  return length > 1 ? [{ cluster: '', target: '', reason }] : [];
}

/** What the generator finds beside the rules. */
async function generatorResults(
  generation: Generation,
  clusters: readonly Cluster[],
  lock: Lock,
): Promise<(Finding | Unchecked)[]> {
  const { synthesis, repository } = generation;
  // With the charts rendered, a rule may word the same finding differently. So what it said without them is dropped.
  const judgedAgain = new Set(
    [...generation.clusters.values()].flatMap(({ cluster }) => judgeCluster(cluster, 'synth')).map(canonical),
  );
  const isCommitted = Boolean(await askGit(repository.tree.root, ['ls-files', SETTINGS_FILE]));
  const reason = 'The charts are rendered once the input is valid.';
  return [
    ...synthesis.findings.filter((found) => !judgedAgain.has(canonical(found))),
    ...lockFindings(
      lock,
      clusters.flatMap(({ rendered }) => rendered).filter(({ release }) => release.application.component),
    ),
    ...(await distFindings(generation, isCommitted)),
    ...synthesis.clusters
      .filter((cluster) => !generation.clusters.has(cluster))
      .map((cluster) => ({ cluster, target: `Cluster/${cluster}`, reason })),
  ];
}

/** A run that has judged nothing must not read as a pass. */
function nothingJudged(
  scope: Scope,
  graph: ApplicationGraph,
  applications: readonly ApplicationCoverage[],
  unchecked: readonly Unchecked[],
): Failure[] {
  const isWorthJudging = ({ kind }: Resource): boolean =>
    unchecked.length === 0 || !/^(AppProject|Namespace)$/.test(kind);
  if (
    applications.some(({ rendered }) => rendered) ||
    graph.instances.some(({ unowned }) => unowned.some(isWorthJudging))
  )
    return [];
  return applications.length === 0
    ? [nothingToFollow(scope, unchecked)]
    : [
        new Failure(
          'No Application could be rendered, so nothing was judged.',
          'Each is listed with its reason.',
        ),
      ];
}

/** Renders all that the roots lead to, and runs every rule on it. */
export async function runCheck(scope: Scope, flags: LoadFlags): Promise<Report> {
  const lock = scope.generated ? openLock(new WorkingTree(scope.cwd)) : { findings: [] };
  // A cached copy of a chart would hide exactly what the lock is there to show.
  const renderers = createRenderers(flags, (ref) => lock.entries?.has(lockKey(ref)) ?? false);
  const { helm } = renderers;
  flags.onProgress?.('Fetching charts');
  const { generation, graphs, handWritten } = await loadWorkingTree(scope, flags, renderers);
  // Without Helm, no release of a generated cluster can be judged, so the run ends here.
  if ([...(generation?.clusters.values() ?? [])].some(({ cluster }) => cluster.releases.length > 0))
    await helm.tools.helmVersion();
  const clustersByGraph = await Promise.all(
    graphs.map(async (graph) =>
      Promise.all((await renderClusters(graph)).map((cluster) => helm.probe(cluster))),
    ),
  );
  const clusters = clustersByGraph.flat();
  const generated = clusters.filter(({ isComplete }) => isComplete);
  const results = withoutSuperseded(
    unique([
      ...scope.findings,
      ...(generation ? await generatorResults(generation, generated, lock) : []),
      ...graphs.flatMap((graph) => [
        ...graph.findings,
        ...graph.unchecked,
        ...unmodelledFindings(graph),
        ...splitNotice(graph),
      ]),
      ...clusters.flatMap((cluster) =>
        judgeCluster(cluster, 'check').filter((result) => result.cluster === cluster.facts.name),
      ),
    ]),
  );
  const findings = results.filter(isFinding);
  const skipped = results.filter(isUnchecked);
  const applications = coverageOf(handWritten ? [handWritten] : [], clusters);
  const failures = failuresOf(clusters);
  if (handWritten && failures.length === 0 && !hasErrors(findings))
    failures.push(...nothingJudged(scope, handWritten, applications, skipped));

  // A waiver is called unused only where all that it may be for was judged.
  const { length: judged } = applications.filter(({ rendered }) => rendered);
  const hasJudgedRoots = scope.hasAllRoots && judged === applications.length;
  const unrendered = generated
    .filter(({ renders, rendered }) => rendered.length < renders.length)
    .map(({ facts }) => facts.name);
  const unjudged = [
    ...(generation?.synthesis.unjudged ?? []),
    ...unrendered,
    ...(hasJudgedRoots ? [] : ['']),
  ];
  const verdict = generation
    ? judge({ ...generation.synthesis, findings, unjudged }, [], ['check'])
    : applyWaivers(findings, scope.waivers, {
        stages: hasJudgedRoots ? ['input', 'synth', 'check'] : [],
        unjudged,
      });

  const helmVersion = clusters.some(({ rendered }) => rendered.length > 0)
    ? await helm.tools.helmVersion()
    : undefined;
  const withHelm = helmVersion ? ` with Helm ${helmVersion.replace(/\+.*/, '')}` : '';
  const summaries: string[] = [];
  if (generation) {
    const releases = count(generated.flatMap((cluster) => cluster.releases).length, 'release');
    const { length: rendered } = generated.flatMap((cluster) => cluster.rendered);
    summaries.push(
      `${count(generation.synthesis.clusters.length, 'cluster')}, ${rendered} of ${releases} rendered${withHelm}.`,
    );
  }
  if (handWritten) {
    const { size } = new Set(
      clustersByGraph.at(-1)?.flatMap(({ resources }) => resources.map(({ object }) => object)),
    );
    summaries.push(
      `${judged} of ${count(applications.length, 'Application')} judged: ${count(size, 'object')} for Kubernetes ${scope.facts.kubernetes}${withHelm && `,${withHelm}`}.`,
    );
  }
  const data = {
    clusters: generation?.synthesis.clusters,
    helm: helmVersion,
    renders: helm.counts,
    applications: handWritten && applications,
  };
  return { ...verdict, skipped, failures, summary: summaries.join(' '), data };
}
