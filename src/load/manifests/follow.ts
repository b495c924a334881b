import { posix } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { normalizeRepo } from '../../../core/argocd/project';
import { matchesGlob } from '../../../core/glob';
import {
  isApplication,
  withOwner,
  type ApplicationResource,
  type Resource,
} from '../../../core/model/resource';

/** The objects of one file. Its path starts at the folder that the root Application names. */
export interface SourceFile {
  readonly path: string;
  readonly resources: readonly Resource[];
}

/** Whether a directory source takes the file at this path below its folder. */
export function directoryReads({ directory: { recurse, include, exclude } }: Source, inner: string): boolean {
  if (inner.startsWith('../') || (!recurse && inner.includes('/'))) return false;
  return (include === '' || matchesGlob(include, inner)) && !matchesGlob(exclude, inner);
}

/**
 * Gives each object its owner, by following the directory sources from the root as Argo CD would. The order stays, and
 * so does an object that no Application reads.
 */
export function followRoot(root: ApplicationResource | undefined, files: readonly SourceFile[]): Resource[] {
  const home = root?.sources[0];
  const repo = home && normalizeRepo(home.repoURL);
  const owned = new Map<Resource, Resource>();
  const follow = (application: ApplicationResource): void => {
    for (const source of application.sources) {
      if (!home || source.path === undefined || normalizeRepo(source.repoURL) !== repo) continue;
      const folder =
        source.path === home.path ? '' : `${posix.relative(`/${home.path}`, `/${source.path}`)}/`;
      const found = files
        .filter(({ path }) => path.startsWith(folder) && directoryReads(source, path.slice(folder.length)))
        .flatMap(({ resources }) => resources)
        .filter((resource) => !owned.has(resource));
      for (const resource of found) owned.set(resource, withOwner(resource, application));
      for (const resource of found.map((child) => owned.get(child) ?? child))
        if (isApplication(resource)) follow(resource);
    }
  };
  if (root) {
    owned.set(root, { ...withOwner(root, undefined), syncsItself: true });
    follow(owned.get(root) as ApplicationResource);
  }
  return files.flatMap(({ resources }) => resources).map((resource) => owned.get(resource) ?? resource);
}
