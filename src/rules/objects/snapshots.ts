import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import { isSnapshotController } from '../../../charts/drivers/snapshot-controller';
import type { Cluster } from '../../../core/cluster';
import type { Finding, Subject } from '../../../core/finding';
import { parametersOf, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/release';
import type { Resource } from '../../../core/resource';
import { legacyFinding } from '../legacy';

function controllersOf({ releases }: Cluster): Release[] {
  return releases.filter((one) =>
    isSnapshotController(driverOf(one), one.chartName, one.installation.values),
  );
}

/** `snapshots: true` is a prop of the component, so that is what a waiver names. */
function asker(resource: Resource): Subject {
  const { component } = resource;
  return component ? { ...resource, target: `Application/${component.name}` } : resource;
}

export function snapshotClasses(model: Cluster): Finding[] {
  const lacksController =
    model.isComplete && !model.facts.hasSnapshotController && controllersOf(model).length === 0;
  return model.resources
    .filter(({ kind }) => kind === 'VolumeSnapshotClass')
    .flatMap((resource) => {
      const classes = driverBehind(resource, model.releases).driver?.classes;
      const pitfalls = classes?.snapshotPitfalls?.(parametersOf(resource.object)) ?? [];
      const findings = pitfalls.map((pitfall) => legacyFinding(pitfall.rule, resource, pitfall));
      if (classes?.canSnapshot === false) {
        const message = `${provisionerOf(resource.object)} cannot take snapshots: every VolumeSnapshot would stay pending.`;
        const hint = 'Remove snapshots, and back up at the file level.';
        findings.push(legacyFinding('snapshots-unsupported', asker(resource), { message, hint }));
      }
      if (lacksController) {
        const message = 'The cluster has a VolumeSnapshotClass, but no snapshot controller.';
        const hint =
          'Add a snapshot-controller component. If the cluster has one, add snapshot.storage.k8s.io/v1 to apiVersions.';
        findings.push(legacyFinding('no-snapshot-controller', asker(resource), { message, hint }));
      }
      return findings;
    });
}

export function snapshotControllers(model: Cluster): Finding[] {
  const controllers = controllersOf(model);
  const { hasSnapshotController } = model.facts;
  const names = [
    ...(hasSnapshotController ? ["the cluster's own"] : []),
    ...controllers.map(({ target }) => target),
  ];
  return controllers.slice(hasSnapshotController ? 0 : 1).map((release) =>
    legacyFinding('multiple-snapshot-controllers', release, {
      message: `The cluster would run ${names.length} snapshot controllers: ${names.join(', ')}.`,
      hint: 'Keep one.',
    }),
  );
}
