import { dirname, join, resolve } from 'node:path';
import { driverOf } from '../../../charts/drivers/lookup';
import { mapAt, mapsAt, mergeValues, textAt } from '../../../core/data';
import type { Finding, Subject } from '../../../core/finding';
import { annotationOf } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/release';
import { findUp, isInside } from '../../load/files';
import type { WrittenResource } from '../../load/manifests/documents';
import { STDIN } from '../../load/manifests/read';
import { leftInPlace } from './notes';
import { tracks } from './syncers';

/* Objects that something else makes. A second owner would fight it, and switching it off would prune them. */

/** Marks that controllers leave on the classes that they keep in shape. */
const CONTROLLER_MARKS =
  /^(addonmanager\.kubernetes\.io\/mode|objectset\.rio\.cattle\.io\/|longhorn\.io\/last-applied-configmap|k0s\.k0sproject\.io\/stack)/;

const CLASS_VALUES = { StorageClass: 'storageClass', VolumeSnapshotClass: 'volumeSnapshotClass' };

/** The classes that a release's values ask for, as `Kind/name`. Most charts use the same keys for that. */
export function chartClasses(release: Release): string[] {
  const values = mergeValues(driverOf(release)?.chart?.defaults ?? {}, release.installation.values);
  return Object.entries(CLASS_VALUES).flatMap(([kind, key]) =>
    [mapAt(values, key), ...mapsAt(values, `${key}es`)]
      .filter(
        ({ name, create, enabled }) => typeof name === 'string' && create !== false && enabled !== false,
      )
      .map((entry) => `${kind}/${textAt(entry, 'name')}`),
  );
}

export function staysInChart(subject: Subject, message: string): Finding {
  return leftInPlace(subject, message, 'It stays there: switching it off in the chart would prune it.');
}

/** A wrapper chart often holds its classes as templates with nothing to fill in. */
function isTemplate(file: string, cwd: string): boolean {
  const path = resolve(cwd, file);
  const chart = file === STDIN ? undefined : findUp(dirname(path), 'Chart.yaml');
  return chart !== undefined && isInside(join(chart, 'templates'), path);
}

/** Why a class, namespace or project stays with its maker, if it has one. */
export function otherMaker(
  resource: WrittenResource,
  releases: readonly Release[],
  cwd: string,
): Finding | undefined {
  const { object, target, file } = resource;
  const stays = (message: string): Finding => staysInChart(resource, message);
  const release = releases.find(
    (one) => chartClasses(one).includes(target) || tracks(one.application, resource),
  );
  if (release) return stays(`The chart of ${release.target} makes it.`);
  if (isTemplate(file, cwd)) return stays('Its file is a template of a chart.');
  const labels = mapAt(object.metadata, 'labels');
  const helmRelease = annotationOf(object, 'meta.helm.sh/release-name');
  if (helmRelease !== undefined) return stays(`The Helm release ${helmRelease} makes it.`);
  if (labels['app.kubernetes.io/managed-by'] === 'Helm' || 'helm.sh/chart' in labels)
    return stays('Its labels say that a chart makes it.');
  const mark =
    textAt(object.metadata, 'ownerReferences.0.kind') ??
    Object.keys({ ...labels, ...mapAt(object.metadata, 'annotations') }).find((key) =>
      CONTROLLER_MARKS.test(key),
    );
  return mark === undefined
    ? undefined
    : leftInPlace(
        resource,
        `A controller keeps it (${mark}).`,
        'It stays there: two owners would undo each other.',
      );
}
