import { isArgocd } from '../../../core/argocd/application';
import { textAt } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { stakesOf } from './stakes';

/** A claim that is mounted need not be in Git, and a chart that another controller installs is not rendered. */
const hintsAtData = (one: Resource): boolean =>
  stakesOf(one) !== undefined ||
  /^Helm(Chart|Release)$/.test(one.kind) ||
  (isWorkload(one) && one.pod.volumes.some(({ persistentVolumeClaim }) => persistentVolumeClaim));

/** Whether an Application or a set may sync there what is not known. */
function hasUnseenUser({ name, owner }: Resource, cluster: Cluster): boolean {
  const { applications, releases, rendered, resources, unread } = cluster;
  const isUnread = (one: Resource): boolean => unread.some(({ subject }) => subject.target === one.target);
  const isUnrendered = (one: Resource): boolean =>
    releases.some(
      (own) =>
        own.target === one.target && !own.isInflated && !rendered.some(({ release }) => release === own),
    );
  const mayAimHere = (set: Resource): boolean => {
    const namespace = textAt(set.object, 'spec.template.spec.destination.namespace') ?? '';
    return namespace === name || namespace.includes('{{');
  };
  return (
    applications.some(
      (one) =>
        one.destinationNamespace === name &&
        one.target !== owner?.target &&
        (isUnread(one) || isUnrendered(one) || !resources.some((own) => own.owner === one)),
    ) || resources.some((one) => isArgocd(one.object, 'ApplicationSet') && isUnread(one) && mayAimHere(one))
  );
}

/** Somebody's namespace in which Git shows no data, and nothing that is left and might have some. */
export function seemsEmpty(namespace: Resource, { before, after }: Comparison): boolean {
  return (
    namespace.kind === 'Namespace' &&
    !before.isComplete &&
    !before.resources.some((one) => one.namespace === namespace.name && hintsAtData(one)) &&
    !hasUnseenUser(namespace, after)
  );
}
