import { isArgocd } from '../../../core/argocd/application';
import { textAt } from '../../../core/data';
import type { Severity } from '../../../core/finding';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource } from '../../../core/model/resource';
import { dataAtRiskOf, type DataAtRisk } from './data-at-risk';

/** A claim that is mounted need not be in Git, and a chart that another controller installs is not rendered. */
const suggestsData = (resource: Resource): boolean =>
  dataAtRiskOf(resource) !== undefined ||
  /^Helm(Chart|Release)$/.test(resource.kind) ||
  (isWorkload(resource) && resource.pod.volumes.some(({ persistentVolumeClaim }) => persistentVolumeClaim));

/** Whether an Application or an ApplicationSet whose objects are not all known may sync into the namespace. */
function hasUncheckedUser({ name, owner }: Resource, cluster: Cluster): boolean {
  const { applications, releases, rendered, resources, uncheckedInputs } = cluster;
  const unchecked = new Set(uncheckedInputs.map(({ subject }) => subject.target));
  for (const release of releases)
    if (!release.isInflated && !rendered.some((render) => render.release === release))
      unchecked.add(release.target);
  const isUncheckedApplication = (application: Resource): boolean =>
    application.target !== owner?.target &&
    (unchecked.has(application.target) || !resources.some((resource) => resource.owner === application));
  const isUncheckedSet = ({ object, target }: Resource): boolean => {
    if (!isArgocd(object, 'ApplicationSet') || !unchecked.has(target)) return false;
    const destination = textAt(object, 'spec.template.spec.destination.namespace') ?? '';
    return destination === name || destination.includes('{{');
  };
  const users = applications.filter(({ destinationNamespace }) => destinationNamespace === name);
  return users.some(isUncheckedApplication) || resources.some(isUncheckedSet);
}

/**
 * The loss of an object is an error. It is a warning if a setting keeps its data, or if it is a namespace in which Git
 * shows no data and no unchecked Application is left.
 */
export function severityOfLoss(lost: Resource, data: DataAtRisk, { before, after }: Comparison): Severity {
  const isEmptyNamespace =
    lost.kind === 'Namespace' &&
    !before.isComplete &&
    !before.resources.some((resource) => resource.namespace === lost.name && suggestsData(resource)) &&
    !hasUncheckedUser(lost, after);
  return data.isKept || isEmptyNamespace ? 'warning' : 'error';
}
