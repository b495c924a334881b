import { driverOfProvisioner } from '../../../charts/drivers';
import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import type { Cluster } from '../../../core/cluster';
import { findPath, mapsAt, textsAt, unique } from '../../../core/data';
import { skipped, type Finding, type Skipped } from '../../../core/finding';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/release';
import { isWorkload, type Resource } from '../../../core/resource';
import { nearest } from '../../../core/suggest';
import { legacyFinding } from '../legacy';

/** A provisioner without a CSIDriver gets its name from an argument, a variable or a configuration file. */
function isConfigured(provisioner: string, resources: readonly Resource[]): boolean {
  const settings = [
    ...resources
      .filter(isWorkload)
      .flatMap(({ containers }) => containers.map(({ command, args, env }) => [command, args, env])),
    ...resources.filter(({ kind }) => kind === 'ConfigMap').map(({ object }) => object.data),
  ];
  return (
    findPath(
      settings,
      (scalar) => typeof scalar === 'string' && scalar.split(/[\s="',]+/).includes(provisioner),
    ) !== undefined
  );
}

/** An operator registers its drivers at run time, and some provisioners have their name compiled in. */
function hidesItsProvisioners(release: Release, resources: readonly Resource[]): boolean {
  const own = resources.filter(({ renderedBy }) => renderedBy === release);
  const mayCreate = (resource: string): boolean =>
    own
      .filter(({ kind }) => kind === 'ClusterRole')
      .flatMap(({ object }) => mapsAt(object, 'rules'))
      .some(
        (rule) =>
          textsAt(rule, 'resources').some((one) => [resource, '*'].includes(one)) &&
          textsAt(rule, 'verbs').some((one) => ['create', '*'].includes(one)),
      );
  return (
    !driverOf(release) &&
    (mayCreate('csidrivers') ||
      (mayCreate('persistentvolumes') && own.filter(({ kind }) => kind === 'CSIDriver').length === 0))
  );
}

export function missingProvisioners(model: Cluster, unrendered: readonly Release[]): (Finding | Skipped)[] {
  const { resources, releases, facts, isComplete } = model;
  const classes = resources.filter(({ kind }) => kind === 'StorageClass');
  const provided = unique([
    ...resources.filter(({ kind }) => kind === 'CSIDriver').map(({ object }) => object.metadata.name),
    ...releases.flatMap((release) => providedBy(release) ?? []),
    ...classes.filter(({ renderedBy }) => renderedBy).map(({ object }) => provisionerOf(object)),
    ...facts.builtinProvisioners,
  ]);
  const opaque = [...unrendered, ...releases.filter((release) => hidesItsProvisioners(release, resources))];
  const isUnread = (application: Resource): boolean =>
    !releases.some((release) => release.application.object === application.object);
  const mayLieElsewhere =
    !isComplete &&
    (releases.length === 0 || resources.filter(({ kind }) => kind === 'Application').some(isUnread));
  return [...classes, ...resources.filter(({ kind }) => kind === 'VolumeSnapshotClass')].flatMap(
    (resource): (Finding | Skipped)[] => {
      const provisioner = provisionerOf(resource.object);
      if (
        provisioner.startsWith('kubernetes.io/') ||
        provided.includes(provisioner) ||
        isConfigured(provisioner, resources)
      )
        return [];
      const sameDriver = releases.find(
        (one) => driverOf(one) && driverOf(one) === driverOfProvisioner(provisioner),
      );
      const meant = (sameDriver && providedBy(sameDriver)) ?? nearest(provisioner, provided, 2);
      if (meant === undefined && (opaque.length > 0 || mayLieElsewhere)) {
        return [
          skipped(
            resource,
            'Its provisioner may come from an operator, or from something that is not rendered here.',
          ),
        ];
      }
      return [
        legacyFinding('missing-provisioner', resource, {
          at: ['provisioner'],
          severity: isComplete || meant ? 'error' : 'warning',
          message: `Nothing in the ${isComplete ? 'cluster' : 'input'} provides ${provisioner}, so claims of this class would stay Pending.`,
          hint: meant
            ? `Did you mean ${meant}?`
            : `Add its driver.${provided.length > 0 ? ` Provided are: ${provided.join(', ')}.` : ''}`,
        }),
      ];
    },
  );
}
