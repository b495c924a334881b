import { isArgocd } from '../../../core/argocd/application';
import { groupBy, sameData, unique } from '../../../core/data';
import type { ClusterFacts } from '../../../core/facts';
import { fileSubject, type Finding } from '../../../core/finding';
import { groupKindOf } from '../../../core/kubernetes/object';
import type { Release } from '../../../core/release';
import { isApplication } from '../../../core/resource';
import { listed } from '../../../core/text';
import type { Checkout } from '../../load/manifests/checkout';
import type { WrittenResource } from '../../load/manifests/documents';
import { releasesOf } from '../../load/manifests/releases';
import { readApplication, type ChartApplication } from './applications';
import { otherMaker } from './makers';
import { leftInPlace, notAdopted, sift } from './notes';
import { classObjection, leftOut, placeObjection, secretsIn } from './objections';
import type { AdoptOptions } from './options';
import { isGenerated, ownApplications, type OwnApplication } from './own-objects';
import { clusterOf, type Placement } from './placement';
import { scopeOf } from './scope';
import { syncsBy, type Syncs } from './syncers';
import { PROJECT_LISTS, viewOf } from './views';

/** The part of the input that may go into the cluster file. The proof has the last word. */
export interface Selection {
  readonly placement: Placement;
  readonly charts: readonly ChartApplication[];
  readonly projects: readonly WrittenResource[];
  /** StorageClasses and VolumeSnapshotClasses. */
  readonly classes: readonly WrittenResource[];
  readonly namespaces: readonly WrittenResource[];
  readonly own: readonly OwnApplication[];
  /** Why the rest stays out. */
  readonly notes: readonly Finding[];
}

const READ_KINDS = [
  'argoproj.io/Application',
  'argoproj.io/ApplicationSet',
  'argoproj.io/AppProject',
  'storage.k8s.io/StorageClass',
  'snapshot.storage.k8s.io/VolumeSnapshotClass',
  '/Namespace',
];

function isRead({ object }: WrittenResource): boolean {
  const { group, kind } = groupKindOf(object);
  return READ_KINDS.includes(`${group}/${kind}`);
}

function otherKinds(resources: readonly WrittenResource[]): Finding[] {
  return Array.from(groupBy(resources, ({ file }) => file).values(), (objects) => {
    const [first] = objects;
    const subject = objects.length === 1 ? first : fileSubject(first.file, '', first.locate([]).line);
    return leftInPlace(
      subject,
      `A cluster file has no place for ${listed(objects.map(({ target }) => target))}.`,
    );
  });
}

/** Of equal copies one is enough. Between different ones, nothing says which runs. */
function withoutTwins<T>(
  items: readonly T[],
  notes: Finding[],
  read: (item: T) => [WrittenResource, Release?],
): T[] {
  return [...groupBy(items, (item) => read(item)[0].target).values()].flatMap(([first, ...others]) => {
    const view = (item: T): unknown => {
      const { essential, incidental } = viewOf(read(item)[0].object, read(item)[1]);
      return [essential, PROJECT_LISTS.map((key) => incidental[key])];
    };
    if (others.every((other) => sameData(view(other), view(first)))) return [first];
    const places = [first, ...others]
      .map((item) => read(item)[0].locate([]))
      .map(({ file, line }) => `${file}:${line}`);
    const message = `The input has it in ${places.length} forms that differ: ${listed(places)}.`;
    notes.push(
      notAdopted(read(first)[0], message, 'Name only the one that runs, or pipe in what Kustomize builds.'),
    );
    return [];
  });
}

/** An Application of the input, adopted or not, and a test for what it syncs. */
type Syncer = readonly [WrittenResource, Syncs];

function asParent(
  { application, release }: ChartApplication,
  syncers: readonly Syncer[],
): Finding | undefined {
  const [, syncs] = syncers.find(([one]) => one === application) ?? [];
  const hasChildren = syncers.some(([one]) => one.target !== application.target && syncs?.(one));
  return hasChildren || release.chartName === 'argocd-apps'
    ? leftInPlace(application, 'Its chart makes other Applications: it is an app of apps.')
    : undefined;
}

/** Throws a Failure when the input is for several clusters. */
export function select(
  resources: readonly WrittenResource[],
  facts: ClusterFacts,
  checkout: Checkout,
  cwd: string,
  options: AdoptOptions,
): Selection {
  const notes = otherKinds(resources.filter((one) => !isRead(one)));
  const allOwn = ownApplications(resources);
  const isOwn = ({ object }: WrittenResource): boolean =>
    object.kind.startsWith('App') &&
    allOwn.some(({ resource }) => resource.object.metadata.name === object.metadata.name);
  const wanted = sift(
    resources.filter((one) => isRead(one) && !isOwn(one)),
    notes,
    (one) => leftOut(one, options),
  );
  const ofKinds = (...kinds: string[]): WrittenResource[] =>
    wanted.filter(({ object }) => kinds.includes(object.kind));
  const classes = ofKinds('StorageClass', 'VolumeSnapshotClass');
  const syncers = resources
    .filter((one) => isArgocd(one.object, 'Application') && !isOwn(one))
    .map((one): Syncer => [one, syncsBy(one, checkout, cwd)]);

  const read = ofKinds('Application').map((one) => readApplication(one, checkout));
  notes.push(...read.filter((one) => 'rule' in one));
  const charts = sift(
    read.filter((one) => 'release' in one),
    notes,
    (one) => asParent(one, syncers),
  );
  const deploying = [
    ...charts.map(({ application }) => application),
    ...syncers.filter(([, syncs]) => classes.some(syncs)).map(([one]) => one),
  ];
  const { cluster, placement, own } = scopeOf(
    unique(deploying, (one) => one),
    allOwn,
    facts,
    options.destination,
  );
  const elsewhere = (resource: WrittenResource, through: readonly WrittenResource[]): Finding | undefined =>
    cluster === undefined || through.length === 0 || through.some((one) => clusterOf(one) === cluster)
      ? undefined
      : leftInPlace(resource, `It is for another cluster than ${cluster}.`);
  for (const { resource, prefix } of allOwn)
    if (prefix !== own[0]?.prefix)
      notes.push(leftInPlace(resource, 'It belongs to another cluster of Stowage.'));

  const releases = syncers.flatMap(([one]) =>
    isApplication(one) && clusterOf(one) === cluster ? releasesOf(one, checkout) : [],
  );
  const inCluster = (items: readonly WrittenResource[]): WrittenResource[] =>
    sift(items, notes, (item) =>
      elsewhere(
        item,
        syncers.filter(([, syncs]) => syncs(item)).map(([one]) => one),
      ),
    );
  const free = (items: readonly WrittenResource[]): WrittenResource[] =>
    sift(
      withoutTwins(items, notes, (one) => [one]),
      notes,
      (one) => (isGenerated(one) ? undefined : otherMaker(one, releases, cwd)),
    );
  const placed = sift(
    charts,
    notes,
    (one) => elsewhere(one.application, [one.application]) ?? placeObjection(one, placement),
  );
  const distinct = withoutTwins(placed, notes, ({ application, release }) => [application, release]);
  return {
    placement,
    charts: sift(distinct, notes, ({ application, release }) => secretsIn(application, facts, release)),
    projects: free(ofKinds('AppProject')),
    classes: sift(
      free(inCluster(classes)),
      notes,
      (one) => classObjection(one, facts) ?? secretsIn(one, facts),
    ),
    namespaces: free(inCluster(ofKinds('Namespace'))),
    own,
    notes,
  };
}
