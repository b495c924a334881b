import { posix } from 'node:path';
import { cached, getOwn, isList, isMap, mapValues, put, type Data } from '../../../core/data';

type Rewrite = (value: unknown) => unknown;
type Fields = Readonly<Record<string, Rewrite>>;

/** Each function copies a file or folder of a kustomization to the scratch folder, and returns the copy's name. */
export interface Copier {
  readonly file: (name: string) => string;
  readonly fileOrBase: (name: string) => string;
  /** Handles a string that is either a file's name or its content. */
  readonly fileOrInline: (text: string) => string;
  /** Checks an inline patch, which stays where it is. */
  readonly patch: (text: string) => string;
}

const folded = new Map<string, string>();
const fold = (key: string): string => cached(folded, key, () => key.toUpperCase().toLowerCase());

/** Respells the keys that equal one of `names` but for their case. Go ignores case, so `Resources` means `resources`. */
export function spelledAs(names: readonly string[], data: Data): Data {
  const respelt: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(data))
    put(respelt, names.find((name) => fold(name) === fold(key)) ?? key, value);
  return respelt;
}

function rewritten(data: Data, fields: Fields): Data {
  return mapValues(
    spelledAs(Object.keys(fields), data),
    (value, key) => getOwn(fields, key)?.(value) ?? value,
  );
}

// A value of the wrong type stays, for Kustomize to refuse.
const text =
  (copy: (name: string) => string): Rewrite =>
  (value) =>
    typeof value === 'string' && value !== '' ? copy(value) : value;
const list =
  (item: Rewrite): Rewrite =>
  (value) =>
    isList(value) ? value.map(item) : value;
const map =
  (fields: Fields): Rewrite =>
  (value) =>
    isMap(value) ? rewritten(value, fields) : value;

function generatorFields({ file }: Copier): Fields {
  const withKey = (source: string): string => {
    const [, key = posix.basename(source), name = source] = /^([^=]*)=(.*)$/s.exec(source) ?? [];
    return `${key}=${file(name)}`;
  };
  return { files: list(text(withKey)), envs: list(text(file)), env: text(file) };
}

/** Rewrites a kustomization to refer to the copies of its files. Charts and plugins are left as they are. */
export function withCopiedFiles(kustomization: Data, copier: Copier): Data {
  const [file, bases] = [text(copier.file), list(text(copier.fileOrBase))];
  const [withPaths, generators] = [list(map({ path: file })), list(map(generatorFields(copier)))];
  const patches = list(map({ path: file, patch: text(copier.patch) }));
  return rewritten(kustomization, {
    resources: bases,
    bases,
    components: bases,
    crds: list(file),
    configurations: list(file),
    openapi: map({ path: file }),
    patches,
    patchesJson6902: patches,
    patchesStrategicMerge: list(text(copier.fileOrInline)),
    replacements: withPaths,
    configMapGenerator: generators,
    secretGenerator: generators,
  });
}

/** Rewrites the configuration of a built-in generator or transformer to refer to the copies of its files. */
export function pluginWithCopiedFiles(config: Data, copier: Copier): Data {
  const file = text(copier.file);
  return rewritten(config, {
    ...generatorFields(copier),
    path: file,
    paths: list(text(copier.fileOrInline)),
    patch: text(copier.patch),
    patches: text(copier.patch),
    jsonOp: text(copier.patch),
    replacements: list(map({ path: file })),
    targetFilePath: file,
  });
}
