/* What Argo CD makes of a StatefulSet whose claim template changes. */
import { asApplication } from '../../../core/argocd/application';
import { ignoredPaths } from '../../../core/argocd/ignored';
import { asLiveApplication, type LiveApplication } from '../../../core/argocd/live-application';
import { mapsAt, textAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { CLAIM_SIZE } from '../../../core/kubernetes/volume';
import type { Resource } from '../../../core/model/resource';
import type { KubeApi } from '../../load/live/api';
import type { Due, Situation } from '../move';
import { applicationReference } from '../situation';

/** Matches the API server's error, and the text with which Argo CD replaces it. */
const REFUSAL = /updates to statefulset spec|attempting to change immutable fields/;

const TEMPLATE_SIZE = ['spec', 'volumeClaimTemplates', 0, ...CLAIM_SIZE];

export interface SyncState {
  readonly application?: LiveApplication;
  readonly isSkipped: boolean;
  readonly ignoresTemplates: boolean;
  /** Whether the StatefulSet is OutOfSync because the API server has refused it. */
  readonly isRefused: boolean;
  /** Whether Argo CD still retries such a sync, perhaps that of an earlier commit. */
  readonly isRetrying: boolean;
}

export function ignoresTemplates({ object, namespace }: Resource, application?: KubeObject): boolean {
  return (
    application !== undefined &&
    asApplication(application).syncOptions.includes('RespectIgnoreDifferences=true') &&
    ignoredPaths(object, namespace, application).some(
      // The third step is the position of a template.
      (path) => path.length > 1 && path.every((step, index) => index === 2 || step === TEMPLATE_SIZE[index]),
    )
  );
}

export async function readSyncState(subject: Resource, { live, home }: Situation): Promise<SyncState> {
  const object = subject.owner && (await live.argocd.get(applicationReference(subject.owner, home)));
  const application = object && asLiveApplication(object);
  const entry = mapsAt(object, 'status.resources').find(
    ({ kind, name, namespace }) =>
      kind === subject.kind && name === subject.name && namespace === subject.namespace,
  );
  const wasRefused = REFUSAL.test(application?.operationState.message ?? '');
  return {
    application,
    // Argo CD lists a skipped object, and gives it no sync status.
    isSkipped: entry !== undefined && !entry.status,
    ignoresTemplates: ignoresTemplates(subject, object),
    isRefused: entry?.status === 'OutOfSync' && wasRefused,
    isRetrying: application?.operationState.phase === 'Running' && wasRefused,
  };
}

/** Argo CD never tries a commit again once it has given up on it. Undefined when no sync is left to wait for. */
export function resumeSync(
  { application, isRefused }: SyncState,
  exists: boolean,
  argocd: KubeApi,
): Due | undefined {
  const waiting: Due = { needs: 'time', because: 'Argo CD has not synced the StatefulSet yet.' };
  if (!application || application.sync.status === 'Synced') return exists ? undefined : waiting;
  const { object, name, automated, syncOptions, operationState } = application;
  const hasGivenUp = operationState.phase === 'Failed' && REFUSAL.test(operationState.message);
  if (!automated || !hasGivenUp) return exists && !isRefused && !object.operation ? undefined : waiting;
  if (object.operation) return waiting;
  const metadata = { resourceVersion: textAt(object, 'metadata.resourceVersion') };
  const operation = { initiatedBy: { username: 'stowage' }, sync: { prune: automated.prune, syncOptions } };
  return {
    needs: 'write',
    description: `Start the sync of the Application ${name} again, which Argo CD has given up on.`,
    write: () => argocd.merge(object, { metadata, operation }),
  };
}
