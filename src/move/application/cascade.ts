import { isArgocd } from '../../../core/argocd/application';
import type { LiveApplication } from '../../../core/argocd/live-application';
import {
  FINALIZER,
  isGuarded,
  isKeptByHelm,
  KEEP,
  SYNC_OPTIONS,
  syncOptionsOf,
} from '../../../core/argocd/names';
import { policyOf } from '../../../core/argocd/settings';
import { isMap, textAt, textsAt, unlessEmpty, valueAt, type Path } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import { asStatefulSet } from '../../../core/kubernetes/stateful-set';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, isCrd, type Resource } from '../../../core/model/resource';
import { dataAtRiskOf } from '../../rules/data/data-at-risk';
import type { Due, ObjectChange } from '../move';
import { override, type Override } from '../overrides';
import type { Subject } from './subject';

/** With this option, the new Application would refuse every object that still has the old one's tracking mark. */
export const FAIL_ON_SHARED = 'FailOnSharedResource=true';

const isCascade = (finalizer: string): boolean => finalizer.startsWith(FINALIZER);

export const cascadeFinalizers = (object: KubeObject): string[] =>
  textsAt(object, 'metadata.finalizers').filter(isCascade);

/** Whether a merge changes the live Application. It does not if that is applied by hand, or if its set updates nothing. */
export function followsGit({ application: { owner, syncsItself, generatedBy }, desired }: Subject): boolean {
  if (!generatedBy) return owner !== undefined || syncsItself === true;
  return !['create-only', 'create-delete'].includes(policyOf(generatedBy.object, desired.settings));
}

function without(resource: Resource, path: Path, isUnwanted: (item: string) => boolean): Override[] {
  const items = textsAt(resource.object, path);
  const others = items.filter((item) => !isUnwanted(item));
  return others.length < items.length ? override(resource, path, unlessEmpty(others)) : [];
}

function preserving(set: Resource): Override[] {
  const policy = ['spec', 'syncPolicy'];
  return isMap(valueAt(set.object, policy))
    ? override(set, [...policy, 'preserveResourcesOnDeletion'], true)
    : override(set, policy, { preserveResourcesOnDeletion: true });
}

/**
 * The settings that Git must still switch off: those that would delete the objects, or keep the new Application from
 * taking them over.
 */
export function missingOverrides({ application }: Subject): Override[] {
  const { generatedBy: set, cascades } = application;
  const [holder, at] = set ? [set, ['spec', 'template']] : [application, []];
  return [
    ...(set && cascades ? preserving(set) : []),
    ...without(holder, [...at, 'metadata', 'finalizers'], isCascade),
    ...without(holder, [...at, 'spec', 'syncPolicy', 'syncOptions'], (option) => option === FAIL_ON_SHARED),
  ];
}

/** The objects that the deletion of an Application or a set reaches, also through the Applications that cascade. */
function reachedFrom(parent: Resource, cluster: Cluster): Resource[] {
  const own = cluster.resources.filter(
    ({ owner, generatedBy }) => (generatedBy ?? owner)?.object === parent.object,
  );
  const passesOn = (child: Resource): boolean =>
    isApplication(child)
      ? child.cascades || child.generatedBy?.object === parent.object
      : isArgocd(child.object, 'ApplicationSet');
  return [...own, ...own.filter(passesOn).flatMap((child) => reachedFrom(child, cluster))];
}

/**
 * The data that a cascading deletion could reach once the finalizer is back. In an ApplicationSet, that includes the
 * data of its other Applications.
 */
export function dataOf({ application, desired }: Subject): Resource[] {
  return reachedFrom(application.generatedBy ?? application, desired).filter(
    (resource) =>
      dataAtRiskOf(resource, desired) &&
      !isCrd(resource) &&
      !isKeptByHelm(resource.object) &&
      asStatefulSet(resource.object)?.deletesClaimsWhenDeleted !== false,
  );
}

export function guarding(data: readonly Resource[]): ObjectChange[] {
  return data
    .filter(({ object }) => !isGuarded(object))
    .map((resource) => {
      const others = syncOptionsOf(resource.object).filter((option) => !/^(Prune=|Delete=|$)/.test(option));
      const fields = [
        { path: ['metadata', 'annotations', SYNC_OPTIONS], value: [...others, ...KEEP].join(',') },
      ];
      const hint =
        resource.renderedBy && "Most charts take a claim's annotations from persistence.annotations.";
      return { action: 'edit', resource, fields, hint };
    });
}

/** Replaces the finalizers that cascade, and keeps all others. */
export function setLiveFinalizers(
  { live }: Subject,
  { object, name }: LiveApplication,
  wanted: readonly string[],
): Due {
  const others = textsAt(object, 'metadata.finalizers').filter((finalizer) => !isCascade(finalizer));
  const metadata = {
    resourceVersion: textAt(object, 'metadata.resourceVersion'),
    finalizers: [...others, ...wanted],
  };
  return {
    needs: 'write',
    description:
      wanted.length > 0
        ? `Give the Application ${name} the finalizer ${wanted.join(', ')}.`
        : `Take the finalizer off the Application ${name}, so that its deletion leaves its objects alone.`,
    write: () => live.argocd.merge(object, { metadata }),
  };
}
