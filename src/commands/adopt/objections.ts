import { Cluster } from '../../../core/cluster';
import { mapAt, textAt } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import { finding, type Finding } from '../../../core/finding';
import { matchesGlob } from '../../../core/glob';
import type { Release } from '../../../core/release';
import type { WrittenResource } from '../../load/manifests/documents';
import { literalSecret } from '../../rules/input/literal-secret';
import type { ChartApplication } from './applications';
import { userMetadata } from './metadata';
import { leftInPlace, notAdopted } from './notes';
import type { AdoptOptions } from './options';
import { isReserved, type Placement } from './placement';

/* Reasons to leave an object behind that show before any draft is made. */

export function secretsIn(resource: WrittenResource, facts: ClusterFacts, release?: Release): Finding[] {
  const { object } = resource;
  // The last applied configuration is not adopted, so what it holds does not count.
  const [labels, annotations] = [userMetadata(object, 'labels'), userMetadata(object, 'annotations')];
  const resources = [
    { ...resource, object: { ...object, metadata: { ...object.metadata, labels, annotations } } },
  ];
  return literalSecret
    .cluster(
      new Cluster({ facts, written: resources, releases: release ? [release] : [], isComplete: false }),
    )
    .map((one) => ({
      ...finding(literalSecret, one.subject, one),
      message: `${one.message} The ${object.kind} is not adopted.`,
    }));
}

export function placeObjection(
  { application }: ChartApplication,
  { namespace, namePrefix }: Placement,
): Finding | undefined {
  const { name } = application.object.metadata;
  const home = textAt(application.object, 'metadata.namespace') || namespace;
  if (home !== namespace)
    return notAdopted(
      application,
      `It is in ${home}, and the Applications of one cluster are all in ${namespace}.`,
    );
  if (!name.startsWith(namePrefix))
    return notAdopted(
      application,
      `Its name lacks the cluster's prefix ${namePrefix}, so it would be renamed.`,
    );
  if (!isReserved(name.slice(namePrefix.length))) return undefined;
  return notAdopted(
    application,
    'A component cannot have its name: default and storage-* are reserved, and keys that start with x- are ignored.',
    'Rename the Application with helm.releaseName kept, and adopt again.',
  );
}

export function classObjection(resource: WrittenResource, facts: ClusterFacts): Finding | undefined {
  const { kind, metadata } = resource.object;
  if (kind === 'StorageClass' && facts.builtinClasses.some(({ name }) => name === metadata.name))
    return leftInPlace(
      resource,
      'The distribution manages it.',
      'It stays there: two owners would undo each other.',
    );
  if (kind === 'StorageClass' && metadata.name.startsWith('x-'))
    return notAdopted(
      resource,
      'A cluster file ignores keys that start with x-, so no class can have its name.',
    );
  const [key] =
    Object.entries(mapAt(resource.object, 'parameters')).find(
      ([, value]) => typeof value !== 'string' && value !== null,
    ) ?? [];
  if (key === undefined) return undefined;
  const message = `The parameter ${key} is not a string, so the API server refuses the class.`;
  return {
    ...notAdopted(resource, message, 'Quote it, and adopt again.'),
    ...resource.locate(['parameters', key]),
  };
}

export function leftOut(resource: WrittenResource, { only, skip = [] }: AdoptOptions): Finding | undefined {
  const { kind, metadata } = resource.object;
  if (skip.some((glob) => matchesGlob(glob, resource.target)))
    return leftInPlace(resource, '--skip names it.');
  if (kind.startsWith('Application') && only?.every((glob) => !matchesGlob(glob, metadata.name)))
    return leftInPlace(resource, '--only does not name it.');
  if (kind !== 'ApplicationSet') return undefined;
  const hint = 'To move its Applications, delete it with --cascade=orphan and adopt them from the cluster.';
  return notAdopted(resource, 'Only Argo CD can tell which Applications an ApplicationSet makes.', hint);
}
