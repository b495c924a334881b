import { loadAll } from 'js-yaml';
import { isMap, mapAt, valueAt, type Data, type PathLike } from '../../core/data';
import { sumDuration } from '../../core/duration';
import { unlessThrows } from '../../core/errors';
import type { Launch } from '../../core/kubernetes/launch';
import type { KubeObject } from '../../core/kubernetes/object';
import type { FindObjects } from './data-kind';

/** How much a store keeps, by age or by size. */
export interface Limit {
  /** The flag or key that sets it. */
  readonly setting: string;
  /** As it is written, such as `90d`. */
  readonly text: string;
  /** Milliseconds, bytes or percent. Infinity means no limit, and NaN that Git does not show it. */
  readonly amount: number;
  /** The least that the author may have meant, if the unit is as vague as a month. */
  readonly atLeast?: number;
}

/** What a store deletes by itself. */
export interface Expiry {
  /** Keyed by what they measure. A key that only one side of a change has, such as a tenant's, is compared with `time`. */
  readonly limits: Readonly<Record<string, Limit>>;
  /** Where the data is. `volume` data counts only if the pod keeps a persistent volume. */
  readonly place: 'volume' | 'elsewhere';
  /** Whether the limits may come from a Secret, so that a finding must not quote them. */
  readonly isSecret?: boolean;
}

/** A store with a retention. Its methods return undefined where it keeps nothing lasting, or Git does not show its settings. */
export interface ExpiringStore {
  readonly name: string;
  /** Matches the repository of its images. */
  readonly images?: RegExp;
  ofContainer?(launch: Launch): Expiry | undefined;
  /** The API group of its operator. */
  readonly group?: string;
  /** `find` looks in the object's namespace. */
  ofObject?(object: KubeObject, find: FindObjects): Expiry | undefined;
  /** Whether the object takes its defaults from one that `find` lacks, and that another Application may have. */
  lacksDefaults?(object: KubeObject, find: FindObjects): boolean;
}

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
const TIME_UNITS = { ms: 1, s: 1000, m: 60_000, h: HOUR, d: DAY, w: 7 * DAY, y: 365 * DAY };

/** A duration as Prometheus and Go write it, such as `1d12h`, in milliseconds. Zero means no limit. */
export function durationOf(text: string): number {
  const total = text === '0' ? 0 : (sumDuration(text, TIME_UNITS) ?? NaN);
  return total === 0 ? Infinity : total;
}

/** A size such as `10GB` or `10GiB`, in bytes. `kilo` is what the program takes KB for. Zero means no limit. */
export function sizeOf(text: string, kilo = 1000): number {
  const [, amount, prefix = '', binary] = /^([\d.]+)(?:([KMGTPE])(i)?)?B?$/i.exec(text) ?? [];
  const power = prefix ? 'KMGTPE'.indexOf(prefix.toUpperCase()) + 1 : 0;
  const bytes = Number(amount) * (binary ? 1024 : kilo) ** power;
  return bytes === 0 ? Infinity : bytes;
}

export const noLimit = (setting: string): Limit => ({ setting, text: 'no limit', amount: Infinity });

/** `stated` is undefined if the setting is absent. Without a `fallback` there is then no limit. */
export function limitOf(
  setting: string,
  stated: string | undefined,
  parse: (text: string) => number,
  fallback?: string,
): Limit {
  const text = stated ?? fallback;
  if (text === undefined || parse(text) === Infinity) return noLimit(setting);
  return { setting, text: stated ?? `the default of ${text}`, amount: parse(text) };
}

/** A string, number or boolean as text. Undefined if it is absent or empty. */
export function scalarAt(root: unknown, path: PathLike): string | undefined {
  const value = valueAt(root, path);
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar && value !== '' ? String(value) : undefined;
}

/** Go's flags take one dash or two. */
export const flagOf = (launch: Launch, name: string): string | undefined =>
  launch.setting(`--${name}`, `-${name}`);

export function isSwitchedOn(launch: Launch, name: string): boolean {
  return launch.words.some((word) => [name, `${name}=true`].includes(word.replace(/^--?/, '')));
}

export interface ConfigFiles {
  readonly main: Data;
  /** The settings of each tenant that has its own. */
  readonly tenants: readonly (readonly [name: string, settings: Data])[];
  readonly isSecret: boolean;
}

function documentsIn(texts: readonly string[]): Data[] {
  return texts.flatMap((text) => unlessThrows(() => loadAll(text, null, { json: true })) ?? []).filter(isMap);
}

/** The mounted YAML file that has one of these top-level keys. Undefined unless Git shows exactly one. */
export function configOf(launch: Launch, keys: readonly string[]): ConfigFiles | undefined {
  const mayMatter = (text: string): boolean => [...keys, 'overrides'].some((key) => text.includes(key));
  const secrets = documentsIn(launch.secretFiles().filter(mayMatter));
  const documents = [...documentsIn(launch.files.filter(mayMatter)), ...secrets];
  const [main, other] = documents.filter((document) => keys.some((key) => isMap(document[key])));
  if (!main || other) return undefined;
  const tenants = documents
    .filter((document) => document !== main)
    .flatMap((document) =>
      Object.keys(mapAt(document, 'overrides')).map(
        (name) => [name, mapAt(document, ['overrides', name])] as const,
      ),
    );
  return { main, tenants, isSecret: secrets.length > 0 };
}

/** The limits of the tenants that have one at any of the `keys`. */
export function tenantLimits({ tenants }: ConfigFiles, ...keys: string[]): Record<string, Limit> {
  return Object.fromEntries(
    tenants.flatMap(([name, settings]) => {
      const stated = keys.map((key) => scalarAt(settings, key)).find(Boolean);
      const limit = limitOf(`${keys[0]} of the tenant ${name}`, stated, durationOf);
      return stated ? [[`tenant ${name}`, limit]] : [];
    }),
  );
}

/** Whether one of Grafana's stores runs any of these parts of itself. By default it runs `all`. */
export function runsTarget(launch: Launch, { main }: ConfigFiles, ...parts: string[]): boolean {
  const targets = flagOf(launch, 'target') ?? scalarAt(main, 'target') ?? 'all';
  return targets.split(',').some((target) => target === 'all' || parts.includes(target));
}
