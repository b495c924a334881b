import type { Drivers } from '../../../charts/drivers';
import { SYSTEMS } from '../../../systems';
import { mapAt, mergeValues, unlessEmpty, valueAt, withValue, type Data } from '../../../core/data';
import type { Release } from '../../../core/model/release';
import { toResource, type ApplicationResource } from '../../../core/model/resource';
import { isPinned } from '../../../core/versions';
import { pathIn } from '../../load/manifests/source-files';
import { umbrellaAt } from '../../load/manifests/umbrella';
import type { ApplicationNode } from '../../load/sources/application-node';
import { mentions, type ResolvedSource } from '../../load/sources/resolved-source';
import type { Snapshot } from '../../load/tree/snapshot';
import { sourceFlags } from './effective-form';

/** A driver's chart as an Application of its own, in the place of an umbrella chart or a kustomization. */
export interface TakenOut {
  readonly application: ApplicationResource;
  readonly from: 'umbrella chart' | 'kustomization';
  readonly release: Release;
  /** Whether the old Application has more, and so has to stay. */
  readonly leavesRest: boolean;
}

interface Found extends Omit<TakenOut, 'application'> {
  readonly chart: string;
  readonly source: Data;
}

export function isStorageChart(name: string, drivers: Drivers): boolean {
  return drivers.ofChart(name) !== undefined || SYSTEMS.some(({ storage }) => storage?.charts.includes(name));
}

function sourceOf(repo: string, chart: string, version: string, release: Release, values: Data): Data {
  const helm = {
    releaseName: release.releaseName,
    valuesObject: unlessEmpty(values),
    ...sourceFlags(release.source),
  };
  // Argo CD names a registry without its scheme.
  return { repoURL: repo.replace(/^oci:\/\//, ''), chart, targetRevision: version, helm };
}

/** An alias is part of the objects' names, so a dependency that has one stays where it is. */
function inUmbrella(release: Release, folder: string, tree: Snapshot, drivers: Drivers): Found[] {
  const umbrella = umbrellaAt(tree, folder);
  const isLifted = umbrella?.defaults !== undefined || !tree.has(pathIn(folder, 'values.yaml'));
  if (!umbrella || !isLifted || release.uncheckedReason !== undefined) return [];
  const all = mergeValues(umbrella.defaults ?? {}, release.values);
  const hasTemplates = tree
    .below(pathIn(folder, 'templates'))
    .some((path) => !/\/(_[^/]*|NOTES\.txt|\.git\w+)$/.test(path));
  return [...umbrella.dependencies].flatMap(([key, { name, version = '', repository, condition }]) => {
    const isOff = condition !== undefined && valueAt(all, condition) === false;
    if (
      key !== name ||
      isOff ||
      !isStorageChart(name, drivers) ||
      !isPinned(version, false) ||
      !/^(https?|oci):/.test(repository)
    )
      return [];
    const own = mapAt(condition === `${key}.enabled` ? withValue(all, [key, 'enabled'], undefined) : all, [
      key,
    ]);
    const values = mergeValues(own, unlessEmpty(mapAt(all, 'global')) ? { global: all.global } : {});
    const leavesRest = hasTemplates || umbrella.dependencies.size > 1;
    return {
      from: 'umbrella chart',
      release,
      chart: name,
      leavesRest,
      source: sourceOf(repository, name, version, release, values),
    } as const;
  });
}

const RENAMES = /^name(Prefix|Suffix):/m;
const MORE_OBJECTS = /^(resources|bases|components|generators|(configMap|secret)Generator):/m;

function inKustomization(release: Release, part: ResolvedSource, tree: Snapshot, drivers: Drivers): Found[] {
  const { address, chartName, revision, values, localChart } = release;
  const kustomizations = tree.paths.filter(
    (path) => /(^|\/)kustomization(\.ya?ml)?$/i.test(path) && part.reads(path),
  );
  const has = (pattern: RegExp): boolean => kustomizations.some((path) => mentions(tree, path, pattern));
  if (localChart !== undefined || !isStorageChart(chartName, drivers) || has(RENAMES)) return [];
  const leavesRest = has(MORE_OBJECTS) || (part.releases?.length ?? 0) > 1;
  return [
    {
      from: 'kustomization',
      release,
      chart: chartName,
      leavesRest,
      source: sourceOf(address.repo, chartName, revision, release, values),
    },
  ];
}

/** The drivers that an Application installs through an umbrella chart or a kustomization. */
export function takeOut({ sources }: ApplicationNode, tree: Snapshot, drivers: Drivers): TakenOut[] {
  const found = sources.flatMap((part) =>
    (part.releases ?? []).flatMap((release) => {
      if (release.isInflated) return inKustomization(release, part, tree, drivers);
      return part.folder === undefined ? [] : inUmbrella(release, part.folder, tree, drivers);
    }),
  );
  return found.map(({ chart, source, release, from, ...rest }) => {
    const { object, name } = release.application;
    const leavesRest = rest.leavesRest || sources.length > 1;
    const spec = {
      ...mapAt(object, 'spec'),
      source,
      sources: undefined,
      destination: { ...mapAt(object, 'spec.destination'), namespace: release.namespace },
    };
    // The old Application keeps its name for what is left.
    const metadata = {
      ...object.metadata,
      name: leavesRest ? (chart === name ? `${name}-driver` : chart) : name,
    };
    const origin = { cluster: '', locate: release.locate.bind(release) };
    return {
      application: toResource({ ...object, metadata, spec }, origin) as ApplicationResource,
      from,
      release,
      leavesRest,
    };
  });
}
