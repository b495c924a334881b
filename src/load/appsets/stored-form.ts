import {
  formatPath,
  isList,
  isMap,
  mapAt,
  getOwn,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError } from '../../../core/errors';

type Type = 'text' | 'a boolean' | 'a number' | 'a list' | 'a map' | 'a map of texts';

const typed = (type: Type, keys: string): [string, Type][] => keys.split(/\s+/).map((key) => [key, type]);

/** The fields of an Application, whose names have one type wherever they stand. Others pass as they are. */
const TYPES = new Map([
  ...typed(
    'text',
    'chart name namespace path project ref releaseName repoURL server targetRevision value values',
  ),
  ...typed('text', 'exclude group include kind kubeVersion namePrefix nameSuffix version'),
  ...typed(
    'a boolean',
    'allowEmpty enabled forceString ignoreMissingValueFiles passCredentials prune recurse',
  ),
  ...typed('a boolean', 'selfHeal skipCrds skipSchemaValidation skipTests'),
  ...typed('a number', 'factor limit revisionHistoryLimit'),
  ...typed('a list', 'components finalizers ignoreDifferences images info parameters patches sources'),
  ...typed('a list', 'syncOptions valueFiles'),
  ...typed('a map', 'automated destination directory helm kustomize metadata retry source spec syncPolicy'),
  ...typed('a map of texts', 'annotations commonAnnotations commonLabels labels'),
]);

const FITS: Readonly<Record<Type, (value: unknown) => boolean>> = {
  text: (value) => typeof value === 'string',
  'a boolean': (value) => typeof value === 'boolean',
  'a number': (value) => typeof value === 'number',
  'a list': isList,
  'a map': isMap,
  'a map of texts': (value) =>
    isMap(value) && Object.values(value).every((item) => item === null || typeof item === 'string'),
};

const KEPT_WHEN_EMPTY =
  /\.(automated\.\w+|repoURL|revisionHistoryLimit|factor|count|string|(env|info|extVars|tlas)\.\d+\.value)$/;

function isOmitted(value: unknown, path: Path): boolean {
  if (value === null || value === undefined) return true;
  if (KEPT_WHEN_EMPTY.test(path.join('.'))) return false;
  const isEmptiable = isList(value) || TYPES.get(String(path.at(-1))) === 'a map of texts';
  return isEmptiable ? Object.keys(value).length === 0 : value === '' || value === false || value === 0;
}

/** As Go writes an Application that it has read: without its empty fields. Throws an InputError for a wrong type. */
export function withoutEmptyFields(value: unknown, path: Path = []): unknown {
  const key = String(path.at(-1));
  const type = TYPES.get(key);
  if (type && value !== null && value !== undefined && !FITS[type](value)) {
    throw new InputError(
      `${formatPath(path)} of a generated Application must be ${type}.`,
      'Quote what is text. Only templatePatch can fill in a boolean, a number or a list.',
    );
  }
  if (isList(value)) return value.map((item, index) => withoutEmptyFields(item, [...path, index]));
  if (!isMap(value) || type === 'a map of texts' || key === 'valuesObject' || key === 'map') return value;
  const entries = Object.entries(value).map(
    ([name, item]) => [name, withoutEmptyFields(item, [...path, name])] as const,
  );
  return Object.fromEntries(entries.filter(([name, item]) => !isOmitted(item, [...path, name])));
}

/** What the controller does to a spec before it stores it. */
export function normalizedSpec(spec: Data): Data {
  const tools = getOwn(spec, 'sources') ? [] : ['source.helm', 'source.kustomize', 'source.directory'];
  return ['syncPolicy', ...tools]
    .filter((path) => valueAt(spec, path) !== undefined && Object.keys(mapAt(spec, path)).length === 0)
    .reduce<Data>((rest, path) => withValue(rest, path, undefined), { project: 'default', ...spec });
}
