import { asApplication } from '../../../core/argocd/application';
import { sameData, valueAt } from '../../../core/data';
import type { Pair } from '../../../core/fate/transition';
import { unchecked, type Unchecked } from '../../../core/finding';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, type Resource } from '../../../core/model/resource';
import type { ApplicationNode } from '../../load/sources/application-node';
import type { ArgocdInstance } from '../../load/sources/argocd-instance';
import { shortId } from './commits';
import { isBroken, unknown, type History, type PastState } from './history';

/* Argo CD syncs nothing of an Application that does not render. The cluster keeps running its last commit that did. */

type Instances = Required<Pair<ArgocdInstance>>;

function deletionSettingsOf({ resource: { object } }: ApplicationNode): unknown {
  const { cascades, automated, syncOptions } = asApplication(object);
  const options = syncOptions.filter((option) => /^(Prune|Delete)=/.test(option));
  const ofSet = ['applicationsSync', 'preserveResourcesOnDeletion'].map((key) =>
    valueAt(object, ['spec', 'syncPolicy', key]),
  );
  return [cascades, automated?.prune === true, automated?.allowEmpty === true, options, ofSet];
}

async function lastRendered(node: ApplicationNode, history: History): Promise<PastState> {
  for await (const state of history.statesOf(node)) if (state.state !== 'broken') return state;
  return unknown('No commit renders it.');
}

/** Gives a node the objects, charts and children of an earlier one, or none. Its own spec stays, as its parent syncs that. */
export async function replaceContent(
  node: ApplicationNode,
  past: ApplicationNode | undefined,
  instance: ArgocdInstance,
): Promise<void> {
  for (const { key } of node.children.splice(0).flatMap((child) => child.all)) node.family.delete(key);
  node.uncheckedInputs.length = 0;
  node.resources.length = 0;
  node.releases = [];
  if (!past) return;
  const { resource } = node;
  // The objects are still in the namespace that they were synced to.
  const owner =
    isApplication(resource) && isApplication(past.resource)
      ? { ...resource, destinationNamespace: past.resource.destinationNamespace }
      : undefined;
  const releases = new Map(
    past.releases.map((release) => [release, { ...release, application: owner ?? release.application }]),
  );
  const adopted = (object: Resource): Resource => ({
    ...object,
    ...(owner ? { owner } : { generatedBy: resource }),
    cluster: resource.cluster,
    renderedBy: object.renderedBy && releases.get(object.renderedBy),
  });
  node.releases = [...releases.values()];
  node.resources.push(...past.resources.map(adopted));
  // A child keeps its old spec, and goes on reading the newest files.
  for (const child of past.children) {
    // While its parent did not render, the child's file may have been taken for a root.
    instance.roots = instance.roots.filter(({ key }) => key !== child.key);
    await instance.loader.add(adopted(child.resource), node);
  }
}

/**
 * Replaces each Application that does not render at the base with what the cluster runs, if the change repairs it,
 * removes it or changes its deletion settings. `notes` say what was assumed, and what history could not tell.
 */
export async function rewindBroken(
  pairs: readonly Pair<ApplicationNode>[],
  comparisons: readonly Comparison[],
  instances: Instances,
  history: History,
): Promise<{ hasRewound: boolean; notes: Unchecked[] }> {
  const renders = comparisons.flatMap(({ before, after }) => [...before.renders, ...after.renders]);
  const notes: Unchecked[] = [];
  let hasRewound = false;
  for (const { before, after } of pairs) {
    // The node is gone if its parent has just been replaced.
    if (!before || !isBroken(before, renders) || before.family.get(before.key) !== before) continue;
    const staysBroken = after !== undefined && isBroken(after, renders);
    if (staysBroken && sameData(deletionSettingsOf(before), deletionSettingsOf(after))) continue;
    const note = (reason: string): void => void notes.push(unchecked((after ?? before).resource, reason));

    if (!after && !before.isSet && !asApplication(before.resource.object).cascades) {
      note(
        'It does not render at the base. Its deletion does not cascade, so whatever it has synced stays in the cluster.',
      );
      await replaceContent(before, undefined, instances.before);
      hasRewound = true;
      continue;
    }
    const past = await lastRendered(before, history);
    if (past.state === 'unknown') {
      note(`It does not render at the base, and its last commit that rendered was not found. ${past.reason}`);
      continue;
    }
    // Without objects, no deletion setting matters.
    if (staysBroken && past.state === 'absent') continue;
    note(
      past.state === 'rendered'
        ? `It does not render at the base, so the change is judged against commit ${shortId(past.commit)}, the last one that rendered.`
        : 'It has not rendered at any commit since it was added, so the cluster is taken to have none of its objects.',
    );
    await replaceContent(before, past.node, instances.before);
    if (staysBroken) await replaceContent(after, past.node, instances.after);
    hasRewound = true;
  }
  return { hasRewound, notes };
}
