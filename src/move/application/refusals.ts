import { posix } from 'node:path';
import { isReservedName } from '../../../charts/validation/plan';
import type { LiveApplication } from '../../../core/argocd/live-application';
import { trackerNameOf } from '../../../core/argocd/tracking';
import { listAt, textAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBeingDeleted } from '../../../core/kubernetes/object';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import { APP_PROJECT, reference } from '../../load/live/api';
import { applicationReference } from '../situation';
import { isNamedByStowage, prefixOf, type Subject } from './subject';

const ANOTHER_NAME = 'Choose another name.';

function nameTaken({ to }: Subject, where: string, kind = 'Application'): Failure {
  return new Failure(`The name ${to} is taken: ${where} has such an ${kind}.`, ANOTHER_NAME);
}

function requireValidName({ application, desired, from, to }: Subject): void {
  const prefix = prefixOf(application, desired);
  const declared = to.slice(prefix.length);
  if (isNamedByStowage(application) && !application.component)
    throw new Failure(
      `Stowage gives ${from} its name.`,
      'Only the Application of a component can be renamed.',
    );
  if (isNamedByStowage(application) && isReservedName(declared))
    throw new Failure(
      `The name ${declared} is reserved.`,
      'Choose one that is not default, and does not start with storage-.',
    );
  const isTrackedByLabel = desired.settings.tracking?.method?.includes('label') === true;
  const [form, name] = isNamedByStowage(application)
    ? [NAME_FORMS.label, declared]
    : [isTrackedByLabel ? NAME_FORMS.trackedApplication : NAME_FORMS.object, to];
  if (!form.test(name)) throw new Failure(`The Application cannot be named ${name}.`, `Use ${form.allowed}.`);
}

function requireFreeName(subject: Subject): void {
  const { desired, home, to, namespace } = subject;
  const namesake = [...desired.applications, ...home.applications].find(
    (other) => other.name === to && applicationReference(other, home).metadata.namespace === namespace,
  );
  if (namesake) throw nameTaken(subject, namesake.locate([]).file ?? 'the repository');
}

/** A component's project is renamed with it, and would overwrite one that has the new name. */
export async function requireFreeInCluster(subject: Subject): Promise<void> {
  const { application, live, liveNew, namespace, to } = subject;
  if (liveNew) throw nameTaken(subject, 'the cluster');
  if (application.component?.hasOwnProject && (await live.argocd.get(reference(APP_PROJECT, to, namespace))))
    throw nameTaken(subject, 'the cluster', 'AppProject');
}

/** Argo CD runs these hooks even if the deletion does not cascade, and puts their finalizers back if they are removed. */
export function requireNoDeleteHooks({ object, name }: LiveApplication): void {
  if (!object.metadata.finalizers?.some((finalizer) => /^(pre|post)-delete-finalizer\./.test(finalizer)))
    return;
  throw new Failure(
    `The Application ${name} has delete hooks. Argo CD would run them when the old name goes, and they may uninstall what it manages.`,
    'First merge a change that switches those hooks off. Switch them on again after the move.',
  );
}

/**
 * Refuses an Application that looks like a root in Git, but is managed by something else in the cluster. The move would
 * apply it directly.
 */
function requireNoOtherManager({ application, from }: Subject, { object }: LiveApplication): void {
  if (application.owner ?? application.generatedBy ?? application.syncsItself) return;
  const [owner] = listAt(object, 'metadata.ownerReferences');
  const { labels = {}, annotations = {} } = object.metadata;
  const manager =
    textAt(owner, 'name') ??
    annotations['meta.helm.sh/release-name'] ??
    labels['kustomize.toolkit.fluxcd.io/name'] ??
    (annotations['argocd.argoproj.io/tracking-id'] && trackerNameOf(object));
  if (!manager) return;
  throw new Failure(
    `In the cluster, ${manager} manages the Application ${from}, and the roots do not lead to that.`,
    'If this repository has it, name its file with --root. Otherwise rename the Application where it is managed.',
  );
}

function requireOverrideFiles({ application, from, to, hasFile }: Subject): void {
  const { instanceName = from, sources } = application;
  for (const { path } of sources.filter((source) => source.chart === '')) {
    const [file, copy] = [instanceName, instanceName.slice(0, -from.length) + to].map((name) =>
      posix.join(path ?? '', `.argocd-source-${name}.yaml`),
    ) as [string, string];
    if (hasFile?.(file) && !hasFile(copy))
      throw new Failure(
        `Argo CD reads ${file} only for an Application named ${from}.`,
        `Copy it to ${copy}, and run the command again. Delete the old file after the move.`,
      );
  }
}

/** Where Argo CD tracks by a label, that label of each object gets the new name. Pods keep theirs. */
function requireNoSelectorOnTracking({ desired, from, to }: Subject): void {
  const { method, label = '' } = desired.settings.tracking ?? {};
  const selecting = desired
    .ofKind('ServiceMonitor')
    .find(({ object }) => textAt(object, ['spec', 'selector', 'matchLabels', label]) === from);
  if (!method?.includes('label') || !selecting) return;
  throw new Failure(
    `${selecting.target} selects Services by ${label}: ${from}. Argo CD tracks by that label, and would set it to ${to}.`,
    'First have it select by another label, or have Argo CD track by annotation.',
  );
}

/** Throws unless the Application, which Git and the cluster have under its old name, can be renamed. */
export function requireRenamable(subject: Subject): LiveApplication {
  const { from, to, liveOld, liveNew } = subject;
  requireValidName(subject);
  requireFreeName(subject);
  if (!liveOld && liveNew)
    throw new Failure(
      `The cluster has an Application ${to} and none named ${from}, while this checkout has ${from}.`,
      `If the rename is merged, run \`git pull\`. If it was reverted, let ${from} come back, or apply it, and run the command again.`,
    );
  if (!liveOld)
    throw new Failure(
      `The cluster has no Application ${from}.`,
      'Name the right cluster with --context. An Application that was never synced needs no move.',
    );
  if (isBeingDeleted(liveOld.object))
    throw new Failure(
      `The Application ${from} is being deleted.`,
      'Wait until it is gone and has come back from Git, and run the command again.',
    );
  requireNoDeleteHooks(liveOld);
  requireNoOtherManager(subject, liveOld);
  requireOverrideFiles(subject);
  requireNoSelectorOnTracking(subject);
  return liveOld;
}
