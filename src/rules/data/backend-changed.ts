import { driverBehind, driverOf, providedBy } from '../../../charts/drivers/lookup';
import { forEachScalar, formatPath, toPath, unique, valueAt, type Data } from '../../../core/data';
import { inBoth, type Pair } from '../../../core/fate/transition';
import { joinPath } from '../../../core/kubernetes/mounts';
import { podTemplate, podVolume } from '../../../core/kubernetes/workload';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Release } from '../../../core/model/release';
import { isStorageClass, isWorkload, type ClassResource, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { isMisspelling } from '../../../core/suggest';
import { spelledAs } from '../../../systems/common/pitfalls';
import { RENAMED, type StorageSetting } from '../../../systems/common/system';
import { changedProperty, lostItems, systemSettings, type ComparedSettings } from '../drivers/settings';
import { setupsOf, type LocatedSetup } from '../drivers/setups';
import { switchesToCopy } from './copies';
import { rebindingFrom } from './rebindings';
import { keepsFolders } from './same-storage';

/** The usual names by which unknown drivers say where the data is, in a class and in their values. */
const USUAL_PARAMETERS =
  'server share source path fileSystemId clusterID pool fsName poolname volgroup'.split(' ');
const USUAL_VALUE =
  /(server|portal|share|export|pool|dataset(parent)?name|(base|data)path|paths|filesystemid|clusterid|monitors|sharehost)(\[\d+\])?$/i;
const UNRELATED_VALUE = /ingress|image|probe|metrics|monitor\b|log|proxy/i;

const IN_CLASS = {
  fallback: '',
  effect: 'No data moves: existing volumes keep the old one, and are cut off if it is removed.',
  safeWay:
    'Add a class for the new backend, move the claims one by one, and keep the old backend until then.',
};

/** Only the name of the value hints at its meaning, so this is never more than a warning. */
const IN_UNKNOWN_VALUES = {
  fallback: '',
  severity: 'warning',
  effect: 'By its name, that says where the data is. If so, existing volumes stay behind.',
  safeWay: 'Add a second component for a new backend, and move the claims one by one.',
} as const;

const VOLUMES: StorageSetting = {
  key: 'volumes',
  label: 'the storage',
  describe: (item) => item.replace(/^PersistentVolumeClaim\//, 'the claim '),
  items: ({ values }) => Object.values(values).map(String),
  effect: 'The old data is left behind.',
  safeWay: 'Copy the data first, or keep the old volume.',
};

function compare<T extends Release | Resource>(
  { before, after }: Required<Pair<T>>,
  settings: readonly StorageSetting[],
  valuesOf: (subject: T) => Data,
): ComparedSettings {
  const setupOf = (subject: T): LocatedSetup => ({ subject, values: valuesOf(subject) });
  return { before: setupOf(before), after: setupOf(after), settings };
}

function classParameters(pair: Required<Pair<ClassResource>>, cluster: Cluster): ComparedSettings {
  const { driver } = driverBehind(pair.after, cluster);
  const keys = driver ? (driver.system?.storage?.classBackend ?? []) : USUAL_PARAMETERS;
  const settings = keys.map((key) => ({ ...IN_CLASS, key: ['parameters', key] }));
  return compare(pair, settings, ({ parameters }) => ({ parameters: spelledAs(keys, parameters) }));
}

/** The claims and NFS exports of a pod or a PersistentVolume, by the names of the volumes. */
export function persistentVolumesOf({ object: { spec } }: Resource): Record<string, string> {
  // Any kind counts, since an operator's own kinds have pod templates too.
  const volumes = [...podTemplate(valueAt(spec, 'template')).pod.volumes, podVolume(spec)];
  return Object.fromEntries(
    volumes.flatMap(({ name, nfs, persistentVolumeClaim: claim }) => {
      if (nfs) return [[name, `${nfs.server}:${joinPath(nfs.path ?? '')}`]];
      return claim ? [[name, `PersistentVolumeClaim/${claim.claimName}`]] : [];
    }),
  );
}

const MISSPELT_CLAIM: StorageSetting = {
  ...VOLUMES,
  severity: 'warning',
  effect: 'Git has no claim of the old name, so this looks like the repair of a typo.',
  safeWay: 'If a claim of that name was made by hand, copy its data first.',
};

const COPIED_CLAIM: StorageSetting = {
  ...VOLUMES,
  severity: 'warning',
  effect: 'The base had both claims, with the writers stopped. Git cannot show whether the data was copied.',
  safeWay: 'Merge this only once the copy is complete and verified, and keep the old claim until then.',
};

const NEW_TYPO: StorageSetting = {
  ...VOLUMES,
  effect: 'Git has no claim of the new name, so this looks like a typo, and the pod stays Pending.',
  safeWay: 'Keep the old name.',
};

/** Whether the change only corrects a misspelt claim name to that of a claim that the base already had. */
export function repairsClaimName(
  oldName: string | undefined,
  newName: string | undefined,
  workload: Resource,
  { claims }: Cluster,
): boolean {
  const isDeclared = (wanted: string): boolean =>
    claims.some(({ name, namespace }) => name === wanted && namespace === workload.namespace);
  return (
    !!oldName && !!newName && isMisspelling(oldName, newName) && isDeclared(newName) && !isDeclared(oldName)
  );
}

function volumes(pair: Required<Pair<Resource>>, comparison: Comparison): ComparedSettings | [] {
  const { before, after } = comparison;
  if (driverOf(pair.after.renderedBy)?.system?.storage?.mountsBackend) return [];
  const claimIn = (volume = ''): string | undefined => /^PersistentVolumeClaim\/(.+)/.exec(volume)?.[1];
  const current = persistentVolumesOf(pair.after);
  const isReboundTo = (name: string | undefined, newName: string | undefined): boolean => {
    const to = name && rebindingFrom({ name, namespace: pair.before.namespace }, comparison)?.to;
    return !!to && to.name === newName && to.namespace === pair.after.namespace;
  };
  const changes = Object.entries(persistentVolumesOf(pair.before))
    .filter(([name, old]) => old !== current[name] && !keepsFolders(pair.before, name, comparison))
    .map(([name, old]) => ({ from: claimIn(old), to: claimIn(current[name]) }))
    .filter(({ from, to }) => !isReboundTo(from, to));
  if (changes.length === 0) return [];
  if (changes.every(({ from, to }) => switchesToCopy(from, to, pair.after, comparison)))
    return compare(pair, [COPIED_CLAIM], persistentVolumesOf);
  const isRepair = changes.every(({ from, to }) => repairsClaimName(from, to, pair.after, before));
  const repairsTypo = changes.every(({ from, to }) => repairsClaimName(to, from, pair.after, after));
  const setting = repairsTypo ? NEW_TYPO : VOLUMES;
  return compare(pair, [isRepair ? MISSPELT_CLAIM : setting], persistentVolumesOf);
}

/** The values with a usual name, in a release that has storage but no known driver. */
function unknownValues({ before, after }: Required<Pair<Release>>, cluster: Cluster): ComparedSettings[] {
  const name = after.application.component?.name;
  const isStorageOfRelease = ({ kind, renderedBy, component }: Resource): boolean =>
    /^(StorageClass|CSIDriver)$/.test(kind) &&
    (renderedBy === after || (!renderedBy && name !== undefined && component?.name === name));
  if (driverOf(after) || !cluster.resources.some(isStorageOfRelease)) return [];
  const knownKeys = setupsOf(cluster)
    .filter(({ subject }) => subject === after)
    .flatMap(({ storage }) => storage.backend?.map(({ key }) => formatPath(toPath(key))) ?? []);
  const settings: StorageSetting[] = [];
  forEachScalar(before.values, (scalar, path) => {
    const text = formatPath(path);
    if (typeof scalar !== 'string' || !USUAL_VALUE.test(text) || UNRELATED_VALUE.test(text)) return;
    const withoutIndexes = formatPath(path.filter((step) => typeof step === 'string'));
    if (!knownKeys.some((key) => withoutIndexes.includes(key)))
      settings.push({ ...IN_UNKNOWN_VALUES, key: [...path] });
  });
  return [compare({ before, after }, settings, ({ values }) => values)];
}

export const backendChanged = defineRule('backend-changed', 'diff', {
  why: 'The server, path, dataset, portal or cluster id changes, in a class, a volume, the values of a chart or the configuration of a driver. Existing volumes keep the old value, and no data moves. It is a warning when only the name of a value suggests it, when existing volumes may go on working, or when a stopped workload switches to a claim that the base already had, which may hold a copy.',
  fix: 'Add a second class or component for the new backend, and move the claims one by one.',
  change(comparison) {
    const { after, objects, releases, renamed } = comparison;
    const compared = [
      ...comparison.inBoth(isStorageClass).map((pair) => classParameters(pair, after)),
      ...systemSettings(comparison, 'backend'),
      ...inBoth(objects).flatMap((pair) => volumes(pair, comparison)),
      ...[...inBoth(releases), ...renamed].flatMap((pair) => unknownValues(pair, after)),
    ];
    return lostItems(compared, comparison);
  },
});

const OF_CLASS = {
  key: 'provisioner',
  label: 'the provisioner',
  effect: 'Existing volumes keep the old one, and are cut off if it is removed.',
  safeWay: 'Add a class under a new name, and keep the old driver.',
};

/** The provisioner that a release runs. This is for systems that do not declare which value sets the name. */
function provisionerRunBy(release: Release, rendered: readonly Resource[]): string | undefined {
  if (driverOf(release)?.system?.storage?.names) return undefined;
  const named = rendered
    .filter(isWorkload)
    .flatMap(({ containers }) => containers.flatMap(({ env }) => env))
    .flatMap(({ name, value }) => (name === 'PROVISIONER_NAME' && value) || []);
  return providedBy(release) ?? (unique(named).join(', ') || undefined);
}

export const provisionerChanged = defineRule('provisioner-changed', 'diff', {
  why: 'Existing volumes refer to the old provisioner. Without it they cannot be deleted or expanded, and CSI volumes cannot be mounted.',
  fix: 'Keep the name, or run both until the old volumes are gone.',
  change(comparison) {
    const classes = comparison
      .inBoth(isStorageClass)
      .map((pair) => ({ ...compare(pair, [OF_CLASS], ({ object }) => object), mayBeRefused: true }));
    const { effect, safeWay: hint } = RENAMED;
    return [
      ...lostItems([...classes, ...systemSettings(comparison, 'names')], comparison),
      ...changedProperty(comparison, {
        name: 'provisioner',
        of: provisionerRunBy,
        at: ['provisioner'],
        effect,
        hint,
      }),
    ];
  },
});
