import type { LiveApplication } from '../../../core/argocd/live-application';
import type { Data } from '../../../core/data';
import { isFinding, isUnchecked } from '../../../core/finding';
import type { Counterpart, LiveCluster } from '../../../core/model/live-cluster';
import { count } from '../../../core/text';
import { readLiveCluster } from '../../load/live/cluster';
import type { AccessOptions } from '../../load/live/connect';
import { judgeLive } from '../../rules/judge';
import type { Report } from '../report';
import { loadDesired } from '../synth/desired';
import { judge } from '../../generate/synthesize';

interface ApplicationRow extends Pick<Counterpart<unknown>, 'name' | 'state'> {
  readonly sync?: string;
  readonly health?: string;
  /** The chart version or commit that Argo CD last compared with. */
  readonly version?: string;
}

interface ClassRow extends Pick<Counterpart<unknown>, 'kind' | 'name' | 'state'> {
  /** Absent for a snapshot class, and when volumes may not be listed. */
  readonly boundVolumes?: number;
}

export interface StatusReport extends Report {
  readonly data: Data & {
    readonly applications: readonly ApplicationRow[];
    readonly classes: readonly ClassRow[];
  };
}

function applicationRow({ name, state, live }: Counterpart<LiveApplication>): ApplicationRow {
  if (live === undefined) return { name, state };
  // The status of an earlier spec must not show as good news.
  const [sync, health] = [live.sync, live.health].map(
    ({ status }) => (live.describesSpec && status) || 'Unknown',
  );
  return { name, state, sync, health, version: live.sync.revision || undefined };
}

function classRows({ classes, volumes }: LiveCluster): ClassRow[] {
  const bound = volumes?.filter(({ phase }) => phase === 'Bound');
  return classes.map(({ kind, name, state }) => {
    const own = kind === 'StorageClass' ? bound?.filter(({ className }) => className === name) : undefined;
    return { kind, name, state, boundVolumes: own?.length };
  });
}

export async function runStatus(
  root: string,
  cluster: string,
  options: AccessOptions,
): Promise<StatusReport> {
  const data = { cluster, context: options.context, applications: [], classes: [] };
  const desired = await loadDesired(root, cluster);
  if ('findings' in desired) return { ...desired, summary: `${cluster}: the cluster was not read.`, data };

  const live = await readLiveCluster(desired.cluster, options);
  const results = judgeLive(live);
  const unchecked = results.filter(isUnchecked);
  const applications = live.applications.map(applicationRow);
  const ready = applications.filter(({ sync, health }) => sync === 'Synced' && health === 'Healthy').length;
  const declared = live.classes.filter(({ wanted }) => wanted);
  const inStep = declared.filter(({ state }) => state === 'in step').length;
  return {
    // A waiver cannot be called unused when its check may not have run.
    ...judge(desired.synthesis, results.filter(isFinding), unchecked.length === 0 ? ['status'] : []),
    skipped: unchecked,
    summary: `${cluster}: ${ready} of ${count(applications.length, 'Application')} Synced and Healthy, ${inStep} of ${count(declared.length, 'class', 'classes')} in step.`,
    data: { ...data, applications, classes: classRows(live) },
  };
}
