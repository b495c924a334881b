import { annotationOf, type KubeObject } from '../kubernetes/object';
import { isBefore } from '../versions';
import { splitOptions } from './names';

export type DeletePhase = 'pre-delete' | 'post-delete';

/** An object that Argo CD makes at set moments, and never compares or prunes. */
export interface Hook {
  /** Argo CD neither applies nor prunes it, so what an earlier sync made of it stays. */
  readonly isSkipped: boolean;
  readonly runsAtSync: boolean;
  readonly runsBeforePruning: boolean;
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
const SYNC_PHASE = /^(PreSync|Sync|PostSync|(pre|post)-(install|upgrade))$/;

/** Argo CD goes by Helm's annotation only where its own is absent. */
export function hookOf(object: KubeObject): Hook | undefined {
  const [own, helm] = [annotationOf(object, ARGOCD_HOOK), annotationOf(object, HELM_HOOK)];
  if (own === undefined && (helm === undefined || helm === 'crd-install')) return undefined;
  const phases = [...splitOptions(own), ...splitOptions(helm)];
  const has = (names: readonly string[], ...wanted: string[]): boolean =>
    wanted.some((name) => names.includes(name));
  const policies = [ARGOCD_HOOK, HELM_HOOK].flatMap((key) =>
    splitOptions(annotationOf(object, `${key}-delete-policy`)),
  );
  return {
    isSkipped: own?.trim() === 'Skip',
    runsAtSync: splitOptions(own ?? helm).some((phase) => SYNC_PHASE.test(phase)),
    runsBeforePruning: has(splitOptions(own ?? helm), 'PreSync', 'pre-install', 'pre-upgrade'),
    deletePhases: (['pre-delete', 'post-delete'] as const).filter((phase) =>
      has(phases, phase, phase === 'pre-delete' ? 'PreDelete' : 'PostDelete'),
    ),
    isPlainPostDelete: own === 'PostDelete' || helm === 'post-delete',
    isDeletedBeforeCreation:
      policies.length === 0 || has(policies, 'BeforeHookCreation', 'before-hook-creation'),
    isDeletedOnSuccess: has(policies, 'HookSucceeded', 'hook-succeeded'),
    isDeletedOnFailure: has(policies, 'HookFailed', 'hook-failed'),
  };
}

/** Whether deleting the Application runs the hook, with or without a cascade. */
export function runsOnDeletion(hook: Hook, argocdVersion: string): boolean {
  return isBefore(argocdVersion, '3.3') ? hook.isPlainPostDelete : hook.deletePhases.length > 0;
}
