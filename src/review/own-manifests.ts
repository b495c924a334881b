import { realpathSync } from 'node:fs';
import { posix, relative } from 'node:path';
import { unique } from '../../core/data';
import { fileSubject } from '../../core/finding';
import { isApplication, type Resource } from '../../core/model/resource';
import type { UncheckedInput } from '../../core/model/unchecked-input';
import { clusterOf, DIST, roleOf } from '../generate/files';
import { isApplicationOrSet } from '../load/sources/application-loader';
import type { ApplicationNode } from '../load/sources/application-node';
import { readManifest } from '../load/sources/directory';
import type { ApplicationGraph } from '../load/sources/discovery';
import { nodesOf } from '../load/sources/rendering';
import { uncheckedInputOf } from '../load/sources/resolved-source';
import { grepCommit } from '../load/tree/commit-search';
import { toPosix } from '../load/tree/files';
import { tryGit } from '../load/tree/git';
import type { OwnManifests, OwnObject } from '../rules/data/handover';
import { mayHoldData } from './data-marks';
import { discoverBoth } from './discover-both';
import type { Review } from './review';
import { selectHandWritten } from './select';

/* The user's own manifests in `dist/` are those that no generated Application syncs, such as cdk8s's `app.k8s.yaml`. */

/** The files of a `dist/` at one revision, by their paths from the top of the checkout. */
export interface DistFiles {
  readonly own: readonly string[];
  readonly ofClusters: readonly string[];
}

/** `paths` are all files below the `dist/` of the folder `home`, and start at that folder. */
export function sortDistFiles(home: string, paths: readonly string[]): DistFiles {
  const inner = paths.map((path) => path.slice(DIST.length + 1)).filter((path) => !path.startsWith('.'));
  const isRoot = (path: string): boolean => /^[^/]+\/root\/application-[^/]*storage-root\.yaml$/.test(path);
  const clusters = new Set(inner.filter(isRoot).map(clusterOf));
  const isOfCluster = (path: string): boolean => clusters.has(clusterOf(path)) && roleOf(path) !== undefined;
  const fromTop = (path: string): string => posix.join(home, DIST, path);
  return {
    own: inner.filter((path) => !isOfCluster(path) && /\.(ya?ml|json)$/.test(path)).map(fromTop),
    ofClusters: inner.filter(isOfCluster).map(fromTop),
  };
}

/** The files that may declare an Application for `dist/`, at the base or in the working tree. */
async function applicationFiles({ top, commit }: Review): Promise<string[]> {
  const grep = ['-lIzE', '--all-match', '-e', `kind["']?: *["']?Application`, '-e', DIST];
  const pathspecs = ['*.yaml', '*.yml', '*.json', ':(exclude,glob)**/node_modules/**'];
  const [atBase = [], now = []] = (
    await Promise.all([
      grepCommit(top, commit, grep, pathspecs),
      tryGit(top, ['grep', ...grep, '--untracked', '--', ...pathspecs]).then(({ stdout }) =>
        stdout.toString(),
      ),
    ])
  ).map((listing) => listing.split('\0').slice(0, -1));
  return unique([...atBase.map((match) => match.slice(commit.length + 1)), ...now], String);
}

function sideOf(graph: ApplicationGraph, { own, ofClusters }: DistFiles): OwnManifests {
  const { tree, repositories } = graph.loader.rootSet;
  const { checkout } = repositories;
  const snapshot = tree();
  const generated = new Set(ofClusters);
  const nodes = nodesOf([graph]).filter(
    ({ resource }) => !generated.has(checkout.pathOf(resource.locate([]).file ?? '')),
  );
  const unreadable: UncheckedInput[] = [];
  const resourcesOf = (path: string): readonly Resource[] => {
    try {
      return readManifest(snapshot, path).filter((resource) => !isApplicationOrSet(resource));
    } catch (error) {
      const input = uncheckedInputOf(fileSubject(checkout.shown(path)), error, (file) => file === path);
      if (!input.isBroken) unreadable.push({ ...input, isDataAtStake: () => mayHoldData(snapshot, [path]) });
      return [];
    }
  };
  const objectsOf = (path: string): OwnObject[] => {
    const readers = nodes.filter((node) => !node.isSet && node.reads(path));
    const file = checkout.shown(path);
    const syncedBy = (resource: Resource, reader?: ApplicationNode): OwnObject => ({
      ...resource,
      file,
      owner: reader && isApplication(reader.resource) ? reader.resource : undefined,
      hasUnseenOwner: !reader,
      hasKnownNamespace:
        Boolean(resource.object.metadata.namespace) ||
        reader?.sources.some(({ type }) => type === 'kustomize') === false,
    });
    return resourcesOf(path).flatMap((resource) =>
      readers.length > 0 ? readers.map((reader) => syncedBy(resource, reader)) : syncedBy(resource),
    );
  };
  return {
    applications: nodes.map(({ resource }) => resource),
    objects: own.filter((path) => snapshot.has(path)).flatMap(objectsOf),
    recursing: nodes
      .filter((node) => !node.isSet && ofClusters.some((path) => node.reads(path)))
      .map(({ resource }) => resource),
    unreadable,
  };
}

/** Reads the user's own manifests, with the Applications that sync them. Those need not be among the `roots`. */
export async function readOwnManifests(
  files: { readonly before: DistFiles; readonly after: DistFiles },
  ownUrl: string,
  review: Review,
): Promise<{ before: OwnManifests; after: OwnManifests }> {
  const generated = new Set([...files.before.ofClusters, ...files.after.ofClusters]);
  const cwd = realpathSync(review.scope.cwd);
  const paths = (await applicationFiles(review))
    .filter((path) => !generated.has(path))
    .map((path) => toPosix(relative(cwd, posix.join(review.top, path))));
  const scope = { ...review.scope, paths, ownUrl, hasAllRoots: false };
  const graphs = await discoverBoth(await selectHandWritten({ ...review, scope }), review.renderers);
  return { before: sideOf(graphs.before, files.before), after: sideOf(graphs.after, files.after) };
}
