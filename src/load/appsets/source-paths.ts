import { posix } from 'node:path';
import { asApplication } from '../../../core/argocd/application';
import { STAND_IN } from '../../../core/argocd/stand-in';
import { valueAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { isValuesGlob, pathIn, withoutSecretsScheme } from '../manifests/source-files';

/** Takes the place of a parameter in a path. It survives the joining of paths, and no real path has it. */
export const ANY = '\u{E000}';

/** A folder or a file that a source or a git generator reads. */
export interface SourcePath {
  readonly repoURL: string;
  readonly revision: string;
  readonly path: string;
  readonly isFolder: boolean;
  /** Whether Argo CD does without it if it is missing. */
  readonly isOptional: boolean;
}

/** The folders and the values files of an Application's sources. */
export function sourcePathsOf(application: KubeObject): SourcePath[] {
  const { sources } = asApplication(application);
  return sources.flatMap((source) => {
    const isOptional = valueAt(source.written, 'helm.ignoreMissingValueFiles') === true;
    const files = source.helm.valueFiles.map(withoutSecretsScheme).flatMap((file) => {
      const [, ref, belowRef] = /^\$([^/]+)\/(.*)$/.exec(file) ?? [];
      const holder = sources.find((other) => other.ref === ref) ?? source;
      if (holder.chart || file.includes('://')) return [];
      const path = pathIn(
        belowRef !== undefined || file.startsWith('/') ? '' : (source.path ?? ''),
        belowRef ?? file,
      );
      const isUnresolved = isValuesGlob(path) || path.includes('$');
      const { repoURL, targetRevision: revision } = holder;
      return { repoURL, revision, path, isFolder: false, isOptional: isOptional || isUnresolved };
    });
    if (source.chart || !source.path) return files;
    const { repoURL, targetRevision: revision } = source;
    return [{ repoURL, revision, path: pathIn(source.path), isFolder: true, isOptional: false }, ...files];
  });
}

/** The part of a path that is the same whatever its parameters are. It tells whether a URL means this checkout. */
export function fixedPartOf({ path, isFolder }: SourcePath): string {
  const fixed = path.replace(new RegExp(`(${STAND_IN}|[*?[${ANY}]).*`, 'u'), '_');
  return isFolder && fixed === path ? path : posix.dirname(fixed);
}
