/* What a change does to each object that holds data, whether or not a rule objects to it. */
import { IN_CLUSTER } from '../../core/argocd/names';
import { groupBy, unique, valueAt } from '../../core/data';
import { describeCause, type Cause, type Outcome } from '../../core/fate/outcome';
import { identityOf, isChanged, latest, type Pair } from '../../core/fate/transition';
import { bytesOf } from '../../core/kubernetes/quantity';
import type { Cluster } from '../../core/model/cluster';
import type { Comparison } from '../../core/model/comparison';
import type { Dataset } from '../../core/model/dataset';
import { isClaim, isCrd, isVolume, type Resource } from '../../core/model/resource';
import { once } from '../../core/read';
import { dataAtRiskOf, type DataAtRisk } from '../rules/data/data-at-risk';
import { datasetsOf } from '../rules/data/datasets';
import { isRebound, rebindingsOf } from '../rules/data/rebindings';
import { isOfStatefulSet, isReplaced } from '../rules/data/still-needed';

/** Data that is `stranded` stays in the cluster although nothing asked for that. Data that is `kept` stays by a guard or a setting. */
export type DataOutcome = 'deleted' | 'recreated' | 'stranded' | 'at risk' | 'kept' | 'grown' | 'new';

export interface DataChange {
  readonly outcome: DataOutcome;
  readonly target: string;
  readonly namespace?: string;
  /** Such as `10Gi`, `2×10Gi` or `10Gi → 20Gi`. */
  readonly size?: string;
  /** Whole sentences on why and how. It is empty where the outcome says it all. */
  readonly detail: string;
  readonly clusters: readonly string[];
}

type Effect = Pick<DataChange, 'outcome' | 'detail'>;

const GUARDS: readonly Cause[] = ['prune-false', 'kept-from-cascade', 'no-cascade'];

const datasetsByObject = once((cluster: Cluster) =>
  groupBy(datasetsOf(cluster), ({ subject }) => identityOf(subject)),
);

function datasetsIn(resource: Resource | undefined, cluster: Cluster): Dataset[] {
  return (resource && datasetsByObject(cluster).get(identityOf(resource))) ?? [];
}

/** The sizes of an object's claims, or the capacity of a volume. */
function sizesOf(resource: Resource | undefined, cluster: Cluster): string[] {
  const sizes =
    resource && isVolume(resource)
      ? [valueAt(resource.object, 'spec.capacity.storage')]
      : datasetsIn(resource, cluster).flatMap(({ claims }) =>
          claims.map(({ object }) => valueAt(object, 'spec.resources.requests.storage')),
        );
  return sizes.filter((size) => bytesOf(size) > 0).map(String);
}

function sizeText(sizes: readonly string[]): string {
  const parts = [...groupBy(sizes, String)].map(([size, { length }]) =>
    length > 1 ? `${length}×${size}` : size,
  );
  return parts.join(' + ');
}

const totalOf = (sizes: readonly string[]): number => sizes.reduce((sum, size) => sum + bytesOf(size), 0);

/** A namespace or a CRD holds data only in that its deletion takes other objects along. */
const isContainer = (resource: Resource): boolean => resource.kind === 'Namespace' || isCrd(resource);

export const holdsOwnData = (resource: Resource): boolean =>
  !isContainer(resource) && dataAtRiskOf(resource)?.holdsData === true;

function ofDestroyed(before: Resource, outcome: Outcome, data: DataAtRisk, cluster: Cluster): Effect {
  const cause = describeCause(outcome);
  const policies = isVolume(before)
    ? [before.reclaimPolicy]
    : datasetsIn(before, cluster).map(({ reclaimPolicy }) => reclaimPolicy);
  if (data.isKept) return { outcome: 'kept', detail: `The object goes, because ${cause}. ${data.loss}` };
  if (data.isUncertain)
    return { outcome: 'at risk', detail: `The object goes, because ${cause}. ${data.loss}` };
  if (policies.length > 0 && policies.every((policy) => policy === 'Retain'))
    return {
      outcome: 'stranded',
      detail: `The object goes, because ${cause}. Reclaim policy Retain leaves the data behind.`,
    };
  const reason = `${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`;
  const detail = isContainer(before) ? `${reason} ${data.loss}` : reason;
  return { outcome: outcome.fate === 'recreated' ? 'recreated' : 'deleted', detail };
}

function ofOrphaned({ before, after }: Pair<Resource>, outcome: Outcome, comparison: Comparison): Effect {
  if (!before || (after && outcome.cause === 'retained'))
    return { outcome: 'kept', detail: 'The claims of the removed replicas stay.' };
  if (isRebound(before, comparison)) return { outcome: 'kept', detail: 'A new claim takes over the volume.' };
  const detail = `It stays in the cluster, because ${describeCause(outcome)}.`;
  const isKept =
    isOfStatefulSet(before, comparison) ||
    (GUARDS.includes(outcome.cause) && !isReplaced(before, comparison));
  return { outcome: isKept ? 'kept' : 'stranded', detail };
}

function ofAdded(after: Resource, comparison: Comparison): Effect | undefined {
  if (!holdsOwnData(after)) return undefined;
  const from = rebindingsOf(comparison).find(({ to }) => to.object === after.object)?.from;
  if (from) return { outcome: 'new', detail: `It takes over the volume of ${from.name}.` };
  if (isClaim(after) && after.volumeName)
    return { outcome: 'new', detail: `It binds the volume ${after.volumeName}.` };
  const classes = unique(datasetsIn(after, comparison.after).flatMap(({ className }) => className ?? []));
  return { outcome: 'new', detail: classes.length > 0 ? `In the class ${classes.join(', ')}.` : '' };
}

function effectOn(pair: Pair<Resource>, comparison: Comparison): Effect | undefined {
  const { before, after } = pair;
  const outcome = comparison.fateOfData(pair);
  if (!before) return outcome?.fate === 'created' ? ofAdded(latest(pair), comparison) : undefined;
  const leaves = outcome && !['created', 'updated', 'refused'].includes(outcome.fate);
  if (!leaves && !(after && isChanged(pair))) return undefined;
  const data = dataAtRiskOf(before, comparison.before);
  if (!data?.holdsData || outcome?.cause === 'never-synced') return undefined;
  if (leaves && outcome.fate === 'waits')
    return { outcome: 'at risk', detail: 'It is deleted as soon as someone confirms that.' };
  if (leaves && outcome.fate === 'orphaned')
    return isContainer(before) ? undefined : ofOrphaned(pair, outcome, comparison);
  if (leaves) return ofDestroyed(before, outcome, data, comparison.before);
  const grows = totalOf(sizesOf(after, comparison.after)) > totalOf(sizesOf(before, comparison.before));
  return grows && comparison.fateOf(pair)?.fate === 'updated' ? { outcome: 'grown', detail: '' } : undefined;
}

export function dataChangesOf(comparison: Comparison): DataChange[] {
  const { name } = comparison.after.facts;
  return comparison.objects.flatMap((pair) => {
    const effect = latest(pair).cluster === name && effectOn(pair, comparison);
    if (!effect) return [];
    const { target, namespace } = pair.before ?? latest(pair);
    const oldSize = sizeText(sizesOf(pair.before, comparison.before));
    const newSize = sizeText(sizesOf(pair.after, comparison.after));
    const size = oldSize && newSize && oldSize !== newSize ? `${oldSize} → ${newSize}` : oldSize || newSize;
    return { ...effect, target, namespace, size: size || undefined, clusters: [name || IN_CLUSTER.name] };
  });
}
