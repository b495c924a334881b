import { cascades, syncOptionsOf } from '../../../core/argocd/names';
import { textAt, textsAt, valueAt } from '../../../core/data';
import { annotationOf, DATA_KINDS } from '../../../core/kubernetes/object';
import type { KubeObject } from '../../../core/kubernetes/object';
import { classView, providedBy, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Finding } from '../../../core/finding';
import { hookOf } from '../../../core/argocd/hooks';
import { inBoth } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { prunesByItself, risk } from './risk';

/** Each way in which data can be lost through this object, and whether that way is open. */
function exposuresOf(object: KubeObject): Record<string, boolean> {
  const { kind } = object;
  const options = [...syncOptionsOf(object), ...textsAt(object, 'spec.syncPolicy.syncOptions')];
  const has = (option: string): boolean => options.includes(option);
  const isApplication = kind === 'Application';
  // A class holds no data, and `recreate` is the way to change one.
  const isReplaceable = DATA_KINDS.includes(kind) && !kind.endsWith('Class');
  const claims = (when: string): unknown =>
    valueAt(object, ['spec', 'persistentVolumeClaimRetentionPolicy', when]);
  return {
    'it loses Prune=false': !has('Prune=false'),
    'it loses Delete=false': !has('Delete=false'),
    'pruning needs no confirmation': !has('Prune=false') && !has('Prune=confirm'),
    'deletion needs no confirmation': !has('Delete=false') && !has('Delete=confirm'),
    'it loses helm.sh/resource-policy: keep':
      annotationOf(object, 'helm.sh/resource-policy') !== 'keep' && !has('Delete=false'),
    'it becomes a hook': DATA_KINDS.includes(kind) && hookOf(object) !== undefined,
    'a change that cannot be patched is forced': isReplaceable && has('Force=true'),
    'every sync replaces by force': isReplaceable && has('Force=true') && has('Replace=true'),
    'its reclaim policy is no longer Retain':
      kind === 'PersistentVolume' &&
      (textAt(object, 'spec.persistentVolumeReclaimPolicy') ?? 'Retain') !== 'Retain',
    'its claims go with it': claims('whenDeleted') === 'Delete',
    'its claims go when it scales down': claims('whenScaled') === 'Delete',
    'cascading deletion is turned on': isApplication && cascades(object),
    'automatic pruning is turned on': isApplication && prunesByItself(object),
    'it may prune everything': valueAt(object, 'spec.syncPolicy.automated.allowEmpty') === true,
  };
}

export function liftedProtections({ objects }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap(({ before, after }) => {
    const [old, fresh] = [exposuresOf(before.object), exposuresOf(after.object)];
    const opened = Object.keys(fresh).filter((way) => fresh[way] && !old[way]);
    if (opened.length === 0) return [];
    const isApplication = after.object.kind === 'Application';
    return risk('protection-lifted', after, [undefined, opened], {
      at: [isApplication ? 'sync' : 'annotations'],
      message: `A protection is lifted: ${opened.join('; ')}. From now on ${isApplication ? 'what it made' : 'it, or its data,'} can be deleted.`,
      hint: 'Keep the protection, unless this is the first step of a planned removal.',
    });
  });
}

export function removedFiles({ releases, objects }: ClusterPairs): Finding[] {
  return inBoth(releases).flatMap(({ before, after }) => {
    const removes = [before, after].map(({ driver, installation }) =>
      driver?.chart?.removesFiles?.(installation.values),
    );
    if (removes[0] !== false || removes[1] !== true) return [];
    const classes = objects.flatMap(({ after: one }) =>
      one?.object.kind === 'StorageClass' && provisionerOf(one.object) === providedBy(after)
        ? [one.object]
        : [],
    );
    const areAllRetained = classes.length > 0 && !classes.some((one) => classView(one).deletes);
    return risk('protection-lifted', after, ['keeps files', 'removes files'], {
      at: ['values'],
      severity: areAllRetained ? 'warning' : 'error',
      message:
        'The driver used to keep the files of a volume with reclaim policy Delete. From now on they can be deleted with it.',
      hint: 'Make sure that nobody relies on that.',
    });
  });
}
