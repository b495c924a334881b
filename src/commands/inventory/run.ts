import { canonical, compareText, unique, type Data } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hasErrors, isFinding, isUnchecked, type Finding, type Unchecked } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import { suggestion } from '../../../core/suggest';
import { listed } from '../../../core/text';
import type { Generation } from '../../generate/generation';
import { openRecords } from '../../load/live/backup-records';
import { rootFilesOf } from '../../load/sources/discovery';
import {
  coverageOf,
  createRenderers,
  failuresOf,
  renderClusters,
  type ApplicationCoverage,
} from '../../load/sources/rendering';
import { renderedApplications } from '../../review/application-tree';
import { nothingJudged } from '../../review/nothing-judged';
import { describeRoots, type LoadFlags, type Scope } from '../../review/scope';
import { loadWorkingTree } from '../../review/working-tree';
import { backupRequired } from '../../rules/backups/backup-required';
import { datasetsOf } from '../../rules/data/datasets';
import { pastLimit } from '../../rules/input/past-limit';
import { judgeWith } from '../../rules/judge';
import { renderFailed } from '../../rules/releases/render-failed';
import { applyWaivers } from '../../rules/waivers';
import type { Report } from '../report';
import { readLastBackups } from './last-backups';
import { otherVolumesOf, type OtherVolumeRow } from './other-volumes';
import { clusterNameOf, datasetRow, type DatasetRow, type ObjectRow } from './rows';
import { summaryOf } from './summary';

export interface InventoryOptions extends LoadFlags {
  readonly context?: string;
  readonly kubeconfig?: string;
}

export interface Inventory {
  readonly datasets: readonly DatasetRow[];
  readonly otherVolumes: readonly OtherVolumeRow[];
  /** The Applications whose objects are not all known. */
  readonly unrendered: readonly Pick<ApplicationCoverage, 'name' | 'reason'>[];
  /** False if something was not read, so that data or backups may be missing. */
  readonly complete: boolean;
}

export interface InventoryReport extends Report {
  readonly data: Data & Inventory;
}

/** The other rules are left to `check`. */
const RULES = [renderFailed, pastLimit, backupRequired];

/** What is wrong with the cluster files themselves, and the clusters that this keeps from being listed. */
function inputResults({ synthesis, clusters }: Generation): (Finding | Unchecked)[] {
  const ofRules = new Set([...clusters.values()].flatMap(({ ruleFindings }) => ruleFindings).map(canonical));
  const reason = 'Its data is listed once the input is valid.';
  return [
    ...synthesis.findings.filter((result) => !ofRules.has(canonical(result))),
    ...synthesis.clusters
      .filter((cluster) => !clusters.has(cluster))
      .map((cluster) => ({ cluster, target: `Cluster/${cluster}`, reason })),
  ];
}

/** The scope has already chosen among generated clusters. Here `--cluster` chooses among the destinations of roots. */
function chosenClusters(clusters: Cluster[], scope: Scope, { cluster: names }: LoadFlags): Cluster[] {
  if (!names || scope.generated) return clusters;
  const known = clusters.map(clusterNameOf);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Failure(`There is no cluster ${unknown}.`, suggestion(unknown, known));
  return clusters.filter((cluster) => names.includes(clusterNameOf(cluster)));
}

/** The records of one cluster must never be shown for the data of another. */
function clusterOfContext(clusters: readonly Cluster[], context: string): Cluster | undefined {
  const withData = clusters.filter((cluster) => datasetsOf(cluster).length > 0);
  const named = clusters.filter((cluster) => clusterNameOf(cluster) === context);
  const [cluster, other] = named.length > 0 ? named : withData;
  if (!other) return cluster;
  throw new Failure(
    `The context ${context} is one cluster, and Git declares data in several: ${listed(withData.map(clusterNameOf))}.`,
    'Say which it is with --cluster, or give only its roots.',
  );
}

function inOrder<T extends ObjectRow>(rows: T[]): T[] {
  const keyOf = ({ cluster, namespace, name, kind }: T): string =>
    [cluster, namespace, name, kind].join('\0');
  return rows.sort((a, b) => compareText(keyOf(a), keyOf(b)));
}

/** Lists the data that Git declares, what protects it, and what a new cluster gets of it. */
export async function runInventory(scope: Scope, options: InventoryOptions): Promise<InventoryReport> {
  const { context, kubeconfig } = options;
  const records = context === undefined ? undefined : await openRecords(context, kubeconfig);
  const renderers = createRenderers(options);
  options.onProgress?.('Fetching charts');
  const { generation, graphs, handWritten } = await loadWorkingTree(scope, options, renderers);
  const loaded = (await Promise.all(graphs.map(renderClusters))).flat();
  const clusters = chosenClusters(loaded, scope, options);
  const results = unique([
    ...scope.findings,
    ...(generation ? inputResults(generation) : []),
    ...graphs.flatMap((graph) => [...graph.findings, ...graph.unchecked]),
    ...clusters.flatMap((cluster) => judgeWith(cluster, RULES)),
  ]);
  const findings = results.filter(isFinding).filter(({ severity }) => severity === 'error');
  const skipped = results.filter(isUnchecked);
  const failures = failuresOf(clusters);
  if (handWritten && failures.length === 0 && !hasErrors(findings))
    failures.push(...nothingJudged(scope, handWritten, coverageOf([handWritten], loaded), skipped));

  const live = context === undefined ? undefined : clusterOfContext(clusters, context);
  const lastBackups = live && records && (await readLastBackups(live, records));
  const datasets = inOrder(
    clusters.flatMap((cluster) =>
      datasetsOf(cluster).map((dataset) => datasetRow(dataset, cluster, lastBackups)),
    ),
  );
  const otherVolumes = inOrder(clusters.flatMap(otherVolumesOf));
  const unrendered = coverageOf(graphs, loaded).flatMap(({ name, rendered, reason }) =>
    rendered ? [] : { name, reason },
  );
  const broken = findings.filter(({ rule }) => rule !== backupRequired.id);
  const complete = [unrendered, skipped, failures, broken].every(({ length }) => length === 0);
  const roots = handWritten && rootFilesOf(handWritten);
  const hasReadNothing = failures.length > 0 && datasets.length + unrendered.length === 0;
  const totals = hasReadNothing ? 'No inventory could be made.' : summaryOf(datasets, complete);
  return {
    ...applyWaivers(findings, generation?.synthesis.waivers ?? scope.waivers, { stages: [], unjudged: [] }),
    skipped,
    failures,
    namePrefixes: generation?.synthesis.namePrefixes,
    summary: [...describeRoots(scope, roots), totals].join('\n'),
    applications: options.detailed ? renderedApplications(graphs, loaded) : undefined,
    data: { roots, context, complete, datasets, otherVolumes, unrendered },
  };
}
