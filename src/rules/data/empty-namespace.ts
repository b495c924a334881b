import { isArgocd } from '../../../core/argocd/application';
import { textAt } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { dataAtRiskOf } from './data-at-risk';

/** A claim that is mounted need not be in Git, and a chart that another controller installs is not rendered. */
const hintsAtData = (resource: Resource): boolean =>
  dataAtRiskOf(resource) !== undefined ||
  /^Helm(Chart|Release)$/.test(resource.kind) ||
  (isWorkload(resource) && resource.pod.volumes.some(({ persistentVolumeClaim }) => persistentVolumeClaim));

/** Whether an Application or a set may sync there what is not known. */
function hasUnseenUser({ name, owner }: Resource, cluster: Cluster): boolean {
  const { applications, releases, rendered, resources, uncheckedInputs } = cluster;
  const isUnread = (resource: Resource): boolean =>
    uncheckedInputs.some(({ subject }) => subject.target === resource.target);
  const isUnrendered = (resource: Resource): boolean =>
    releases.some(
      (own) =>
        own.target === resource.target && !own.isInflated && !rendered.some(({ release }) => release === own),
    );
  const mayAimHere = (set: Resource): boolean => {
    const namespace = textAt(set.object, 'spec.template.spec.destination.namespace') ?? '';
    return namespace === name || namespace.includes('{{');
  };
  return (
    applications.some(
      (application) =>
        application.destinationNamespace === name &&
        application.target !== owner?.target &&
        (isUnread(application) ||
          isUnrendered(application) ||
          !resources.some((own) => own.owner === application)),
    ) ||
    resources.some(
      (resource) => isArgocd(resource.object, 'ApplicationSet') && isUnread(resource) && mayAimHere(resource),
    )
  );
}

/** Somebody's namespace in which Git shows no data, and nothing that is left and might have some. */
export function seemsEmpty(namespace: Resource, { before, after }: Comparison): boolean {
  return (
    namespace.kind === 'Namespace' &&
    !before.isComplete &&
    !before.resources.some((resource) => resource.namespace === namespace.name && hintsAtData(resource)) &&
    !hasUnseenUser(namespace, after)
  );
}
