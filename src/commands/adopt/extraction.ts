import type { Drivers } from '../../../charts/drivers';
import { mapAt, mergeValues, unlessEmpty, valueAt, withValue, type Data } from '../../../core/data';
import type { Release } from '../../../core/model/release';
import { toResource, type ApplicationResource } from '../../../core/model/resource';
import { isPinned } from '../../../core/versions';
import { SYSTEMS } from '../../../systems';
import { pathIn } from '../../load/manifests/source-files';
import { umbrellaAt } from '../../load/manifests/umbrella';
import type { ApplicationNode } from '../../load/sources/application-node';
import { mentions, type ResolvedSource } from '../../load/sources/resolved-source';
import type { Snapshot } from '../../load/tree/snapshot';

/** A driver's chart that moves out of an umbrella chart or a kustomization, into an Application of its own. */
export interface Extraction {
  /** The new Application. It has the same owner as the old Application. */
  readonly application: ApplicationResource;
  readonly from: 'umbrella chart' | 'kustomization';
  readonly release: Release;
  /** Whether the old Application deploys more than the driver, and so has to stay. */
  readonly leavesRest: boolean;
}

interface NestedChart extends Omit<Extraction, 'application'> {
  readonly repo: string;
  readonly chart: string;
  readonly version: string;
  readonly values: Data;
}

const RENAMES = /^name(Prefix|Suffix):/m;
const MORE_OBJECTS = /^(resources|bases|components|generators|(configMap|secret)Generator):/m;

export function isStorageChart(name: string, drivers: Drivers): boolean {
  return drivers.ofChart(name) !== undefined || SYSTEMS.some(({ storage }) => storage?.charts.includes(name));
}

/** The Helm flags of a source that are switched on. A component's `source` has the same keys. */
export function sourceFlags({ source: { helm } }: Release): Data {
  const flags = ['skipCrds', 'skipTests', 'skipSchemaValidation', 'passCredentials'] as const;
  return Object.fromEntries(flags.filter((flag) => helm[flag]).map((flag) => [flag, true]));
}

/** An alias is part of the objects' names, so a dependency with an alias stays where it is. */
function inUmbrella(release: Release, folder: string, tree: Snapshot): NestedChart[] {
  const umbrella = umbrellaAt(tree, folder);
  const hasKnownValues = umbrella?.defaults !== undefined || !tree.has(pathIn(folder, 'values.yaml'));
  if (!umbrella || !hasKnownValues || release.uncheckedReason !== undefined) return [];
  const merged = mergeValues(umbrella.defaults ?? {}, release.values);
  const globals = unlessEmpty(mapAt(merged, 'global')) ? { global: merged.global } : {};
  const templates = tree.below(pathIn(folder, 'templates'));
  const hasObjects = templates.some((path) => !/\/(_[^/]*|NOTES\.txt|\.git\w+)$/.test(path));
  const leavesRest = hasObjects || umbrella.dependencies.size > 1;
  return [...umbrella.dependencies].flatMap(([key, { name, version = '', repository: repo, condition }]) => {
    const isOff = condition !== undefined && valueAt(merged, condition) === false;
    const isPublished = isPinned(version, false) && /^(https?|oci):/.test(repo);
    if (key !== name || isOff || !isPublished) return [];
    const passed = condition === `${key}.enabled` ? withValue(merged, [key, 'enabled'], undefined) : merged;
    const values = mergeValues(mapAt(passed, [key]), globals);
    return { from: 'umbrella chart', release, leavesRest, repo, chart: name, version, values } as const;
  });
}

function inKustomization(release: Release, source: ResolvedSource, tree: Snapshot): NestedChart[] {
  const { address, chartName: chart, revision: version, values, localChart } = release;
  const kustomizations = tree.paths.filter(
    (path) => /(^|\/)kustomization(\.ya?ml)?$/i.test(path) && source.reads(path),
  );
  const has = (pattern: RegExp): boolean => kustomizations.some((path) => mentions(tree, path, pattern));
  if (localChart !== undefined || has(RENAMES)) return [];
  const leavesRest = has(MORE_OBJECTS) || (source.releases?.length ?? 0) > 1;
  return [{ from: 'kustomization', release, leavesRest, repo: address.repo, chart, version, values }];
}

/** The drivers that the sources of one Application install through an umbrella chart or a kustomization. */
export function extractDrivers({ sources }: ApplicationNode, tree: Snapshot, drivers: Drivers): Extraction[] {
  const charts = sources.flatMap((source) =>
    (source.releases ?? []).flatMap((release) => {
      if (release.isInflated) return inKustomization(release, source, tree);
      return source.folder === undefined ? [] : inUmbrella(release, source.folder, tree);
    }),
  );
  const storageCharts = charts.filter(({ chart }) => isStorageChart(chart, drivers));
  return storageCharts.map(({ from, release, repo, chart, version, values, ...nested }) => {
    const { object, name, owner, generatedBy } = release.application;
    const leavesRest = nested.leavesRest || sources.length > 1;
    const { releaseName } = release;
    const helm = { releaseName, valuesObject: unlessEmpty(values), ...sourceFlags(release) };
    // Argo CD refers to a registry without its scheme.
    const source = { repoURL: repo.replace(/^oci:\/\//, ''), chart, targetRevision: version, helm };
    const destination = { ...mapAt(object, 'spec.destination'), namespace: release.namespace };
    const spec = { ...mapAt(object, 'spec'), source, sources: undefined, destination };
    // An old Application that stays keeps its name, so the new Application needs another name.
    const otherName = chart === name ? `${name}-driver` : chart;
    const metadata = { ...object.metadata, name: leavesRest ? otherName : name };
    const origin = { cluster: '', owner, generatedBy, locate: release.locate.bind(release) };
    const application = toResource({ ...object, metadata, spec }, origin) as ApplicationResource;
    return { application, from, release, leavesRest };
  });
}
