/*
 * The API server refuses a change of a claim template, so a grown template alone stays an error of the gate. The safe way:
 *
 * 1. Git: the template grows, and the StatefulSet gets `hook: Skip`. Argo CD leaves it alone, so no sync fails.
 * 2. Cluster: the claims grow, and the StatefulSet is deleted without its pods and made again with the new template.
 * 3. Git: Skip goes. The live object is what Git asks for, so the Application stays Synced.
 *
 * The gate warns of the first merge (`hook-skipped`), and has nothing against the second.
 */
import { hookOf } from '../../../core/argocd/hooks';
import { mapsAt, textAt, valueAt, withValue, type Path } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBeingDeleted, type KubeObject } from '../../../core/kubernetes/object';
import { bytesOf } from '../../../core/kubernetes/quantity';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import { CLAIM_SIZE } from '../../../core/kubernetes/volume';
import { recordOn, type MoveRecord } from '../../../core/model/move-record';
import type { Resource } from '../../../core/model/resource';
import type { FieldChange } from '../../../systems/common/references';
import { CLAIM, reference, type KubeApi } from '../../load/live/api';
import type { Due, ObjectChange, Permission, Plan, Situation, Step } from '../move';
import { recordPatch } from '../record';
import { ignoresTemplates, readSyncState, resumeSync } from './argocd';
import { SIZE_HINT } from './claim';
import { replaceStatefulSet, WHEN_DELETED } from './replace';
import {
  asksFor,
  awaitResize,
  commandOf,
  NO_WAY_BACK,
  pendingFileSystems,
  refuseShrinking,
  requestSize,
  requireGrowable,
  type Growth,
} from './resize';

const SKIP: Path = ['metadata', 'annotations', 'argocd.argoproj.io/hook'];
const CHART_HINT = `${SIZE_HINT} If no value annotates the StatefulSet, give its Application the sync option RespectIgnoreDifferences=true and ignoreDifferences for /spec/volumeClaimTemplates instead.`;

function sizePath(statefulSet: KubeObject | undefined, template: string): Path {
  const index = mapsAt(statefulSet, 'spec.volumeClaimTemplates').findIndex(
    (entry) => textAt(entry, 'metadata.name') === template,
  );
  return ['spec', 'volumeClaimTemplates', index, ...CLAIM_SIZE];
}

function stepsOf(size: string): Step[] {
  return [
    {
      where: 'git',
      title: `Raise the template to ${size}, and have Argo CD skip the StatefulSet, whose templates it cannot change.`,
      wayBack: 'Revert the commit.',
    },
    { where: 'cluster', title: 'Grow each claim, and wait for its volume.', wayBack: NO_WAY_BACK },
    {
      where: 'cluster',
      title: 'Make the StatefulSet again with the grown template. Its pods keep running.',
      wayBack: NO_WAY_BACK,
    },
    { where: 'git', title: 'Have Argo CD sync the StatefulSet again.', wayBack: NO_WAY_BACK },
  ];
}

function permissionsIn(namespace: string): Permission[] {
  return [
    { verb: 'patch', resource: 'persistentvolumeclaims', namespace },
    { verb: 'list', resource: 'pods', namespace },
    ...['delete', 'create', 'patch'].map((verb) => ({
      verb,
      group: 'apps',
      resource: 'statefulsets',
      namespace,
    })),
  ];
}

/**
 * The live claims of the template. They include those of replicas that were scaled away, which a scale-up would use
 * again.
 */
async function claimsOf(api: KubeApi, { namespace, name }: Growth, template: string): Promise<KubeObject[]> {
  const prefix = `${template}-${name}-`;
  const claims = await api.list(CLAIM, (claim) => claim, namespace);
  return claims.filter(
    ({ metadata }) => metadata.name.startsWith(prefix) && /^\d+$/.test(metadata.name.slice(prefix.length)),
  );
}

function note(api: KubeApi, claim: KubeObject, record: MoveRecord | undefined): Due {
  return {
    needs: 'write',
    description: `${record ? 'Note the move on' : 'Remove the note from'} the claim ${claim.metadata.name}.`,
    write: () => api.merge(claim, { metadata: recordPatch(claim, record) }),
  };
}

/** If the command is killed between the deletion and the creation, Argo CD makes the StatefulSet as Git has it. */
function refuseScaleDown(subject: Resource, live: KubeObject | undefined): void {
  const inGit = asStatefulSet(subject.object);
  const replicas = (live && asStatefulSet(live)?.replicas) ?? 0;
  if (inGit?.deletesClaimsWhenScaled && replicas > inGit.replicas)
    throw new Failure(
      `${subject.target} has more replicas than Git states, and deletes its claims when it is scaled down.`,
      'Set persistentVolumeClaimRetentionPolicy.whenScaled to Retain. Merge that, and run this command again.',
    );
}

export async function planStatefulSet(
  growth: Growth,
  subject: Resource,
  template: string,
  situation: Situation,
): Promise<Plan> {
  const { namespace, name, size } = growth;
  const api = situation.live.destination;
  const live = await api.get(reference(subject.object, name, namespace));
  const claims = await claimsOf(api, growth, template);
  const sync = await readSyncState(subject, situation);
  const [gitPath, livePath] = [sizePath(subject.object, template), sizePath(live, template)];
  const [gitSize, liveSize] = [valueAt(subject.object, gitPath), valueAt(live, livePath)];
  if (live ? liveSize === undefined : claims.length === 0)
    throw new Failure(
      `The cluster has no StatefulSet ${namespace}/${name} with the claim template ${template}.`,
      'Let its Application sync first.',
    );
  for (const present of [gitSize, liveSize])
    refuseShrinking(`The claim template ${template} of ${subject.target}`, present, size);
  for (const claim of claims) await requireGrowable(api, claim, growth);

  const isGrownInGit = bytesOf(gitSize) === bytesOf(size);
  const isOutdated = live !== undefined && bytesOf(liveSize) !== bytesOf(size);
  const isSkipped = hookOf(subject.object)?.isSkipped === true;
  if (hookOf(subject.object) && !(isSkipped && isGrownInGit))
    throw new Failure(
      `${subject.target} is a hook, or has hook: Skip, so Argo CD does not keep it as Git has it.`,
      'If another `stowage grow` is under way, finish that. Otherwise take the annotation off first.',
    );
  if (isOutdated) refuseScaleDown(subject, live);

  // Argo CD cannot sync the StatefulSet while Git and the live template differ. The steps repair that, so they do not
  // wait for a sync.
  const mayLag = sync.isRefused || sync.isRetrying || !live || (!isGrownInGit && !isOutdated);
  const at = (position: number, due?: Due): Plan => ({
    title: `Grow the claims ${template} of the StatefulSet ${namespace}/${name} to ${size}`,
    steps: stepsOf(size),
    position,
    due,
    applications: subject.owner && !mayLag ? [subject.owner] : [],
    permissions: permissionsIn(namespace),
  });
  const edit = (resource: Resource, fields: FieldChange[], hint?: string): ObjectChange[] =>
    fields.length > 0 ? [{ action: 'edit', resource, fields, hint }] : [];

  // Self-heal would undo whenDeleted: Retain, unless Argo CD skips the whole object.
  const isIgnored =
    ignoresTemplates(subject, subject.owner?.object) && valueAt(subject.object, WHEN_DELETED) !== 'Delete';
  const lacksSkip = !isSkipped && !isIgnored && (!isGrownInGit || (isOutdated && !sync.isRefused));
  const fields = [
    ...(isGrownInGit ? [] : [{ path: gitPath, value: size }]),
    ...(lacksSkip ? [{ path: SKIP, value: 'Skip' }] : []),
  ];
  const declared = situation.desired.claims.filter(
    (claim) => claim.namespace === namespace && claims.some(({ metadata }) => metadata.name === claim.name),
  );
  const changes = [
    ...edit(subject, fields, CHART_HINT),
    ...declared.flatMap((claim) =>
      edit(claim, asksFor(claim.object, size) ? [] : [{ path: CLAIM_SIZE, value: size }]),
    ),
  ];
  if (changes.length > 0) return at(0, { needs: 'edit', changes });
  if (isSkipped ? !sync.isSkipped : isOutdated && !sync.isRefused && !sync.ignoresTemplates)
    return at(0, {
      needs: 'merge',
      because: `Argo CD does not leave the templates of ${subject.target} alone yet.`,
    });

  const record = { command: commandOf(growth) };
  const noted = claims.find((claim) => recordOn(claim));
  if (isOutdated && claims[0] && !noted) return at(1, note(api, claims[0], record));
  const resizing = requestSize(api, claims, size) ?? (await awaitResize(api, claims, growth));
  if (resizing) return at(1, resizing);
  if (isBeingDeleted(live))
    return at(2, {
      needs: 'time',
      because: `Kubernetes has not released the pods of ${subject.target} yet.`,
    });
  if (isOutdated) {
    const policy = valueAt(subject.object, WHEN_DELETED);
    const grown = withValue(live, livePath, size);
    return at(2, replaceStatefulSet(api, live, policy ? withValue(grown, WHEN_DELETED, policy) : grown));
  }
  if (isSkipped) return at(3, { needs: 'edit', changes: edit(subject, [{ path: SKIP }]) });
  if (sync.isSkipped) return at(3, { needs: 'merge', because: `Argo CD still skips ${subject.target}.` });
  const resuming = resumeSync(sync, live !== undefined, situation.live.argocd);
  if (resuming) return { ...at(3, resuming), applications: [] };
  if (noted) return { ...at(3, note(api, noted, undefined)), applications: [] };
  return { ...at(4), afterwards: pendingFileSystems(claims, size) };
}
