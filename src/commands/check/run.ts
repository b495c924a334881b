import { canonical, unique } from '../../../core/data';
import {
  finding,
  hasErrors,
  isFinding,
  isUnchecked,
  type Finding,
  type Unchecked,
} from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { count } from '../../../core/text';
import { repoPathFindings, type Generation } from '../../generate/generation';
import { SETTINGS_FILE } from '../../load/config/settings';
import { ChartStore } from '../../load/helm/chart-store';
import { lockKey, openLock, type Lock } from '../../load/helm/lock-file';
import { rootFilesOf, type ApplicationGraph } from '../../load/sources/discovery';
import { coverageOf, createRenderers, failuresOf, renderClusters } from '../../load/sources/rendering';
import { askGit } from '../../load/tree/git';
import { WorkingTree } from '../../load/tree/working-tree';
import { renderedApplications } from '../../review/application-tree';
import { nothingJudged } from '../../review/nothing-judged';
import { outsideLinks } from '../../review/outside-links';
import { describeRoots, type LoadFlags, type Scope } from '../../review/scope';
import { mergeStandInResults } from '../../review/stand-in-findings';
import { loadWorkingTree } from '../../review/working-tree';
import { invalidValue, misspeltKind, unknownFields, unknownKey } from '../../rules/input/fields';
import { judgeCluster, withoutSuperseded } from '../../rules/judge';
import { applyWaivers } from '../../rules/waivers';
import { lockFindings } from '../lock/run';
import type { Report } from '../report';

function loaderResults(graph: ApplicationGraph): (Finding | Unchecked)[] {
  const { findings, unchecked, unmodelled, instances } = graph;
  const reason = `The input seems to be for several clusters, so it was judged in ${instances.length} parts, and clashes between them were not looked for.`;
  return [
    ...findings,
    ...unchecked,

    // A patch or a template is in no cluster's model, but can still have a misspelt field.
    ...unmodelled
      .flatMap((resource) => unknownFields(resource))
      .map((observed) => finding(unknownKey, observed.subject, observed)),
    ...unmodelled.flatMap(misspeltKind).map((observed) => finding(invalidValue, observed.subject, observed)),
    ...(instances.length > 1 ? [{ cluster: '', target: '', reason }] : []),
  ];
}

async function generatorResults(
  generation: Generation,
  clusters: readonly Cluster[],
  lock: Lock,
): Promise<(Finding | Unchecked)[]> {
  const { synthesis, repository } = generation;
  // A rule may word a finding differently once the charts are rendered, so its earlier findings are dropped.
  const judgedAgain = new Set(
    [...generation.clusters.values()].flatMap(({ ruleFindings }) => ruleFindings).map(canonical),
  );
  // Until Git has the repository, its place in the checkout is not known.
  const isCommitted = Boolean(await askGit(repository.tree.root, ['ls-files', SETTINGS_FILE]));
  const ofComponents = clusters
    .flatMap(({ rendered }) => rendered)
    .filter(({ release }) => release.application.component);
  const reason = 'The charts are rendered once the input is valid.';
  return [
    ...synthesis.findings.filter((result) => !judgedAgain.has(canonical(result))),
    ...lockFindings(lock, ofComponents),
    ...(isCommitted ? await repoPathFindings(repository) : []),
    ...generation.foreignFileFindings(),
    ...synthesis.clusters
      .filter((cluster) => !generation.clusters.has(cluster))
      .map((cluster) => ({ cluster, target: `Cluster/${cluster}`, reason })),
  ];
}

export interface CheckReport extends Report {
  readonly generation?: Generation;
}

/** Renders everything that the roots lead to, and runs every rule on it. */
export async function runCheck(scope: Scope, flags: LoadFlags): Promise<CheckReport> {
  const lock = scope.generated ? openLock(new WorkingTree(scope.cwd)) : { findings: [] };
  // A cached copy of a chart would hide a change upstream, which the lock file exists to detect.
  const renderers = createRenderers(
    flags,
    (tools) => new ChartStore(tools, (ref) => lock.entries?.has(lockKey(ref)) ?? false),
  );
  const { helm } = renderers;
  flags.onProgress?.('Fetching charts');
  const { generation, graphs, handWritten } = await loadWorkingTree(scope, flags, renderers);
  // Without Helm, no release of a generated cluster can be judged, so the run ends here.
  if ([...(generation?.clusters.values() ?? [])].some(({ cluster }) => cluster.releases.length > 0))
    await helm.tools.helmVersion();
  const clusters = await Promise.all(
    (await Promise.all(graphs.map(renderClusters))).flat().map((cluster) => helm.probe(cluster)),
  );
  const generated = clusters.filter(({ isComplete }) => isComplete);
  const results = withoutSuperseded(
    unique([
      ...scope.findings,
      ...(generation ? await generatorResults(generation, generated, lock) : []),
      ...graphs.flatMap(loaderResults),
      ...outsideLinks(graphs),
      ...mergeStandInResults(
        clusters.flatMap((cluster) =>
          judgeCluster(cluster, 'check').filter((result) => result.cluster === cluster.facts.name),
        ),
      ),
    ]),
  );
  const findings = results.filter(isFinding);
  const skipped = results.filter(isUnchecked);
  const applications = coverageOf(handWritten ? [handWritten] : [], clusters);
  const failures = failuresOf(clusters);
  if (handWritten && failures.length === 0 && !hasErrors(findings))
    failures.push(...nothingJudged(scope, handWritten, applications, skipped));

  // A waiver is reported as unused only if everything that it may apply to was judged.
  const { length: judged } = applications.filter(({ rendered }) => rendered);
  const hasJudgedRoots = scope.hasAllRoots && judged === applications.length;
  const unrendered = generated
    .filter(({ renders, rendered }) => rendered.length < renders.length)
    .map(({ facts }) => facts.name);
  const { waivers, unjudged = [] } = generation?.synthesis ?? { waivers: scope.waivers };
  const stagesOfRoots = hasJudgedRoots ? (['input', 'synth', 'check'] as const) : [];
  const verdict = applyWaivers(findings, waivers, {
    stages: generation ? ['synth', 'check'] : stagesOfRoots,
    unjudged: [...unjudged, ...unrendered, ...(hasJudgedRoots ? [] : [''])],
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
    const resources = clusters.flatMap((cluster) => (cluster.isComplete ? [] : cluster.resources));
    const { size } = new Set(resources.map(({ object }) => object));
    summaries.push(
      `${judged} of ${count(applications.length, 'Application')} judged: ${count(size, 'object')} for Kubernetes ${scope.facts.kubernetes}${withHelm && `,${withHelm}`}.`,
    );
  }
  const roots = handWritten && rootFilesOf(handWritten);
  summaries.unshift(...describeRoots(scope, roots));
  const data = {
    roots,
    clusters: generation?.synthesis.clusters,
    helm: helmVersion,
    renders: helm.counts,
    applications: handWritten && applications,
  };
  return {
    ...verdict,
    skipped: [...skipped, ...helm.tools.notes],
    failures,
    namePrefixes: generation?.synthesis.namePrefixes,
    summary: summaries.join(' '),
    applications: flags.detailed ? renderedApplications(graphs, clusters) : undefined,
    data,
    generation,
  };
}
