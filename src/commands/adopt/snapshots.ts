import { driverOf } from '../../../charts/drivers/lookup';
import {
  IMPLIED_CONTROLLER_VERSION,
  isSnapshotController,
  snapshotController,
} from '../../../charts/drivers/snapshot-controller';
import { mapAt, sameData, valueAt, withValue, type Data } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import { SNAPSHOT_API } from '../../../core/kubernetes/object';
import type { ComponentParts } from './component';

const { type } = snapshotController;

/** `snapshots` brings a controller unless the cluster has one. Adoption must neither add one nor restate that one. */
export function withSameController(
  config: Data,
  parts: readonly ComponentParts[],
  facts: ClusterFacts,
): Data {
  const askers = parts.filter(({ name }) => valueAt(config, ['components', name, 'snapshots']));
  if (askers.length === 0 || facts.hasSnapshotController) return config;
  const controllers = parts.filter(({ release }) =>
    isSnapshotController(driverOf(release), release.chartName, release.installation.values),
  );
  // A cluster with a snapshot class serves its API, whoever installed that.
  if (controllers.length === 0) return { ...config, apiVersions: [...facts.apiVersions, SNAPSHOT_API] };
  const isImplied = sameData(valueAt(config, ['components', type]), {
    type,
    version: IMPLIED_CONTROLLER_VERSION,
  });
  if (isImplied && controllers.length === 1) return withValue(config, ['components', type], undefined);
  const isSeen = controllers.some(({ driver, release }) =>
    isSnapshotController(driver, release.chartName, release.installation.values),
  );
  // Under `helm`, a controller inside a driver's chart goes unnoticed.
  return (isSeen ? [] : askers).reduce((rest, { name }) => {
    const at = ['components', name, 'snapshots'];
    return withValue(rest, at, { ...mapAt(rest, at), controller: false });
  }, config);
}
