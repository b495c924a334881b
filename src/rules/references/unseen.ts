import { findPath } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Release, RenderedRelease } from '../../../core/model/release';
import type { ApplicationResource } from '../../../core/model/resource';
import { once } from '../../../core/read';
import { hasUnseenObjects } from '../data/data-at-risk';
import type { Reference } from './reference';

/** Whether the chart, or one of its dependencies, reads no values, as a placeholder for a chart that is not at hand. */
function hasEmptyChart({ release, keys, resources }: RenderedRelease): boolean {
  if (keys.takesValues([]) || release.localChart !== undefined)
    return Object.keys(keys.defaults).some((key) => !keys.takesValues([key]));
  return resources.every(({ kind }) => kind === 'ConfigMap');
}

/** The releases whose real objects are not known. Kustomize may have built those of a release from an empty chart. */
const unseenReleases = once(({ releases, rendered }: Cluster): Release[] => {
  const seen = new Set(rendered.filter((render) => !hasEmptyChart(render)).map(({ release }) => release));
  return releases.filter((release) => !seen.has(release));
});

/** The Applications of the cluster with a source that was not read or rendered. */
export const unrenderedApplications = once((cluster: Cluster): ApplicationResource[] =>
  cluster.applications.filter(
    (application) => application.cluster === cluster.facts.name && hasUnseenObjects(application, cluster),
  ),
);

/** Whether the target may be among objects that were not loaded or rendered. A chart is taken to keep to its namespace. */
export function mayBeUnseen(reference: Reference, kind: string, cluster: Cluster): boolean {
  const { subject, owner, name, namespace } = reference;
  const place = kind === 'Namespace' ? name : (namespace ?? owner?.destinationNamespace);
  // A chart does not create the Secret that its values name as an existing one.
  const others = unseenReleases(cluster).filter((release) => release !== subject);
  return (
    cluster.isPartlyLoaded ||
    [...unrenderedApplications(cluster), ...others.map(({ application }) => application)].some(
      ({ target, destinationNamespace }) =>
        target === owner?.target || destinationNamespace === place || destinationNamespace === '',
    ) ||
    others.some(({ values }) => findPath(values, (value) => value === name) !== undefined)
  );
}
