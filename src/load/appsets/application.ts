import { FINALIZER } from '../../../core/argocd/names';
import {
  formatPath,
  getOwn,
  groupBy,
  isList,
  isMap,
  listAt,
  mapAt,
  mapValues,
  put,
  textAt,
  unique,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError } from '../../../core/errors';
import { NAME_FORMS } from '../../../core/kubernetes/name-forms';
import type { KubeObject } from '../../../core/kubernetes/object';
import { withFloats } from './context';
import { templatesIn, withResults, type Engine, type Params } from './engine';
import { readEmbedded } from './list';

type FieldType = 'text' | 'a boolean' | 'a number' | 'a list' | 'a map' | 'a map of strings';

const typed = (type: FieldType, keys: string): [string, FieldType][] =>
  keys.split(/\s+/).map((key) => [key, type]);

/** The type of each field of an Application, which is the same at every depth. Other fields are not checked. */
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
  ...typed('a map of strings', 'annotations commonAnnotations commonLabels labels'),
]);

const FITS: Readonly<Record<FieldType, (value: unknown) => boolean>> = {
  text: (value) => typeof value === 'string',
  'a boolean': (value) => typeof value === 'boolean',
  'a number': (value) => typeof value === 'number',
  'a list': isList,
  'a map': isMap,
  'a map of strings': (value) =>
    isMap(value) && Object.values(value).every((item) => item === null || typeof item === 'string'),
};

/** The fields that the controller writes even when they are empty. */
const KEPT_WHEN_EMPTY =
  /\.(automated\.\w+|repoURL|revisionHistoryLimit|factor|count|string|(env|info|extVars|tlas)\.\d+\.value)$/;

function isOmitted(value: unknown, path: Path): boolean {
  if (value === null || value === undefined) return true;
  if (KEPT_WHEN_EMPTY.test(path.join('.'))) return false;
  const isEmptiable = isList(value) || TYPES.get(String(path.at(-1))) === 'a map of strings';
  return isEmptiable ? Object.keys(value).length === 0 : value === '' || value === false || value === 0;
}

/** Drops the empty fields of an Application, as the controller does. Throws an InputError for a wrong type. */
export function withoutEmptyFields(value: unknown, path: Path = []): unknown {
  const key = String(path.at(-1));
  const type = TYPES.get(key);
  if (type && value !== null && value !== undefined && !FITS[type](value)) {
    throw new InputError(
      `${formatPath(path)} of a generated Application must be ${type}.`,
      'Quote each string. Only templatePatch can fill in a boolean, a number or a list.',
    );
  }
  if (isList(value)) return value.map((item, index) => withoutEmptyFields(item, [...path, index]));
  if (!isMap(value) || type === 'a map of strings' || key === 'valuesObject' || key === 'map') return value;
  const entries = Object.entries(value).map(
    ([name, item]) => [name, withoutEmptyFields(item, [...path, name])] as const,
  );
  return Object.fromEntries(entries.filter(([name, item]) => !isOmitted(item, [...path, name])));
}

/** Normalizes a spec as the controller does before it stores the spec. */
function normalizedSpec(spec: Data): Data {
  const tools = getOwn(spec, 'sources') ? [] : ['source.helm', 'source.kustomize', 'source.directory'];
  return ['syncPolicy', ...tools]
    .filter((path) => valueAt(spec, path) !== undefined && Object.keys(mapAt(spec, path)).length === 0)
    .reduce<Data>((rest, path) => withValue(rest, path, undefined), { project: 'default', ...spec });
}

function strategicMerge(base: unknown, patch: unknown, path: Path): unknown {
  const isMaps = isMap(base) && isMap(patch);
  const isLists = isList(base) && isList(patch);
  if ((isMaps || isLists) && path.at(-2) === 'valuesObject') {
    throw new InputError(
      `The templatePatch and the template both set ${formatPath(path)}, and Argo CD cannot merge maps or lists there.`,
      'Set that key in only one of them.',
    );
  }
  if (isLists && path.join('.') === 'metadata.finalizers') return unique([...patch, ...base]);
  if (!isMap(patch)) return patch;
  const directive = getOwn(patch, '$patch');
  if (directive === 'delete') return isMap(base) ? {} : undefined;
  const result: Record<string, unknown> = isMap(base) && directive !== 'replace' ? { ...base } : {};
  for (const [key, value] of Object.entries(patch)) {
    const next = key === '$patch' ? undefined : strategicMerge(getOwn(result, key), value, [...path, key]);
    if (next === null || next === undefined) Reflect.deleteProperty(result, key);
    else put(result, key, next);
  }
  return result;
}

/** Applies a templatePatch as a strategic merge: null removes a key, and every list but the finalizers is replaced. */
function patched(application: Data, text: string): Data {
  const patch = readEmbedded('the filled-in templatePatch', () => text) ?? {};
  if (isMap(patch)) return strategicMerge(application, patch, []) as Data;
  throw new InputError('The templatePatch does not produce a map.', 'Start it with metadata: or spec:.');
}

/** Merges a generator's template over the ApplicationSet's. Empty values, `false` included, override nothing. */
function withOverrides(base: unknown, patch: unknown, key = ''): unknown {
  if (!patch || (isList(patch) && patch.length === 0)) return base ?? patch;
  if (!isMap(base) || !isMap(patch) || key === 'valuesObject') return patch;
  return { ...base, ...mapValues(patch, (value, name) => withOverrides(getOwn(base, name), value, name)) };
}

function metadataOf(object: unknown): Data {
  const { name, labels, annotations, finalizers } = mapAt(object, 'metadata');
  return { name, labels, annotations, finalizers };
}

/** An Application as the controller stores it. */
export function storedApplication(metadata: Data, spec: unknown, namespace?: string): KubeObject {
  const stored = withoutEmptyFields({ metadata: { ...metadata, namespace }, spec });
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: '', ...mapAt(stored, 'metadata') },
    spec: normalizedSpec(mapAt(stored, 'spec')),
  };
}

/** Returns a function that creates an Application from one set of a generator's parameters. */
export function applicationMaker(
  set: KubeObject,
  generatorTemplate: Data,
  engine: Engine,
): (parameters: Params) => Promise<KubeObject> {
  const whole = withOverrides(mapAt(set, 'spec.template'), generatorTemplate);
  const template = { metadata: metadataOf(whole), spec: withFloats(mapAt(whole, 'spec')) };
  const fields = templatesIn(template, ['spec', 'template']);
  const patch = textAt(set, 'spec.templatePatch');
  const patchFields = patch === undefined ? [] : [{ text: patch, path: ['spec', 'templatePatch'] }];
  const preserves = valueAt(set, 'spec.syncPolicy.preserveResourcesOnDeletion') === true;
  const { namespace } = set.metadata;

  return async (parameters) => {
    // Without any parameter, the controller uses the template unchanged and adds no finalizer.
    const isFilled = Object.keys(parameters).length > 0;
    const texts = await engine.fill([...(isFilled ? fields : []), ...patchFields], parameters);
    let application = withoutEmptyFields(isFilled ? withResults(template, texts) : template) as Data;
    if (isFilled && !preserves && listAt(application, 'metadata.finalizers').length === 0)
      application = withValue(application, 'metadata.finalizers', [FINALIZER]);
    // A templatePatch cannot change the project.
    const project = valueAt(application, 'spec.project');
    if (patch !== undefined)
      application = withValue(patched(application, texts.at(-1) ?? ''), 'spec.project', project);
    return storedApplication(metadataOf(application), application.spec, namespace);
  };
}

/**
 * Throws an InputError for a name that Kubernetes refuses, after which the controller deletes nothing. A repeated name
 * stops only its own Applications, so the reason is returned.
 */
export function checkNames(applications: readonly KubeObject[]): string | undefined {
  let repeated: string | undefined;
  for (const [name, { length }] of groupBy(applications, ({ metadata }) => metadata.name)) {
    if (!NAME_FORMS.object.test(name)) {
      throw new InputError(
        `The ApplicationSet generates an Application named "${name.slice(0, 253)}", which Kubernetes refuses.`,
        `Check the parameters in the name. It takes ${NAME_FORMS.object.allowed}.`,
      );
    }
    if (length > 1) repeated ??= `The ApplicationSet generates ${length} Applications named ${name}.`;
  }
  return repeated;
}
