import { sameData } from '../../../core/data';
import { toResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { expandSet } from '../appsets/expand';
import { foldersReadBy, setReads } from '../appsets/git';
import { fixedPartOf } from '../appsets/source-paths';
import { expandWithStandIns, type SetResult, type StandInContext } from '../appsets/stand-in-expansion';
import { updatedApplication } from '../appsets/update';
import { isBelow } from '../manifests/source-files';
import { isReadFor } from './cluster-namespace';
import {
  uncheckedInputOf,
  type ResolvedSource,
  type SourceContent,
  type SourceLoader,
} from './resolved-source';
import { templateReads } from './template-reads';

/** The same set at the base. Several Argo CDs may each have a set of this name. */
export function counterpartOf<T extends { readonly set: Resource }>(
  set: Resource,
  others: readonly T[],
): T | undefined {
  const likeness = ({ set: other }: T): number =>
    Number(sameData(other.object, set.object)) * 4 +
    Number(other.object.metadata.namespace === set.object.metadata.namespace) * 2 +
    Number(other.locate([]).file === set.locate([]).file);
  const namesakes = others.filter((other) => other.set.target === set.target);
  return namesakes.length > 1 ? namesakes.toSorted((a, b) => likeness(b) - likeness(a))[0] : namesakes[0];
}

async function expand(set: Resource, loader: SourceLoader): Promise<SetResult> {
  const { rootSet, base } = loader;
  const folders = foldersReadBy(set.object);
  const isRead = isReadFor(set, [base.clusterSecrets ?? [], loader.clusterSecrets]);
  const context: StandInContext = {
    open: async (url, revision) =>
      (await loader.snapshotOf(url, revision, folders, set)) ??
      rootSet.repositories.fetchFor(rootSet.tree(), url, revision),
    snapshotOf: (path) => loader.snapshotOf(path.repoURL, path.revision, [fixedPartOf(path)]),
    tools: loader.renderers.helm.tools,
    // These include the Secrets that other Applications have added since the set was found.
    clusterSecrets: loader.clusterSecrets.filter(isRead).map(({ object }) => object),
    otherSecrets: base.clusterSecrets?.filter(isRead).map(({ object }) => object),
    argocdVersion: rootSet.facts.argocd.version,
    hasDestinations: rootSet.facts.destinations !== undefined,
    base: counterpartOf(set, base.setClusters ?? [])?.clusters,
    ownUrl: set.owner?.sources.find(({ chart }) => chart === '')?.repoURL,
  };
  // Everything below the roots of a generated cluster is that one cluster, so there is no room for a stand-in.
  if (rootSet.facts.name === '') return expandWithStandIns(set.object, context);
  const { applications, unchecked } = await expandSet(set.object, context);
  return { applications: applications.map((object) => ({ object })), unchecked };
}

const UNREAD = 'It seems to be for a cluster that Git does not show, and no stand-in cluster reads it.';

export function setSource(set: Resource, loader: SourceLoader): ResolvedSource {
  const generatorsRead = (path: string): boolean => setReads(set.object, path);
  let inputs: readonly UncheckedInput[] = [];

  /** The Applications that were not generated may read whatever the template's sources could. */
  const withReads = async (input: UncheckedInput): Promise<UncheckedInput> => {
    if (input.isOnlyListed || input.isBroken) return input;
    const { reads, mayReadAnyFile } = await templateReads(set, loader);
    return { ...input, mayReadAnyFile, reads: (path) => generatorsRead(path) || reads(path) };
  };
  const load = async (): Promise<SourceContent> => {
    const { applications, unchecked, clusters, unreadPaths = [] } = await expand(set, loader);
    if (clusters) loader.setClusters.push({ set, clusters });
    loader.setApplications.push({
      set,
      applications: applications.map(({ object }) => object),
      settings: () => loader.settingsOf(set),
    });
    const atBase = set.updatesEveryField ? undefined : counterpartOf(set, loader.base.setApplications ?? []);
    const live = new Map(atBase?.applications.map((object) => [object.metadata.name, object]));
    const { cluster } = set;
    const locate: Resource['locate'] = (at) =>
      set.locate(['spec', 'template', ...(at[0] === 'spec' ? at : [])]);
    return {
      resources: applications.map(({ object: generated, standIn }) => {
        const old = live.get(generated.metadata.name) ?? generated;
        const { object, partialUpdate } = updatedApplication(set.object, old, generated, atBase?.settings());
        return toResource(object, { cluster, locate, standIn, partialUpdate });
      }),
      uncheckedInputs: [
        ...(await Promise.all(unchecked.map((generator) => withReads({ subject: set, ...generator })))),
        ...unreadPaths.map((unread) => ({
          subject: { cluster, target: unread, locate },
          reason: UNREAD,
          reads: (path: string) => isBelow(unread, path),
        })),
      ],
    };
  };
  return {
    reads: (path) => generatorsRead(path) || inputs.some(({ reads }) => reads?.(path)),
    mayHoldApplications: true,
    async load() {
      const content = await load().catch(async (error: unknown) => ({
        uncheckedInputs: [await withReads(uncheckedInputOf(set, error))],
      }));
      inputs = content.uncheckedInputs ?? [];
      return content;
    },
  };
}
