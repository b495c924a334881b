import type { Driver } from '../../../charts/drivers/driver';
import { classOptions } from '../../../charts/objects/classes';
import { parameterKey, planClass, type Classes } from '../../../charts/plan/classes';
import { snapshotProps } from '../../../charts/props/component';
import { classProps, driverClassDefaults } from '../../../charts/props/storage-class';
import { SYNC_OPTIONS } from '../../../core/argocd/names';
import { mapAt, own, sameData, unlessEmpty, type Data } from '../../../core/data';
import { annotationOf, DEFAULT_CLASS, type KubeObject } from '../../../core/kubernetes/object';
import { immutableClassFields, parametersOf, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Schema } from '../../load/config/coerce';
import type { WrittenResource } from '../../load/manifests/documents';
import { omit, optionsIn, userMetadata, withoutKeepOptions } from './metadata';
import { isGenerated } from './own-objects';
import { defined, fits, withoutBlanks, withoutDefaults } from './props';

/** The value of a typed prop that gives exactly this parameter, if there is one. */
function asProp(field: Schema, text: string): unknown {
  const value = field.type === 'integer' ? Number(text) : field.type === 'boolean' ? text === 'true' : text;
  return String(value) === text && fits(field, value) ? value : undefined;
}

function driverProps(object: KubeObject, classes: Classes): Data {
  const given = parametersOf(object);
  const entries = Object.entries(classes.parameters ?? {}).map(([prop, key = '']) => {
    const text = own(given, key);
    return [prop, text === undefined ? undefined : asProp(classes.props[prop] as Schema, text)] as const;
  });
  const provisioner = 'provisioner' in classes.props ? provisionerOf(object) : undefined;
  return defined({ provisioner, ...Object.fromEntries(entries) });
}

/** The parameters that the props do not give, and a null for each that they give and the class lacks. */
function otherParameters(object: KubeObject, props: Data, classes: Classes, type: string): Data {
  const given = parametersOf(object);
  const typed = planClass('', props, classes, { type }).parameters;
  const unwanted = Object.keys(typed).filter((key) => parameterKey(classes, given, key) === undefined);
  return Object.fromEntries([
    ...Object.entries(given).filter(([key, value]) => own(typed, key) !== value),
    ...unwanted.map((key) => [key, null] as const),
  ]);
}

function classConfig(resource: WrittenResource, classes: Classes, type: string, shared: Data): Data {
  const { object } = resource;
  const props = driverProps(object, classes);
  const annotations = userMetadata(object, 'annotations');
  const recreate = classOptions(true).every((option) =>
    optionsIn(annotations, SYNC_OPTIONS).includes(option),
  );
  const isDefault = annotations[DEFAULT_CLASS] === 'true';
  const { reclaimPolicy, volumeBindingMode } = immutableClassFields(object);
  const isInherited = (key: string): boolean => sameData(shared[key], props[key]);
  return withoutDefaults(
    { ...classProps, ...driverClassDefaults(classes), ...classes.props },
    {
      default: isDefault,
      reclaimPolicy,
      volumeBindingMode,
      allowVolumeExpansion: object.allowVolumeExpansion ?? false,
      ...omit(props, ...Object.keys(shared).filter(isInherited)),
      parameters: unlessEmpty(otherParameters(object, props, classes, type)),
      mountOptions: withoutBlanks(object.mountOptions),
      allowedTopologies: withoutBlanks(object.allowedTopologies),
      labels: unlessEmpty(userMetadata(object, 'labels')),
      annotations: unlessEmpty(
        withoutKeepOptions(
          isDefault ? omit(annotations, DEFAULT_CLASS) : annotations,
          isGenerated(resource),
          classOptions(recreate),
        ),
      ),
      recreate,
    },
  );
}

function snapshotsConfig(object: KubeObject, component: string): Data | true {
  const { name } = object.metadata;
  const props = withoutDefaults(snapshotProps, {
    name: name === component ? undefined : name,
    deletionPolicy: object.deletionPolicy,
    default: annotationOf(object, 'snapshot.storage.kubernetes.io/is-default-class') === 'true',
    parameters: unlessEmpty(parametersOf(object)),
  });
  return unlessEmpty(props) ?? true;
}

export interface ClassesConfig {
  /** Props that all classes have in common, said once on the component. */
  readonly shared: Data;
  readonly snapshots?: Data | true;
  readonly storageClasses?: Data;
}

/** `manifests` are the component's StorageClasses and at most one VolumeSnapshotClass. */
export function classesConfig(
  component: string,
  driver: Driver,
  resources: readonly WrittenResource[],
): ClassesConfig {
  const { classes, type } = driver;
  if (classes === undefined) return { shared: {} };
  const storage = resources.filter(({ object }) => object.kind === 'StorageClass');
  const snapshot = resources.find((one) => !storage.includes(one))?.object;
  const all = storage.map(({ object }) => driverProps(object, classes));
  const common = Object.entries(mapAt(all, [0])).filter(
    ([key, value]) => key in driver.props && all.every((props) => props[key] === value),
  );
  // A snapshot class has no provisioner of its own: it takes the component's.
  const shared = {
    ...Object.fromEntries(common),
    ...(snapshot && 'provisioner' in classes.props && { provisioner: provisionerOf(snapshot) }),
  };
  const entries = storage.map(
    (one) => [one.object.metadata.name, classConfig(one, classes, type, shared)] as const,
  );
  return {
    shared,
    snapshots: snapshot && snapshotsConfig(snapshot, component),
    storageClasses: unlessEmpty(Object.fromEntries(entries)),
  };
}
