import { posix } from 'node:path';
import { listAt, mapsAt, textAt, valueAt } from '../../../core/data';
import { toResource, type Resource } from '../../../core/model/resource';
import { expandSet, setReads } from '../appsets/expand';
import type { Toolbox } from '../helm/toolbox';
import type { Snapshot } from '../tree/snapshot';
import type { ResolvedSource } from './resolved-source';
import type { Repositories } from './repositories';

interface SetJob {
  readonly tree: Snapshot;
  readonly repositories: Repositories;
  readonly tools: Toolbox;
  /** Those that are known by the time that the set is loaded. */
  readonly clusterSecrets: readonly Resource[];
  readonly otherSecrets: readonly Resource[];
}

/** The folders in which the git generators look. */
function foldersOf(generator: unknown): string[] {
  const patterns = ['directories', 'files'].flatMap((key) => mapsAt(valueAt(generator, 'git'), key));
  return [
    ...patterns.map((pattern) => posix.dirname((textAt(pattern, 'path') ?? '').replace(/[*?[{].*/, '_'))),
    ...['matrix', 'merge'].flatMap((kind) => listAt(generator, [kind, 'generators']).flatMap(foldersOf)),
  ];
}

export function setPart(
  set: Resource,
  { tree, repositories, tools, clusterSecrets, otherSecrets }: SetJob,
): ResolvedSource {
  const folders = listAt(set.object, 'spec.generators').flatMap(foldersOf);
  const open = async (repoURL: string, revision: string): Promise<Snapshot> =>
    (await repositories.atHand(tree, repoURL, revision, folders)) ?? repositories.fetch(repoURL, revision);
  return {
    reads: (path) => setReads(set.object, path),
    mayHoldApplications: true,
    async load() {
      const { applications, unchecked, possiblyUnchecked } = await expandSet(set.object, {
        open,
        tools,
        clusterSecrets: clusterSecrets.map(({ object }) => object),
        otherSecrets: otherSecrets.map(({ object }) => object),
      });
      const locate: Resource['locate'] = (at) =>
        set.locate(['spec', 'template', ...(at[0] === 'spec' ? at : [])]);
      return {
        resources: applications.map((object) => toResource(object, { cluster: set.cluster, locate })),
        uncheckedInputs: [
          ...unchecked.map((reason) => ({ subject: set, reason })),
          ...possiblyUnchecked.map((reason) => ({ subject: set, reason, isOnlyListed: true })),
        ],
      };
    },
  };
}
