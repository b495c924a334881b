import type { Drivers } from '../../../charts/drivers';
import type { Driver } from '../../../charts/drivers/driver';
import { driverOf, driversOf, allProvidedBy } from '../../../charts/drivers/lookup';
import { classOptions } from '../../../charts/objects/classes';
import { parameterKey, planClass, type AnyDriverClasses } from '../../../charts/plan/classes';
import { snapshotProps } from '../../../charts/props/component';
import { classProps, driverClassDefaults } from '../../../charts/props/storage-class';
import { syncOptionsOf } from '../../../core/argocd/names';
import { findPath, getOwn, type Data } from '../../../core/data';
import { finding, type Finding } from '../../../core/finding';
import { DEFAULT_CLASS } from '../../../core/kubernetes/object';
import type { SnapshotClass, StorageClass } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/model/release';
import {
  isSnapshotClass,
  isStorageClass,
  type ClassResource,
  type Resource,
} from '../../../core/model/resource';
import type { JsonSchema } from '../../load/config/coerce';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import { defined, fits, omit, stated, withoutBlanks } from './cluster-file';
import { isGenerated } from './input';
import { cannotAdopt } from './left-behind';
import { ownAnnotations, userMetadata } from './metadata';
import type { Selection } from './selection';

/* Which component a class joins, and how it is written there. */

export type AnyClass = Resource & (StorageClass | SnapshotClass);

/** Words that say nothing about which driver a name stands for. */
const FILLER =
  /^(|chart|cluster|com|csi|dev|driver|external|helm|io|k8s|kubernetes|net|operator|org|provisioner|sigs|storage)$/;

/** driver.longhorn.io is like longhorn, and ebs.csi.aws.com is like aws-ebs-csi-driver but not aws-efs-csi-driver. */
function isNamedLike({ chartName }: Release, provisioner: string, drivers: Drivers): boolean {
  const words = (name: string): string[] => name.split(/[^a-z0-9]+/).filter((word) => !FILLER.test(word));
  const [chart, parts] = [words(chartName.toLowerCase()), words(provisioner.toLowerCase())];
  const hasAllWords = chart.every((word) => parts.includes(word));
  const known = drivers.ofProvisioner(provisioner);
  if (known) return drivers.ofChart(chartName) === known || (chart.length > 1 && hasAllWords);
  if (provisioner.startsWith('kubernetes.io/')) return false;
  return chart.length > 0 && (hasAllWords || chart[0] === parts[0]);
}

/**
 * The releases that may run the class's provisioner, the likeliest first.
 * The generated class is the same under any component, so a guess by name risks nothing.
 */
export function likelyProviders(resource: AnyClass, { releases, provisioners, facts }: Selection): Release[] {
  const { provisioner } = resource;
  const providers = releases.filter((release) => allProvidedBy(release).includes(provisioner));
  const unknown = releases.filter((release) => !driverOf(release) || release.valuesKey !== undefined);
  return [
    ...releases.filter(({ application }) => provisioners.includes(`${provisioner}=${application.name}`)),
    ...providers.filter(({ application }) => application.name.endsWith(resource.name)),
    ...providers,
    ...unknown.filter(({ values }) => findPath(values, (scalar) => scalar === provisioner)),
    ...unknown.filter((release) => isNamedLike(release, provisioner, driversOf(facts))),
    // Stowage's own output does not say which `helm` component had the class, but one did.
    ...(isGenerated(resource) ? [...unknown, ...releases] : []),
  ];
}

export function withoutProvider(resource: AnyClass, drivers: Drivers): Finding {
  const { provisioner } = resource;
  if (provisioner === '') return cannotAdopt(resource, 'has no provisioner, so the API server refuses it.');
  const hint = drivers.ofProvisioner(provisioner)
    ? "Keep its manifest, or adopt it together with its driver's Application."
    : `Keep its manifest. If an adopted Application runs the driver, add --provisioner ${provisioner}=APPLICATION.`;
  const message = `No adopted Application is known to run ${provisioner}, and a class belongs to its driver.`;
  return finding(ADOPT_RULES['not-adopted'], resource, { message, hint });
}

/** The type without a chart that is for this provisioner, such as `static`. */
export function chartlessDriver(resource: Resource, drivers: Drivers): Driver | undefined {
  const driver = isStorageClass(resource) ? drivers.ofProvisioner(resource.provisioner) : undefined;
  return driver?.chart ? undefined : driver;
}

/** The typed props that give exactly the class's parameters, as far as there are such. */
function driverProps({ provisioner, parameters }: StorageClass, classes: AnyDriverClasses): Data {
  const entries = Object.entries(classes.parameters ?? {}).map(([prop, key = '']): [string, unknown] => {
    const [text, field] = [getOwn(parameters, key), classes.props[prop] as JsonSchema];
    const value = field.type === 'integer' ? Number(text) : field.type === 'boolean' ? text === 'true' : text;
    return [prop, String(value) === text && fits(field, value) ? value : undefined];
  });
  return defined({ ...('provisioner' in classes.props && { provisioner }), ...Object.fromEntries(entries) });
}

function classConfig(resource: ClassResource, classes: AnyDriverClasses, type: string, shared: Data): Data {
  const { object, parameters: given, reclaimPolicy, volumeBindingMode } = resource;
  const props = driverProps(resource, classes);
  const typed = planClass('', props, classes, { type }).parameters;
  const unwanted = Object.keys(typed).filter((key) => parameterKey(classes, given, key) === undefined);
  // What the props do not give, and a null for each that they give and the class lacks.
  const parameters = Object.fromEntries([
    ...Object.entries(given).filter(([key, value]) => getOwn(typed, key) !== value),
    ...unwanted.map((key) => [key, null] as const),
  ]);
  const hasOption = (option: string): boolean => syncOptionsOf(object).includes(option);
  const recreate = classOptions(true).every(hasOption);
  // An earlier release wrote fewer options, and that is no reason to spell out the others.
  const annotations = ownAnnotations(resource, classOptions(recreate).filter(hasOption));
  const isDefault = annotations[DEFAULT_CLASS] === 'true';
  const config = {
    default: isDefault,
    reclaimPolicy,
    volumeBindingMode,
    allowVolumeExpansion: object.allowVolumeExpansion ?? false,
    ...omit(props, ...Object.keys(shared).filter((key) => shared[key] === props[key])),
    parameters,
    mountOptions: withoutBlanks(object.mountOptions),
    allowedTopologies: withoutBlanks(object.allowedTopologies),
    labels: userMetadata(object).labels,
    annotations: isDefault ? omit(annotations, DEFAULT_CLASS) : annotations,
    recreate,
  };
  return stated(config, { ...classProps, ...driverClassDefaults(classes), ...classes.props }) ?? {};
}

function snapshotsConfig(snapshot: Resource & SnapshotClass, component: string): Data | true {
  const name = snapshot.name === component ? undefined : snapshot.name;
  const [{ isDefault, parameters }, deletionPolicy] = [snapshot, snapshot.deletionPolicy || undefined];
  return stated({ name, deletionPolicy, default: isDefault, parameters }, snapshotProps) ?? true;
}

/** `resources` hold at most one VolumeSnapshotClass. What all classes share is said once, on the component. */
export function classesConfig(component: string, driver: Driver, resources: readonly Resource[]): Data {
  const { classes, type } = driver;
  if (classes === undefined) return {};
  const storage = resources.filter(isStorageClass);
  const snapshot = resources.find(isSnapshotClass);
  const all = storage.map((storageClass) => driverProps(storageClass, classes));
  const isShared = ([key, value]: [string, unknown]): boolean =>
    key in driver.props && all.every((one) => one[key] === value);
  const shared = Object.fromEntries(Object.entries(all[0] ?? {}).filter(isShared));
  // A snapshot class has no provisioner of its own: it takes the component's.
  if (snapshot && 'provisioner' in classes.props) shared.provisioner = snapshot.provisioner;
  const entries = storage.map(
    (storageClass) => [storageClass.name, classConfig(storageClass, classes, type, shared)] as const,
  );
  const snapshots = snapshot && snapshotsConfig(snapshot, component);
  return { ...shared, snapshots, storageClasses: Object.fromEntries(entries) };
}
