import { isArgocd } from '../../../core/argocd/application';
import { sameData, valueAt } from '../../../core/data';
import { isDestroyed } from '../../../core/fate/outcome';
import type { Pair } from '../../../core/fate/transition';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, type Resource } from '../../../core/model/resource';

/** In `dist/`, only a chart and a plain folder at the root's own revision are followed. */
function isUnfollowed(resource: Resource, { releases }: Cluster): boolean {
  if (!isApplication(resource)) return isArgocd(resource.object, 'ApplicationSet');
  if (resource.renderedBy) return true;
  const home = resource.syncsItself ? resource.sources[0] : resource.owner?.sources[0];
  return resource.sources.some((source) => {
    const { written, repoURL, targetRevision, ref, path } = source;
    const isChart = releases.some(
      (release) => release.target === resource.target && sameData(release.source.at, source.at),
    );
    const isFolder =
      repoURL === home?.repoURL &&
      targetRevision === home.targetRevision &&
      !written.kustomize &&
      !written.plugin;
    return !isChart && !isFolder && !(ref && path === undefined);
  });
}

const contentOf = (resource?: Resource): unknown =>
  ['source', 'sources', 'destination', 'generators', 'template', 'templatePatch'].map((key) =>
    valueAt(resource?.object, ['spec', key]),
  );

/** Whether the change alters or deletes what an Application or a set of a generated cluster syncs, unseen. */
export function altersUnfollowed(pair: Pair<Resource>, comparison: Comparison): boolean {
  const { before, after } = pair;
  if (!before || !comparison.before.isComplete) return false;
  if (!isUnfollowed(before, comparison.before) && !(after && isUnfollowed(after, comparison.after)))
    return false;
  if (isDestroyed(comparison.fateOf(pair))) return !isApplication(before) || before.cascades;
  return after !== undefined && !sameData(contentOf(before), contentOf(after));
}
