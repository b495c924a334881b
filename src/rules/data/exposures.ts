import { isArgocd } from '../../../core/argocd/application';
import { hookOf } from '../../../core/argocd/hooks';
import { FORCE, isKeptByHelm, syncOptionsOf } from '../../../core/argocd/names';
import { keepsApplications } from '../../../core/argocd/settings';
import { valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import type { Severity } from '../../../core/finding';
import { DATA_KINDS } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isVolume, type Resource } from '../../../core/model/resource';
import { dataAtRiskOf } from './data-at-risk';
import { severityOfExposure, worstOf, type Deletion } from './exposed-data';

/** A way to lose data through an object: its id for the digest, its message text, and whether it applies. */
export type Exposure = readonly [id: string, text: string, isOpen: boolean, supersedes?: string];

const OF_SPEC = ['cascade', 'automated-prune', 'allow-empty'];
const OF_PRUNING = ['prune', 'confirm-prune', 'automated-prune', 'allow-empty'];

function exposuresOf(resource: Resource, syncOptions: readonly string[]): Exposure[] {
  const { object, kind } = resource;
  const has = (option: string): boolean => syncOptions.includes(option);
  const application = isApplication(resource) ? resource : undefined;
  // The API server refuses a quoted "true". It counts where it is written, so that taking the quotes off is a repair.
  const isQuoted = valueAt(object, 'spec.syncPolicy.automated.prune') === 'true';
  const prunes = application?.automated !== undefined && (application.automated.prune || isQuoted);
  const holdsPruningBack = application?.syncOptions.some((option) => /^Prune=(false|confirm)$/.test(option));
  const statefulSet = asStatefulSet(object);
  const isHook = DATA_KINDS.includes(kind) && hookOf(object)?.isSkipped === false;
  // A class holds no data, and recreating it is the only way to change it.
  const isForced = DATA_KINDS.includes(kind) && !kind.endsWith('Class') && has(FORCE);
  const reclaims = isVolume(resource) && resource.reclaimPolicy !== 'Retain';
  const deletesApplications = isArgocd(object, 'ApplicationSet') && !keepsApplications(object);
  return [
    ['prune', 'it loses Prune=false', !has('Prune=false')],
    ['delete', 'it loses Delete=false', !has('Delete=false')],
    ['confirm-prune', 'pruning needs no confirmation', !has('Prune=false') && !has('Prune=confirm')],
    ['confirm-delete', 'deletion needs no confirmation', !has('Delete=false') && !has('Delete=confirm')],
    ['helm-keep', 'it loses helm.sh/resource-policy: keep', !isKeptByHelm(object) && !has('Delete=false')],
    ['hook', 'it becomes a hook', isHook, 'data-hook'],
    ['force', 'a change that cannot be patched is forced', isForced, 'unsafe-sync-option'],
    ['replace', 'every sync replaces by force', isForced && has('Replace=true'), 'unsafe-sync-option'],
    ['reclaim', 'its reclaim policy is no longer Retain', reclaims],
    ['when-deleted', 'its claims go with it', statefulSet?.deletesClaimsWhenDeleted === true],
    ['when-scaled', 'its claims go when it scales down', statefulSet?.deletesClaimsWhenScaled === true],
    ['cascade', 'cascading deletion is turned on', application?.cascades === true],
    ['automated-prune', 'automatic pruning is turned on', prunes && !holdsPruningBack],
    ['applications-sync', 'it deletes the Applications that it no longer generates', deletesApplications],
    ['allow-empty', 'it may prune everything', prunes && application.automated?.allowEmpty === true],
  ];
}

/** An Application's annotation protects the Application, and its `syncOptions` protect its objects. Both count. */
function allExposuresOf(resource: Resource): Exposure[] {
  const annotated = exposuresOf(resource, syncOptionsOf(resource.object));
  return isApplication(resource) ? [...annotated, ...exposuresOf(resource, resource.syncOptions)] : annotated;
}

/** The exposures that the change opens, each with the kind of deletion that it makes possible. */
export function openedExposures({ before, after }: Required<Pair<Resource>>): [Exposure, Deletion][] {
  const exposuresBefore = allExposuresOf(before);
  const exposures = allExposuresOf(after);
  return exposures.flatMap((exposure, index): [Exposure, Deletion][] => {
    const [id, , isOpen] = exposure;
    if (!isOpen || exposuresBefore[index]?.[2]) return [];
    const isOfSyncOptions = isApplication(after) && index >= exposures.length / 2;
    if (!isOfSyncOptions && !OF_SPEC.includes(id)) return [[exposure, 'removal']];
    return [[exposure, OF_PRUNING.includes(id) ? 'pruning' : 'cascade']];
  });
}

/** How bad these exposures of an object are. Undefined if they reach no data. */
export function severityOfExposures(
  resource: Resource,
  exposures: readonly [Exposure, Deletion][],
  comparison: Comparison,
): Severity | undefined {
  if (exposures.length === 0) return undefined;
  if (dataAtRiskOf(resource)) return 'error';
  return worstOf(exposures.map(([, deletion]) => severityOfExposure(resource, deletion, comparison)));
}
