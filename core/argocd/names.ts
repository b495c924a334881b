import { annotationOf, type KubeObject } from '../kubernetes/object';

export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';
export const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
/** Argo CD ignores a file that holds this text. */
export const SKIP_MARKER = '+argocd:skip-file-rendering';
export const IN_CLUSTER = { name: 'in-cluster', server: 'https://kubernetes.default.svc' } as const;

/** Argo CD neither prunes nor deletes an object with these sync options. */
export const KEEP: readonly string[] = ['Prune=false', 'Delete=false'];

/**
 * Storage classes are always applied client-side. Force=true fails under server-side apply, even if only the live class
 * has it, and a client-side apply can remove only the fields that an earlier client-side apply has recorded.
 */
export const CLIENT_SIDE = 'ServerSideApply=false';
export const SERVER_SIDE = 'ServerSideApply=true';

/** Recreates an object when patching it fails. `Replace` would do so at every sync. */
export const FORCE = 'Force=true';
export const CREATE_NAMESPACE = 'CreateNamespace=true';

export interface Destination {
  readonly name?: string;
  readonly server?: string;
}

export function isLocal({ name, server }: Destination): boolean {
  return server === undefined ? name === IN_CLUSTER.name : server.replace(/\/$/, '') === IN_CLUSTER.server;
}

export function splitOptions(annotation: string | undefined): string[] {
  return annotation?.split(',').map((option) => option.trim()) ?? [];
}

/** `Prune` for `Prune=false`. */
export const optionName = (option: string): string => option.replace(/=.*/, '');

export function syncOptionsOf(object: KubeObject): string[] {
  return splitOptions(annotationOf(object, SYNC_OPTIONS));
}

/** Whether Argo CD neither prunes the object nor deletes it with its Application. */
export function isGuarded(object: KubeObject): boolean {
  return KEEP.every((option) => syncOptionsOf(object).includes(option));
}

/** The sync wave. Without one, Argo CD takes Helm's hook weight, even on an object that is not a hook. */
export function statedWaveOf(object: KubeObject): number | undefined {
  const written = [SYNC_WAVE, 'helm.sh/hook-weight'].map((key) => annotationOf(object, key) ?? '');
  const wave = written.find((text) => /^[+-]?\d+$/.test(text));
  return wave === undefined ? undefined : Number(wave);
}

export const waveOf = (object: KubeObject): number => statedWaveOf(object) || 0;

/** Argo CD keeps such an object when its Application is deleted, but still prunes it when it leaves Git. */
export function isKeptByHelm(object: KubeObject): boolean {
  return annotationOf(object, 'helm.sh/resource-policy') === 'keep';
}
