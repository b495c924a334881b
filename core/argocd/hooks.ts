import { getOwn } from '../data';
import { annotationOf, type KubeObject } from '../kubernetes/object';
import { isBefore } from '../versions';
import { splitOptions } from './names';

export const SYNC_PHASES = ['PreSync', 'Sync', 'PostSync'] as const;

export type SyncPhase = (typeof SYNC_PHASES)[number];
export type DeletePhase = 'pre-delete' | 'post-delete';

/** An object that Argo CD makes at set moments, and never compares or prunes. */
export interface Hook {
  /** Argo CD neither applies nor prunes it, so what an earlier sync made of it stays. */
  readonly isSkipped: boolean;
  readonly runsAtSync: boolean;
  /** The first phase of a sync in which it runs. */
  readonly phase?: SyncPhase;
  /** The phases in which it runs as its Application is deleted. */
  readonly deletePhases: readonly DeletePhase[];
  /** Before 3.3 Argo CD knows no other delete phase, and does not find this one in a list. */
  readonly isPlainPostDelete: boolean;
  readonly isDeletedBeforeCreation: boolean;
  readonly isDeletedOnSuccess: boolean;
  readonly isDeletedOnFailure: boolean;
}

const ARGOCD_HOOK = 'argocd.argoproj.io/hook';
const HELM_HOOK = 'helm.sh/hook';
const OWN_TYPES: readonly string[] = [...SYNC_PHASES, 'SyncFail', 'Skip'];

/** Argo CD cannot tell an installation from an upgrade, so it runs both kinds at every sync. */
const HELM_TYPES: Readonly<Record<string, SyncPhase>> = {
  'pre-install': 'PreSync',
  'pre-upgrade': 'PreSync',
  'post-install': 'PostSync',
  'post-upgrade': 'PostSync',
};

/** Each annotation takes only its own spelling. With no policy that it knows, Argo CD deletes before creation. */
function deletePoliciesOf(object: KubeObject): { before: boolean; success: boolean; failure: boolean } {
  const has = (argocd: string, helm: string): boolean =>
    splitOptions(annotationOf(object, `${ARGOCD_HOOK}-delete-policy`)).includes(argocd) ||
    splitOptions(annotationOf(object, `${HELM_HOOK}-delete-policy`)).includes(helm);
  const [success, failure] = [has('HookSucceeded', 'hook-succeeded'), has('HookFailed', 'hook-failed')];
  const before = has('BeforeHookCreation', 'before-hook-creation') || !(success || failure);
  return { before, success, failure };
}

/** Argo CD goes by Helm's annotation only where its own names no phase of a sync. */
export function hookOf(object: KubeObject): Hook | undefined {
  const [argocd, helm] = [annotationOf(object, ARGOCD_HOOK), annotationOf(object, HELM_HOOK)];
  if (argocd === undefined && (helm === undefined || helm === 'crd-install')) return undefined;
  const [ownNames, helmNames] = [splitOptions(argocd), splitOptions(helm)];
  const ownTypes = ownNames.filter((name) => OWN_TYPES.includes(name));
  const types = ownTypes.length > 0 ? ownTypes : helmNames.flatMap((name) => getOwn(HELM_TYPES, name) ?? []);
  const phase = SYNC_PHASES.find((syncPhase) => types.includes(syncPhase));
  const policies = deletePoliciesOf(object);
  return {
    isSkipped: types.length > 0 && types.every((type) => type === 'Skip'),
    phase,
    runsAtSync: phase !== undefined,
    deletePhases: (['pre-delete', 'post-delete'] as const).filter(
      (one) =>
        helmNames.includes(one) || ownNames.includes(one === 'pre-delete' ? 'PreDelete' : 'PostDelete'),
    ),
    isPlainPostDelete: argocd === 'PostDelete' || helm === 'post-delete',
    isDeletedBeforeCreation: policies.before,
    isDeletedOnSuccess: policies.success,
    isDeletedOnFailure: policies.failure,
  };
}

/** Whether the object is in the cluster between two syncs. A skipped one may be, from before it was skipped. */
export function staysAfterSync(object: KubeObject): boolean {
  const hook = hookOf(object);
  return hook === undefined || hook.isSkipped || (hook.runsAtSync && !hook.isDeletedOnSuccess);
}

/** Whether deleting the Application runs the hook, with or without a cascade. */
export function runsOnDeletion(hook: Hook, argocdVersion: string): boolean {
  return isBefore(argocdVersion, '3.3') ? hook.isPlainPostDelete : hook.deletePhases.length > 0;
}

/** Argo CD runs neither Helm's tests nor its rollback hooks. What it skips has not left the chart. */
export function isSynced({ object }: { readonly object: KubeObject }): boolean {
  const hook = hookOf(object);
  return hook === undefined || hook.runsAtSync || hook.isSkipped || hook.deletePhases.length > 0;
}
