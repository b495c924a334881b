import type { Resource } from '../../../core/model/resource';

/** A Secret by which Argo CD knows a cluster. */
export function isClusterSecret({ kind, object }: Resource): boolean {
  return kind === 'Secret' && object.metadata.labels?.['argocd.argoproj.io/secret-type'] === 'cluster';
}
