import { toResource, type Resource } from '../../../core/model/resource';
import { expandSet } from '../appsets/expand';
import { foldersReadBy, setReads } from '../appsets/git';
import type { Snapshot } from '../tree/snapshot';
import type { ResolvedSource, SourceLoader } from './resolved-source';

export function setSource(set: Resource, loader: SourceLoader): ResolvedSource {
  const folders = foldersReadBy(set.object);
  const open = async (url: string, revision: string): Promise<Snapshot> =>
    (await loader.snapshotOf(url, revision, folders, set)) ??
    loader.rootSet.repositories.fetch(url, revision);
  return {
    reads: (path) => setReads(set.object, path),
    mayHoldApplications: true,
    async load() {
      const { applications, unchecked } = await expandSet(set.object, {
        open,
        tools: loader.renderers.helm.tools,
        // These include the Secrets that other Applications have added since the set was found.
        clusterSecrets: loader.clusterSecrets.map(({ object }) => object),
        otherSecrets: loader.base.clusterSecrets?.map(({ object }) => object),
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
