import { getOwn, isList, isMap, sameData } from '../data';
import { withoutTrailingSlash } from '../text';
import { bytesOf } from './quantity';

/* Two spellings of one value have the same normal form. It serves comparisons only: messages show what was written. */

/** The defaults that the API server fills into claims, volumes and pod templates, by the name of the field. */
const DEFAULTS: Readonly<Record<string, unknown>> = {
  defaultMode: 0o644,
  dnsPolicy: 'ClusterFirst',
  hostIPC: false,
  hostNetwork: false,
  hostPID: false,
  iscsiInterface: 'default',
  protocol: 'TCP',
  readOnly: false,
  schedulerName: 'default-scheduler',
  stdin: false,
  terminationGracePeriodSeconds: 30,
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
  tty: false,
  volumeMode: 'Filesystem',
};

const QUANTITY_MAPS = ['capacity', 'limits', 'requests'];

/** Maps whose keys are the user's, so that none has a default and an empty string is a value. */
const FREE_MAPS =
  /^(annotations|binaryData|data|labels|matchLabels|nodeSelector|parameters|stringData|volumeAttributes)$/;

const asQuantity = (value: unknown): unknown => (Number.isNaN(bytesOf(value)) ? value : bytesOf(value));

/** Nulls, empty maps and empty lists are all absent from an object that the API server has stored. */
export function withoutEmpty(value: unknown): unknown {
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value ?? {})
    .map(([key, item]) => [key, withoutEmpty(item)] as const)
    .filter(([, item]) => item !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function withoutDefaults(value: unknown, field: string): unknown {
  if (isList(value)) return value.map((item) => (isMap(item) ? withoutDefaults(item, '') : item));
  if (!isMap(value)) {
    // An empty class means no class, whereas a missing one means the default class.
    const isUnset = value === '' && field !== 'storageClassName';
    if (isUnset || value === getOwn(DEFAULTS, field)) return undefined;
    return field === 'sizeLimit' ? asQuantity(value) : value;
  }
  if (FREE_MAPS.test(field)) return value;
  const normalize = QUANTITY_MAPS.includes(field) ? asQuantity : withoutDefaults;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, normalize(item, key)]));
}

/** Whether the API server takes two values of a field for the same. It compares paths and images letter by letter. */
export function isSameWhenStored(field: string, a: unknown, b: unknown): boolean {
  return sameData(withoutEmpty(withoutDefaults(a, field)), withoutEmpty(withoutDefaults(b, field)));
}

/** A path without doubled slashes, `./` and a trailing slash. The two slashes of a URL or an SMB share stay. */
export function normalPath(path: string): string {
  const steps = path
    .replace(/(?<=[^:/])\/{2,}/g, '/')
    .replace(/\/\.(?=\/|$)/g, '')
    .replace(/^\.\/(?=.)/, '');
  return withoutTrailingSlash(steps || path.slice(0, 1));
}
