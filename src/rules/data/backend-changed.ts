import { driverBehind, driverOf } from '../../../charts/drivers/lookup';
import { forEachScalar, formatPath, sameData, textAt, valueAt, type Path } from '../../../core/data';
import { fieldLine } from '../../../core/differences';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { podTemplate, podVolume, type PodVolume } from '../../../core/kubernetes/workload';
import type { StorageClass } from '../../../core/kubernetes/storage-class';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isStorageClass, type ClassResource, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { withoutTrailingSlash } from '../../../core/text';
import { movedSettings } from '../drivers/settings';
import { setupsOf } from '../drivers/setups';
import { changedProperty } from '../drivers/release-changes';

/** How drivers without a file of their own tend to say where the data is: in a class, and in their values. */
const USUAL_PARAMETERS =
  'server share source path fileSystemId clusterID pool fsName poolname volgroup'.split(' ');
const USUAL_VALUE =
  /(server|portal|share|export|pool|dataset(parent)?name|(base|data)path|paths|filesystemid|clusterid|monitors|sharehost)(\[\d+\])?$/i;
const UNRELATED_VALUE = /ingress|image|probe|metrics|monitor\b|log|proxy/i;

function inClass({ before, after }: Required<Pair<ClassResource>>, comparison: Comparison): Risk[] {
  const classes = driverBehind(after, comparison.after).driver?.classes;
  const keys = classes ? (classes.backend ?? []) : USUAL_PARAMETERS;
  const backendOf = ({ parameters }: StorageClass): unknown =>
    Object.fromEntries(
      Object.entries(parameters).flatMap(([key, value]) =>
        keys
          .filter((one) => one.toLowerCase() === key.toLowerCase())
          .map((one) => [one, withoutTrailingSlash(value)]),
      ),
    );
  const states = [backendOf(before), backendOf(after)] as const;
  const moved = comparison.masker.compare(...states);
  if (moved[0] === undefined) return [];
  return [
    {
      subject: after,
      states,
      at: ['parameters', moved[0].path],
      message: `The backend changes (${moved.map(fieldLine).join('; ')}). No data moves: existing volumes keep the old one, and are cut off if it goes.`,
      hint: 'Add a class for the new backend, move the claims one by one, and keep the old backend until then.',
    },
  ];
}

/** Where the volumes of a pod, or a PersistentVolume, keep data that outlives them, by the volume's name. */
function storesOf({ object: { spec } }: Resource): Map<string, string> {
  const describe = ({ nfs, persistentVolumeClaim: claim }: PodVolume): string =>
    nfs ? `${nfs.server}:${nfs.path}` : claim ? `the claim ${claim.claimName}` : '';
  // Whatever the kind, since an operator's own kinds have pod templates too.
  const volumes = [...podTemplate(valueAt(spec, 'template')).pod.volumes, podVolume(spec)];
  return new Map(volumes.map((volume) => [volume.name, describe(volume)]));
}

/** The volumes, by name, whose claim or export the object no longer uses. */
export function volumesLeft({ before, after }: Required<Pair<Resource>>): [name: string, store: string][] {
  if (driverOf(after.renderedBy)?.chart?.backend) return [];
  const fresh = [...storesOf(after).values()];
  return [...storesOf(before)].filter(([, store]) => store !== '' && !fresh.includes(store));
}

function inVolumes({ before, after }: Required<Pair<Resource>>): Risk[] {
  const [left, fresh] = [volumesLeft({ before, after }), storesOf(after)];
  if (left.length === 0) return [];
  const states = [
    left.map(([, store]) => store),
    left.map(([name]) => fresh.get(name) || 'nothing that lasts'),
  ] as const;
  return [
    {
      subject: after,
      states,
      message: `Instead of ${states[0].join(', ')}, ${after.target} uses ${states[1].join(', ')}. The data there is left behind.`,
      hint: 'Copy the data first, or keep the old volume.',
    },
  ];
}

/** Only the names of its values can hint at where an unknown driver keeps data, so this is never more than a warning. */
function inUnknownValues({ before, after }: Required<Pair<Release>>, cluster: Cluster): Risk[] {
  const name = after.application.component?.name;
  const isStorageOfRelease = ({ kind, renderedBy, component }: Resource): boolean =>
    /^(StorageClass|CSIDriver)$/.test(kind) &&
    (renderedBy === after || (!renderedBy && name !== undefined && component?.name === name));
  if (driverOf(after) || !cluster.resources.some(isStorageOfRelease)) return [];
  const known = setupsOf(cluster)
    .filter(({ subject }) => subject === after)
    .flatMap(({ storage }) => storage.backend ?? []);
  const isKnown = (path: Path): boolean =>
    known.some(({ key }) => formatPath(path.filter((step) => typeof step === 'string')).includes(key));
  const moved: Path[] = [];
  forEachScalar(before.values, (scalar, path) => {
    const isBackend =
      typeof scalar === 'string' &&
      USUAL_VALUE.test(formatPath(path)) &&
      !UNRELATED_VALUE.test(formatPath(path));
    if (isBackend && !isKnown(path) && !sameData(scalar, valueAt(after.values, path))) moved.push([...path]);
  });
  if (moved[0] === undefined) return [];
  const valuesOf = ({ values }: Release): unknown => moved.map((path) => valueAt(values, path));
  return [
    {
      subject: after,
      states: [valuesOf(before), valuesOf(after)],
      at: ['values', ...moved[0]],
      severity: 'warning',
      message: `By its name, ${moved.map(formatPath).join(', ')} says where the data is. If so, existing volumes stay behind.`,
      hint: 'Add a second component for a new backend, and move the claims one by one.',
    },
  ];
}

export const backendChanged: Rule = {
  id: 'backend-changed',
  stage: 'diff',
  severity: 'error',
  why: 'The server, path, dataset, portal or cluster id changes, in a class, a volume, the values of a chart or the configuration of a driver. Existing volumes keep the old one, and no data moves. It is a warning when only the name of a value suggests it, or when existing volumes may go on working.',
  fix: 'Add a second class or component for the new backend, and move the claims one by one.',
  change: (comparison) => [
    ...comparison.inBoth(isStorageClass).flatMap((pair) => inClass(pair, comparison)),
    ...changedProperty(comparison, {
      name: 'export',
      of: (release) =>
        driverOf(release)
          ?.chart?.backend?.map((key) => withoutTrailingSlash(textAt(release.installation.values, key) ?? ''))
          .join(':'),
      at: ['server'],
      followsRenames: true,
      effect: 'No data moves: existing volumes keep the old one, and removing one acts on the new export.',
      hint: 'Add a second component for the new export, and move the claims one by one.',
    }),
    ...movedSettings(comparison, 'backend'),
    ...inBoth(comparison.objects).flatMap(inVolumes),
    ...[...inBoth(comparison.releases), ...comparison.renamed].flatMap((pair) =>
      inUnknownValues(pair, comparison.after),
    ),
  ],
};
