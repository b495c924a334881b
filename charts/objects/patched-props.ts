import {
  getOwn,
  mapAt,
  sameData,
  startsWith,
  toPath,
  valueAt,
  withValue,
  type Path,
  type PathLike,
} from '../../core/data';
import { DEFAULT_CLASS, type KubeObject } from '../../core/kubernetes/object';
import { DEFAULT_SNAPSHOT_CLASS } from '../../core/kubernetes/storage-class';
import { VALUES } from '../patches/apply';
import type { PatchFinding } from '../patches/patch-error';
import {
  lastChangeIn,
  originAt,
  partOf,
  patchedFieldsIn,
  type Origin,
  type PatchedField,
  type Traced,
} from '../patches/traced';
import { PLANNED_FIELDS } from '../plan/patched-release';
import type { PlacedObject } from './placed';

/* Relates the props of a component to the fields of the objects that they generate. */

type Fields = Readonly<Record<string, PathLike>>;

const POLICY = 'spec.syncPolicy';

/** The field that a prop with a single value sets, by kind. */
const FIELDS: Readonly<Record<string, Fields>> = {
  Application: {
    ...PLANNED_FIELDS,
    'source.skipCrds': 'spec.source.helm.skipCrds',
    'project.existing': 'spec.project',
    'sync.cascade': 'metadata.finalizers',
    'sync.automated': `${POLICY}.automated`,
    'sync.automated.prune': `${POLICY}.automated.prune`,
    'sync.automated.selfHeal': `${POLICY}.automated.selfHeal`,
    'sync.automated.allowEmpty': `${POLICY}.automated.allowEmpty`,
    'sync.retry.limit': `${POLICY}.retry.limit`,
  },
  StorageClass: {
    provisioner: 'provisioner',
    reclaimPolicy: 'reclaimPolicy',
    volumeBindingMode: 'volumeBindingMode',
    allowVolumeExpansion: 'allowVolumeExpansion',
    default: ['metadata', 'annotations', DEFAULT_CLASS],
  },
  PersistentVolume: { size: 'spec.capacity.storage', storageClassName: 'spec.storageClassName' },
  PersistentVolumeClaim: {
    size: 'spec.resources.requests.storage',
    storageClassName: 'spec.storageClassName',
  },
  VolumeSnapshotClass: {
    deletionPolicy: 'deletionPolicy',
    default: ['metadata', 'annotations', DEFAULT_SNAPSHOT_CLASS],
  },
};

/** The field that holds a whole section of props, for findings that name the section. */
const METADATA: Fields = { labels: 'metadata.labels', annotations: 'metadata.annotations' };
const APPLICATION: Fields = {
  values: VALUES,
  source: PLANNED_FIELDS['source.repo'],
  project: 'spec.project',
  sync: POLICY,
  'sync.options': `${POLICY}.syncOptions`,
  ignoreDifferences: 'spec.ignoreDifferences',
};

function fieldsOf({ object: { kind }, component }: PlacedObject): Fields {
  const parameters = kind === 'StorageClass' ? (component?.driver.classes?.parameters ?? {}) : {};
  const typed = Object.entries(parameters).flatMap(([prop, key]) =>
    key ? [[prop, ['parameters', key]] as const] : [],
  );
  return { ...getOwn(FIELDS, kind), ...Object.fromEntries(typed) };
}

/** A warning for each prop that the user has set, and that a patch overrides. */
export function overriddenProps(
  placed: PlacedObject,
  before: KubeObject,
  { value, origin }: Traced,
): PatchFinding[] {
  const config = placed.component?.outline?.written ?? placed.component?.config;
  const props = mapAt(config, placed.origin.slice(2));
  return Object.entries(fieldsOf(placed)).flatMap(([prop, field]): PatchFinding[] => {
    const stated =
      valueAt(props, prop) ?? (toPath(field)[0] === 'parameters' ? valueAt(config, prop) : undefined);
    const [old, now] = [valueAt(before, field), valueAt(value, field)];
    // A patch that adds to a block or a list leaves it switched on.
    const isKept = typeof old === 'object' && typeof now === 'object' ? true : sameData(old, now);
    const at = lastChangeIn(originAt(origin, toPath(field)));
    if (stated === undefined || typeof stated === 'object' || isKept || !at) return [];
    const message = `The patch of ${placed.target} overrides what the prop ${prop} asks for.`;
    const hint = `Set ${prop} in place of the patch. A layer or a cluster can override it too.`;
    return [{ rule: 'conflicting-value', severity: 'warning', at, message, hint }];
  });
}

/** The prop that the `at` of a finding starts with, and its field. Both are empty if `at` is a path in the object. */
function fieldAt(placed: PlacedObject, at: Path): { readonly prop: Path; readonly field: Path } {
  const known = Object.entries({
    ...METADATA,
    ...(placed.object.kind === 'Application' && APPLICATION),
    ...fieldsOf(placed),
  })
    .map(([prop, field]) => ({ prop: toPath(prop), field: toPath(field) }))
    .filter(({ prop }) => startsWith(at, prop))
    .sort((a, b) => b.prop.length - a.prop.length);
  return known[0] ?? { prop: [], field: [] };
}

/**
 * The places in the configuration that can be the cause of `at` in a patched object, the likeliest first. `causesOf` gives
 * them for a value that no patch has set.
 */
export function patchedCauses(
  placed: PlacedObject,
  at: Path,
  causesOf: (placed: PlacedObject, at: Path) => Path[],
): Path[] {
  const { fieldOrigins, component } = placed;
  if (!fieldOrigins || !component) return causesOf(placed, at);
  const { prop, field } = fieldAt(placed, at);
  const origin: Origin = originAt(fieldOrigins, [...field, ...at.slice(prop.length)]);
  const inComponent = (path: Path): Path => ['components', component.name, ...path];
  if (origin.isPatch) return [inComponent(origin.path)];
  const change = lastChangeIn(origin);
  return [
    ...causesOf(placed, [...prop, ...origin.path.slice(field.length)]),
    ...(change ? [inComponent(change)] : []),
  ];
}

/** The fields that patches have set at or below `at`, in the order of the patches. Their places start at the configuration. */
export function patchedFields(placed: PlacedObject, at: Path): PatchedField[] {
  const { object, fieldOrigins: origin, component } = placed;
  if (!origin || !component) return [];
  const { prop, field } = fieldAt(placed, at);
  const path = [...field, ...at.slice(prop.length)];
  // Values that hold a null are written as text.
  const hasText = valueAt(object, 'spec.source.helm.values') !== undefined && component.release;
  const value = hasText ? withValue(object, VALUES, component.release.values) : object;
  return patchedFieldsIn(partOf({ value, origin }, path), path)
    .sort((a, b) => Number(a.at[1]) - Number(b.at[1]))
    .map((patched) => ({ ...patched, at: ['components', component.name, ...patched.at] }));
}
