import type { TSchema } from '@sinclair/typebox';
import { getOwn, type Path } from '../../core/data';
import type { Severity } from '../../core/finding';
import type { StringMap } from '../../core/kubernetes/object';
import { suggestion } from '../../core/suggest';

/** A mistake that a system is known for. `at` leads from the component or class to the cause. */
export interface Pitfall {
  readonly rule:
    'class-parameter' | 'delete-keeps-data' | 'delete-only-archives' | 'driver-pitfall' | 'unsafe-path';
  readonly severity?: Severity;
  readonly message: string;
  readonly hint: string;
  readonly at: Path;
}

export const FS_TYPE = 'csi.storage.k8s.io/fstype';

const SECRET_USES = ['provisioner', 'controller-publish', 'controller-expand', 'controller-modify'];

/** The CSI provisioner sidecar consumes these parameters, and refuses any other key with their prefix. */
const SIDECAR_PARAMETERS = [
  FS_TYPE,
  ...[...SECRET_USES, 'node-stage', 'node-publish', 'node-expand', 'snapshotter', 'snapshotter-list'].flatMap(
    (use) => ['name', 'namespace'].map((part) => `csi.storage.k8s.io/${use}-secret-${part}`),
  ),
];

export function driverPitfall(at: Path, message: string, hint: string, severity?: Severity): Pitfall {
  return { rule: 'driver-pitfall', severity, message, hint, at };
}

export function badParameter(key: string, message: string, hint: string, severity?: 'warning'): Pitfall {
  return { rule: 'class-parameter', severity, message, hint, at: ['parameters', key] };
}

/** A class that only has static volumes needs no parameters, so these findings are warnings. */
export function missingParameterPitfalls(parameters: StringMap, needed: readonly string[]): Pitfall[] {
  return checkParameters(parameters, { required: needed }).map((pitfall) => ({
    ...pitfall,
    severity: 'warning',
    message: `${pitfall.message} Without it, only volumes that are made by hand can have this class.`,
  }));
}

function unknownParameter(key: string, known: readonly string[], outcome: 'rejects' | 'ignores'): Pitfall {
  const isForSidecar = key.startsWith('csi.storage.k8s.io/');
  const hint =
    key === 'mountOptions'
      ? 'Move it out of parameters: mountOptions is a list on the class itself.'
      : suggestion(key, isForSidecar ? SIDECAR_PARAMETERS : known);
  return isForSidecar || outcome === 'rejects'
    ? badParameter(key, `The driver rejects the parameter ${key}, so every claim would stay Pending.`, hint)
    : badParameter(key, `The driver ignores the parameter ${key}.`, hint, 'warning');
}

interface ParameterSchema {
  /** The parameters whose values are checked, each as a typed prop. */
  readonly fields?: Readonly<Record<string, TSchema>>;
  /** The parameters that take any value. */
  readonly others?: readonly string[];
  readonly required?: readonly string[];
  /** What the driver does with any other parameter. Without this, they are not reported. */
  readonly unknown?: 'rejects' | 'ignores';
}

export function checkParameters(parameters: StringMap, schema: ParameterSchema): Pitfall[] {
  const { fields = {}, others = [], required = [], unknown } = schema;
  const known = [...Object.keys(fields).filter((key) => key !== FS_TYPE), ...others];
  const pitfalls = required
    .filter((key) => !getOwn(parameters, key))
    .map((key) => badParameter(key, `The driver needs the parameter ${key}.`, `Set ${key}.`));
  for (const key of Object.keys(parameters))
    if (unknown && !known.includes(key) && !SIDECAR_PARAMETERS.includes(key))
      pitfalls.push(unknownParameter(key, known, unknown));
  for (const [key, field] of Object.entries(fields)) {
    const value = getOwn(parameters, key);
    const expected = value === undefined ? undefined : unmetExpectation(field, value);
    if (expected === undefined) continue;
    const message = `The driver does not take ${JSON.stringify(value)} for ${key}.`;
    pitfalls.push(badParameter(key, message, `Use ${expected}.`));
  }
  return pitfalls;
}

function unmetExpectation(field: TSchema, value: string): string | undefined {
  const { type, pattern, expects, enum: allowed } = field as { enum?: unknown[] } & Record<string, unknown>;
  if (allowed) return allowed.map(String).includes(value) ? undefined : `one of: ${allowed.join(', ')}`;
  if (type === 'boolean') return /^(true|false|t|f|1|0)$/i.test(value) ? undefined : '"true" or "false"';
  if (type === 'integer') return /^\d+$/.test(value) ? undefined : 'a whole number';
  return typeof pattern === 'string' && !new RegExp(pattern).test(value) ? String(expects) : undefined;
}

/** Tokens such as `${pvc.metadata.name}` that the driver would leave in the path or replace with nothing. */
export function unknownTokens(key: string, pattern: string, known: RegExp, examples: string): Pitfall[] {
  return (pattern.match(/\$\{[^}]*\}/g) ?? [])
    .filter((token) => !known.test(token.slice(2, -1)))
    .map((token) => badParameter(key, `The driver does not know ${token} in ${key}.`, `Use ${examples}.`));
}

/** A path that is only a risk once volumes are deleted: an error if the class deletes them, else a warning. */
export function unsafePath(key: string, deletes: boolean, message: string, hint: string): Pitfall {
  const severity = deletes ? 'error' : 'warning';
  return { rule: 'unsafe-path', severity, message, hint, at: ['parameters', key] };
}

/** Gives parameters the spelling of `known`, for a driver that reads their names in any case. */
export function spelledAs(known: readonly string[], parameters: StringMap): StringMap {
  const spell = (key: string): string =>
    known.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;
  return Object.fromEntries(Object.entries(parameters).map(([key, value]) => [spell(key), value]));
}

/** Checks the `subDir` of the NFS and SMB drivers. `removesFolder` says whether a folder is deleted with its volume. */
export function* subDirPitfalls(subDir: string, removesFolder: boolean): Iterable<Pitfall> {
  const examples = '${pvc.metadata.name}, ${pvc.metadata.namespace} or ${pv.metadata.name}';
  yield* unknownTokens('subDir', subDir, /^(pvc\.metadata\.(name|namespace)|pv\.metadata\.name)$/, examples);
  const has = (token: string): boolean => subDir.includes(`\${${token}}`);
  const isUnique = has('pv.metadata.name') || (has('pvc.metadata.name') && has('pvc.metadata.namespace'));
  if (!subDir || !removesFolder || isUnique) return;
  const message =
    'Different claims can get the same subDir, and deleting one of them removes the data of all.';
  const hint =
    'Add ${pv.metadata.name}, or both ${pvc.metadata.namespace} and ${pvc.metadata.name}, or set onDelete: retain.';
  yield unsafePath('subDir', true, message, hint);
}
