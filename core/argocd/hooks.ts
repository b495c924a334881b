import { getOwn } from '../data';
import { hasGeneratedName } from '../kubernetes/generated-name';
import { annotationOf, type KubeObject } from '../kubernetes/object';
import { once } from '../read';
import { isBefore } from '../versions';
import { splitOptions } from './names';

export const SYNC_PHASES = ['PreSync', 'Sync', 'PostSync'] as const;

export type SyncPhase = (typeof SYNC_PHASES)[number];
const ARGOCD_HOOK = 'argocd.argoproj.io/hook';
const HELM_HOOK = 'helm.sh/hook';
const ARGOCD_TYPES: readonly string[] = [...SYNC_PHASES, 'SyncFail', 'Skip'];

/** Argo CD cannot tell an installation from an upgrade, so it runs both kinds at every sync. */
const HELM_TYPES: Readonly<Record<string, SyncPhase>> = {
  'pre-install': 'PreSync',
  'pre-upgrade': 'PreSync',
  'post-install': 'PostSync',
  'post-upgrade': 'PostSync',
};

/** Argo CD's annotation and Helm's annotation spell each delete policy differently, and accept only their own spelling. */
function hasDeletePolicy(object: KubeObject, argocdName: string, helmName: string): boolean {
  const policies = (hook: string): string[] => splitOptions(annotationOf(object, `${hook}-delete-policy`));
  return policies(ARGOCD_HOOK).includes(argocdName) || policies(HELM_HOOK).includes(helmName);
}

/** Argo CD reads Helm's hook annotation only if its own annotation lists no sync phase. */
const asHook = once((object: KubeObject) => {
  const [argocd, helm] = [annotationOf(object, ARGOCD_HOOK), annotationOf(object, HELM_HOOK)];
  const [argocdNames, helmNames] = [splitOptions(argocd), splitOptions(helm)];
  const argocdTypes = argocdNames.filter((name) => ARGOCD_TYPES.includes(name));
  const types =
    argocdTypes.length > 0 ? argocdTypes : helmNames.flatMap((name) => getOwn(HELM_TYPES, name) ?? []);
  const phase = SYNC_PHASES.find((syncPhase) => types.includes(syncPhase));
  const isDeletedOnSuccess = hasDeletePolicy(object, 'HookSucceeded', 'hook-succeeded');
  const isDeletedOnFailure = hasDeletePolicy(object, 'HookFailed', 'hook-failed');
  return {
    /** Argo CD neither applies nor prunes a skipped hook, so an object that an earlier sync created stays. */
    isSkipped: types.length > 0 && types.every((type) => type === 'Skip'),
    /** The first sync phase in which the hook runs. */
    phase,
    runsAtSync: phase !== undefined,
    /** The phases in which the hook runs when its Application is deleted. */
    deletePhases: (['pre-delete', 'post-delete'] as const).filter(
      (name) =>
        helmNames.includes(name) || argocdNames.includes(name === 'pre-delete' ? 'PreDelete' : 'PostDelete'),
    ),
    /** Whether post-delete is the only phase in the annotation. Argo CD before 3.3 runs no other hook on deletion. */
    isPlainPostDelete: argocd === 'PostDelete' || helm === 'post-delete',
    // This policy is the default when Argo CD finds no policy that it knows.
    // A hook with a generated name is a new object at each sync anyway.
    isDeletedBeforeCreation:
      hasGeneratedName(object) ||
      hasDeletePolicy(object, 'BeforeHookCreation', 'before-hook-creation') ||
      !(isDeletedOnSuccess || isDeletedOnFailure),
    isDeletedOnSuccess,
    isDeletedOnFailure,
  };
});

/** An object that Argo CD creates at certain phases of a sync or a deletion, and never compares or prunes. */
export type Hook = Readonly<ReturnType<typeof asHook>>;

export function hookOf(object: KubeObject): Hook | undefined {
  const helm = annotationOf(object, HELM_HOOK);
  const isHelmHook = helm !== undefined && helm !== 'crd-install';
  return isHelmHook || annotationOf(object, ARGOCD_HOOK) !== undefined ? asHook(object) : undefined;
}

/** Whether the object is a hook that is not skipped. Argo CD neither compares nor prunes it. */
export const isActiveHook = (object: KubeObject): boolean => hookOf(object)?.isSkipped === false;

/** Whether the object exists between two syncs. A skipped hook may still exist from before it was skipped. */
export function staysAfterSync(object: KubeObject): boolean {
  const hook = hookOf(object);
  return hook === undefined || hook.isSkipped || (hook.runsAtSync && !hook.isDeletedOnSuccess);
}

/** Whether deleting the Application runs the hook, with or without a cascade. */
export function runsOnDeletion(hook: Hook, argocdVersion: string): boolean {
  return isBefore(argocdVersion, '3.3') ? hook.isPlainPostDelete : hook.deletePhases.length > 0;
}

/** False for Helm's tests and rollback hooks, which Argo CD never runs. A skipped hook is still in the chart. */
export function isSynced({ object }: { readonly object: KubeObject }): boolean {
  const hook = hookOf(object);
  return hook === undefined || hook.runsAtSync || hook.isSkipped || hook.deletePhases.length > 0;
}
