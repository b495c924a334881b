import { toResource, type Resource } from '../../../core/model/resource';
import { expandSet } from '../appsets/expand';
import { foldersReadBy, setReads } from '../appsets/git';
import type { Snapshot } from '../tree/snapshot';
import type { GitAccess, ResolvedSource } from './resolved-source';

/** The cluster Secrets are read when the set is loaded, so those that other Applications bring until then count. */
interface SetContext extends GitAccess {
  readonly clusterSecrets: readonly Resource[];
  readonly base: { readonly clusterSecrets?: readonly Resource[] };
}

/** The generators of an ApplicationSet, as the source of its Applications. */
export function setSource(set: Resource, context: SetContext): ResolvedSource {
  const folders = foldersReadBy(set.object);
  const open = async (url: string, revision: string): Promise<Snapshot> =>
    (await context.snapshotOf(url, revision, folders)) ?? context.rootSet.repositories.fetch(url, revision);
  return {
    reads: (path) => setReads(set.object, path),
    mayHoldApplications: true,
    async load() {
      const { applications, unchecked } = await expandSet(set.object, {
        open,
        tools: context.renderers.helm.tools,
        clusterSecrets: context.clusterSecrets.map(({ object }) => object),
        otherSecrets: context.base.clusterSecrets?.map(({ object }) => object),
      });
      const locate: Resource['locate'] = (at) =>
        set.locate(['spec', 'template', ...(at[0] === 'spec' ? at : [])]);
      return {
        resources: applications.map((object) => toResource(object, { cluster: set.cluster, locate })),
        uncheckedInputs: unchecked.map((generator) => ({ subject: set, ...generator })),
      };
    },
  };
}
