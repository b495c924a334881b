import { loadAll } from 'js-yaml';
import { getOwn, isList, isMap, textAt, unique } from '../data';
import { unlessThrows } from '../errors';
import { matchesGlob } from '../glob';
import type { GroupKind, KubeObject } from '../kubernetes/object';
import * as read from '../read';
import { isBefore } from '../versions';
import type { Installation, SettingsData } from './installation';
import { INSTANCE_LABEL } from './tracking';

const readFilter = read.shape({ apiGroups: read.texts, kinds: read.texts, clusters: read.texts });

type ResourceFilter = ReturnType<typeof readFilter>;

/** The settings of one Argo CD that change what it renders or prunes. A setting is undefined if Git does not show it. */
export interface ArgocdSettings {
  readonly version?: string;
  readonly namespace?: string;
  /** `method` is undefined where the default of the version applies. */
  readonly tracking?: { readonly method?: string; readonly label: string };
  readonly filters?: {
    readonly exclusions: readonly ResourceFilter[];
    readonly inclusions: readonly ResourceFilter[];
    /** The key whose text Argo CD cannot parse. */
    readonly invalidKey?: string;
  };
  readonly kustomize?: {
    readonly buildOptions: readonly string[];
    /** The other versions that a source may ask for, each with its own build options. */
    readonly versions: Readonly<Record<string, readonly string[]>>;
  };
  /** Those of `kustomize.enable` and `helm.enable` that are off. */
  readonly disabledTools?: readonly string[];
  readonly applicationNamespaces?: readonly string[];
  /** The policy of the ApplicationSet controller, and whether a set may have its own. */
  readonly setPolicy?: { readonly policy: string; readonly allowsOverride: boolean };
}

const wordsOf = (text = ''): string[] => text.split(/\s+/).filter(Boolean);

/** Undefined if Argo CD cannot parse the text. */
function parseFilters(text = ''): readonly ResourceFilter[] | undefined {
  const entries = unlessThrows(() => loadAll(text, null, { json: true })[0] ?? []);
  const isValid = (entry: unknown): boolean =>
    entry === null ||
    (isMap(entry) && ['apiGroups', 'kinds', 'clusters'].every((key) => isList(entry[key] ?? [])));
  return isList(entries) && entries.every(isValid) ? entries.map(readFilter) : undefined;
}

function filtersIn(config: SettingsData): ArgocdSettings['filters'] {
  const keys = ['resource.exclusions', 'resource.inclusions'];
  const parsed = keys.map((key) => parseFilters(config[key]));
  const [exclusions = [], inclusions = []] = parsed;
  return { exclusions, inclusions, invalidKey: keys[parsed.indexOf(undefined)] };
}

function kustomizeIn(config: SettingsData): ArgocdSettings['kustomize'] {
  const names = Object.keys(config).flatMap(
    (key) => /^kustomize\.(?:path|version)\.(.+)/.exec(key)?.[1] ?? [],
  );
  return {
    buildOptions: wordsOf(config['kustomize.buildOptions']),
    versions: Object.fromEntries(
      names.map((name) => [name, wordsOf(config[`kustomize.buildOptions.${name}`])]),
    ),
  };
}

function setPolicyIn(parameters: SettingsData): ArgocdSettings['setPolicy'] {
  const policy = parameters['applicationsetcontroller.policy'];
  const override = parameters['applicationsetcontroller.enable.policy.override']?.toLowerCase();
  return { policy: policy || 'sync', allowsOverride: override ? override === 'true' : !policy };
}

function settingsOfOne({ version, namespace, config, parameters }: Installation): ArgocdSettings {
  return {
    version,
    namespace,
    ...(config && {
      tracking: {
        method: config['application.resourceTrackingMethod'] || undefined,
        label: config['application.instanceLabelKey'] || INSTANCE_LABEL,
      },
      filters: filtersIn(config),
      kustomize: kustomizeIn(config),
      disabledTools: ['kustomize.enable', 'helm.enable'].filter((key) => (config[key] || 'true') !== 'true'),
    }),
    ...(parameters && {
      applicationNamespaces: wordsOf(parameters['application.namespaces']?.replaceAll(',', ' ')),
      setPolicy: setPolicyIn(parameters),
    }),
  };
}

/**
 * A setting is known if all installations that show it agree. `fallbacks` count only for a setting that none of
 * `installations` shows.
 */
export function settingsOf(
  installations: readonly Installation[],
  fallbacks: readonly Installation[] = [],
): ArgocdSettings {
  const groups = [installations, fallbacks].map((group) => group.map(settingsOfOne));
  const agreed = <K extends keyof ArgocdSettings>(key: K): ArgocdSettings[K] => {
    const [values = []] = groups
      .map((group) => group.map((settings) => settings[key]).filter((value) => value !== undefined))
      .filter(({ length }) => length > 0);
    return unique(values).length === 1 ? values[0] : undefined;
  };
  return {
    version: agreed('version'),
    namespace: agreed('namespace'),
    tracking: agreed('tracking'),
    filters: agreed('filters'),
    kustomize: agreed('kustomize'),
    disabledTools: agreed('disabledTools'),
    applicationNamespaces: agreed('applicationNamespaces'),
    setPolicy: agreed('setPolicy'),
  };
}

/** Fills in the tracking method that this version has by default. */
export function withDefaultTracking(settings: ArgocdSettings, version: string): ArgocdSettings {
  const { tracking } = settings;
  const method = tracking?.method ?? (isBefore(version, '3.0') ? 'label' : 'annotation');
  return { ...settings, tracking: tracking && { ...tracking, method } };
}

/** The key that hides a kind from Argo CD on the cluster at `server`, which is undefined if Git does not show it. */
export function excludingKey(
  { filters }: ArgocdSettings,
  { group, kind }: GroupKind,
  server: string | undefined,
): string | undefined {
  if (!filters) return undefined;
  const matches = (patterns: readonly string[], text: string): boolean =>
    patterns.length === 0 || patterns.some((pattern) => matchesGlob(pattern, text));
  const isForCluster = ({ clusters }: ResourceFilter): boolean => matches(clusters, server ?? '');
  const isForKind = ({ apiGroups, kinds }: ResourceFilter): boolean =>
    matches(apiGroups, group) && (kinds.length === 0 || kinds.includes('*') || kinds.includes(kind));
  if (filters.exclusions.filter(isForCluster).some(isForKind)) return 'resource.exclusions';
  const inclusions = filters.inclusions.filter(isForCluster);
  const mayBeIncluded = (server === undefined ? filters.inclusions : inclusions).some(isForKind);
  return inclusions.length > 0 && !mayBeIncluded ? 'resource.inclusions' : undefined;
}

export const forbidsDeletion = (policy: string): boolean => ['create-only', 'create-update'].includes(policy);

/** The `applicationsSync` that the controller follows for an ApplicationSet. */
export function policyOf(set: KubeObject, { setPolicy }: ArgocdSettings = {}): string {
  const ownPolicy = textAt(set, 'spec.syncPolicy.applicationsSync');
  const { policy = 'sync', allowsOverride = true } = setPolicy ?? {};
  return (allowsOverride && ownPolicy) || policy;
}

/** Whether an ApplicationSet keeps an Application in the cluster after it stops generating it. */
export const keepsApplications = (set: KubeObject, settings?: ArgocdSettings): boolean =>
  forbidsDeletion(policyOf(set, settings));

/** The build options for a source that asks for this version of Kustomize. Some releases take those of the version, and some the general ones. */
export function buildOptionsFor(
  { buildOptions, versions }: NonNullable<ArgocdSettings['kustomize']>,
  version = '',
): string[] {
  return [...buildOptions, ...(getOwn(versions, version) ?? [])];
}

/**
 * Whether a kustomization's `namespace` overrides that of its charts' objects, as it does before Kustomize 5.8. Argo CD has
 * 5.8 from 3.3 on. `askedFor` is the source's `kustomize.version`. Undefined if the version is not known.
 */
export function overridesChartNamespaces({ version }: ArgocdSettings, askedFor = ''): boolean | undefined {
  if (askedFor !== '') return /^v?\d+\.\d+/.test(askedFor) ? isBefore(askedFor, '5.8') : undefined;
  return version === undefined ? undefined : isBefore(version, '3.3');
}
