import { cascades, syncOptionsOf } from '../../../core/argocd/names';
import { fate } from '../../../core/fate';
import { podTemplatePath } from '../../../core/kubernetes/workload';
import { groupBy, mapsAt, own, textAt, valueAt } from '../../../core/data';
import { knownScope } from '../../../core/kubernetes/builtin-apis';
import { annotationOf, groupKindOf } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/cluster';
import type { Finding, Subject } from '../../../core/finding';
import { hookOf } from '../../../core/argocd/hooks';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { inBoth } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { ownerOn, prunesByItself, risk } from './risk';

/** For each kind: what is lost with it, and the safe way. */
const STAKES: Readonly<Record<string, readonly [loss: string, hint: string]>> = {
  StorageClass: [
    'New claims for it stay Pending, and its volumes can no longer grow.',
    'Volumes cannot change their class. Keep it, beside any new one, until none is left.',
  ],
  VolumeSnapshotClass: ['New snapshots for it fail.', 'Keep it until no snapshot or schedule names it.'],
  Namespace: ['Every claim in it goes with it.', 'Keep it until it is empty.'],
  CustomResourceDefinition: [
    'Every object of its kind goes with it.',
    'Keep it, or first merge a change that gives it Prune=false.',
  ],
  PersistentVolume: [
    'Its claim is cut off from the data.',
    'Keep it, or first merge a change that gives it Prune=false.',
  ],
  PersistentVolumeClaim: [
    'With reclaim policy Delete, the data goes with it.',
    'Keep it, or first merge a change that gives it Prune=false.',
  ],
  CSIDriver: ['Its volumes may no longer mount.', "Keep the driver's name until its volumes are gone."],
};

/** What an operator's own kinds are called when they stand for stored data. */
const STORAGE_KIND = /(Cluster|Pool|File[Ss]ystem|Volume|Store|Disk|Backend)$/;

function stakesOf({ object }: Resource): readonly [loss: string, hint: string] | undefined {
  if (object.kind === 'StatefulSet' && valueAt(object, 'spec.volumeClaimTemplates.0')) {
    const areDeleted = textAt(object, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted') === 'Delete';
    return [
      areDeleted ? 'Its claims go with it.' : 'Its claims are orphaned, and a successor starts empty.',
      'Keep its name, or move its data first.',
    ];
  }
  const isCustom = knownScope(groupKindOf(object)) === undefined && !/secret/i.test(object.kind);
  if (isCustom && STORAGE_KIND.test(object.kind))
    return ['Its operator may delete the data behind it.', 'Keep it, or move the data first.'];
  return own(STAKES, object.kind);
}

const isAtStake = (resource: Resource): boolean => stakesOf(resource) !== undefined;

/** Part of a waiver's digest, so it must never change. `fate` says what really happens. */
function digestedRemoval(
  resource: Resource,
  pairs: ClusterPairs,
): 'deleted' | 'deleted at the next sync that prunes' | 'orphaned' {
  const options = syncOptionsOf(resource.object);
  const owner = ownerOn(resource, pairs, 'after');
  if (owner) {
    if (options.includes('Prune=false')) return 'orphaned';
    return prunesByItself(owner.object) && !options.includes('Prune=confirm')
      ? 'deleted'
      : 'deleted at the next sync that prunes';
  }
  const isKept =
    options.includes('Delete=false') || annotationOf(resource.object, 'helm.sh/resource-policy') === 'keep';
  const former = ownerOn(resource, pairs, 'before');
  return former && cascades(former.object) && !isKept && resource.object.kind !== 'CustomResourceDefinition'
    ? 'deleted'
    : 'orphaned';
}

/** A removed object has no line of its own: the finding points at what is left of its owner. */
function subjectFor(resource: Resource, pairs: ClusterPairs): Subject {
  const owner = resource.renderedBy && ownerOn(resource, pairs, 'after');
  return { cluster: resource.cluster, target: resource.target, locate: () => owner?.locate([]) ?? {} };
}

export function removedObjects(pairs: ClusterPairs): Finding[] {
  return pairs.objects.flatMap((pair) => {
    const { before, after } = pair;
    const outcome = pairs.fateOf(pair);
    // A whole driver that goes is one risk, and not one for each of its objects.
    if (!before || !outcome || !isAtStake(before) || (before.renderedBy && !ownerOn(before, pairs, 'after')))
      return [];
    const { kind } = before.object;
    const [loss, hint] = stakesOf(before) ?? ['', ''];
    const states = [
      [before.object.metadata.namespace, digestedRemoval(before, pairs)],
      after?.owner?.target,
    ] as const;
    if (after === undefined) {
      if (outcome.cause === 'never-synced') return [];
      const isKept = outcome.fate === 'orphaned';
      const isHarmless = isKept && (kind === 'CustomResourceDefinition' || outcome.cause === 'left-hook');
      const consequence = isKept ? 'It stays in the cluster, and nothing manages it.' : loss;
      // Only the root orders a project before its Application. A folder's Application reads the commit by itself.
      const race =
        outcome.cause === 'not-permitted' && before.folder
          ? ` If ${before.owner?.target} syncs before the root does, it is pruned instead. ${loss}`
          : '';
      return risk('object-removed', subjectFor(before, pairs), states, {
        severity: isHarmless && !race ? 'warning' : 'error',
        message: `${before.target} leaves Git and ${describeOutcome(outcome)}. ${consequence}${race}`,
        hint: isHarmless ? 'Delete it by hand once nothing uses it.' : hint,
      });
    }
    if (outcome.cause !== 'pruned-by-old-owner') return [];
    const holdsData = !/Class$|^CSIDriver$/.test(kind);
    return risk('object-removed', after, states, {
      severity: holdsData ? 'error' : 'warning',
      message: `${after.target} moves from ${before.owner?.target} to ${after.owner?.target}. At worst it ${describeOutcome(outcome)}. ${holdsData ? loss : 'Volumes are not affected.'}`,
      hint: 'To rule that out, first merge a change that gives it the annotation argocd.argoproj.io/sync-options: Prune=false.',
    });
  });
}

/** What holds data, stays in Git, and is deleted all the same. */
export function destroyedObjects({ objects, fateOf, claimsFateOf }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap((pair) => {
    const { before, after } = pair;
    const [outcome, [loss] = []] = [fateOf(pair), stakesOf(before)];
    const keepsClaims = after.object.kind === 'StatefulSet' && !isDestroyed(claimsFateOf(pair));
    const isSaidElsewhere =
      outcome?.cause === 'pruned-by-old-owner' ||
      (outcome?.cause === 'forced' && after.object.kind !== 'StatefulSet');
    if (!outcome || !isDestroyed(outcome) || !loss || keepsClaims || isSaidElsewhere) return [];
    if (/Class$|^CSIDriver$/.test(after.object.kind) && outcome.fate === 'recreated') return [];
    return risk('object-destroyed', after, [after.namespace, [after.owner?.target, outcome.cause]], {
      message: `${after.target} stays in Git, but ${describeOutcome(outcome)}. ${loss}`,
      hint: 'Remove that cause in a pull request that starts no sync, or move the data first.',
    });
  });
}

/** Argo CD runs a chart's uninstall Job when its Application goes, with or without a cascade. */
export function deleteHooks({ objects, transition }: ClusterPairs): Finding[] {
  const hooks = objects.flatMap(({ before }) =>
    before && fate({ before }, transition)?.cause === 'delete-hook' ? before : [],
  );
  return [...groupBy(hooks, ({ owner }) => owner?.target ?? '').values()].flatMap((own) => {
    const running = own.filter(
      ({ object }) => podTemplatePath(object) || knownScope(groupKindOf(object)) === undefined,
    );
    return running.map((hook) => {
      const phase = hookOf(hook.object)?.deletePhase;
      return risk(
        'delete-hook',
        { ...hook, locate: () => ({}) },
        [[hook.owner?.target, hook.namespace, hook.renderedBy?.revision], undefined],
        {
          message: `Removing or renaming ${hook.owner?.target} runs its ${phase} hook ${hook.target}, with or without a cascade. A hook like that uninstalls, and may erase every volume.`,
          hint: "First merge a change that switches the hook off in the chart's values. If none does, keep the Application and its name.",
        },
      );
    });
  });
}

export function removedDrivers(pairs: ClusterPairs): Finding[] {
  const { objects, transition } = pairs;
  return pairs.releases.flatMap(({ before, after }) => {
    const application =
      before && objects.find((pair) => pair.before?.object === before.application.object)?.before;
    if (!before || !application) return [];
    const [name, newName] = [before, after].map((one) => one?.application.object.metadata.name);
    if (name === newName) return [];
    const own = objects.flatMap((pair) =>
      pair.before?.renderedBy === before ? [{ object: pair.before, outcome: pairs.fateOf(pair) }] : [],
    );
    const lost = own
      .filter(({ object, outcome }) => isAtStake(object) && isDestroyed(outcome))
      .map(({ object }) => object.target);
    const hasHook = own.some(({ object }) => fate({ before: object }, transition)?.cause === 'delete-hook');
    // A workload stands for the driver, since its chart may not be rendered.
    const workload = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: '' } };
    const outcome = fate(
      { before: { object: workload, namespace: before.namespace, owner: application } },
      transition,
    );
    const isDeleted = cascades(before.application.object);
    const sequel = isDeleted
      ? `Its volumes may no longer mount${lost.length > 0 ? `, and it is deleted with ${lost.join(', ')}` : ''}.`
      : hasHook
        ? 'Its delete hook runs first, and may remove it.'
        : `It keeps running, and ${after ? 'the new Application takes it over' : 'nothing manages it'}.`;
    return risk(
      'driver-removed',
      after ?? { ...before, locate: () => ({}) },
      [[name, before.address, before.revision, isDeleted], newName],
      {
        message: `The Application ${name} is ${after ? `renamed to ${newName}` : 'removed or renamed'}. Its driver ${outcome && describeOutcome(outcome)}. ${sequel}`,
        hint: `${isDeleted ? 'Turn sync.cascade off in an earlier pull request. ' : ''}Move its volumes before it goes. For a rename, keep releaseName and namespace.`,
      },
    );
  });
}

/** Objects that are stored in a version cannot be read without it, and the API server refuses to drop it. */
export function removedCrdVersions({ objects }: ClusterPairs): Finding[] {
  return inBoth(objects).flatMap(({ before, after }) => {
    const stored =
      before.object.kind === 'CustomResourceDefinition' &&
      mapsAt(before.object, 'spec.versions').find(({ storage }) => storage);
    if (!stored || mapsAt(after.object, 'spec.versions').some(({ name }) => name === stored.name)) return [];
    return risk('object-removed', after, [stored.name, undefined], {
      message: `Its version ${textAt(stored, 'name')}, in which objects are stored, is removed. The sync will fail.`,
      hint: 'Go through a release that has both versions, and migrate the stored objects.',
    });
  });
}

export function removedCluster({ facts: { name }, objects }: ClusterPairs): Finding {
  const subject = { cluster: name, target: `Cluster/${name}`, locate: () => ({}) };
  const targets = objects.flatMap(({ before }) => (before?.folder ? before.target : []));
  return risk('cluster-removed', subject, [targets, undefined], {
    message: `The cluster is removed or renamed. Its root will fail to sync, and its drivers and classes will be orphaned.`,
    hint: 'After a rename, run `stowage apply` for the new name. The waiver goes into stowage.yaml.',
  });
}
