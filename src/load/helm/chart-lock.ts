import { canonical, listAt, mapsAt, textAt, type Data } from '../../../core/data';
import { sha256 } from './cache';
import { dependenciesIn, fieldOf, isRepositoryAlias, yamlFile, type ChartFiles } from './chart-files';

/** A dependency as Helm writes it into the digest: these fields in this order, and the optional ones only if set. */
function toJson(entry: Data): string {
  const text = (key: string): string => fieldOf(entry, key).replace(/\s/g, ' ');
  const fields = Object.entries({
    name: text('name'),
    version: text('version'),
    repository: text('repository'),
    condition: text('condition'),
    tags: listAt(entry, 'tags').map((_, index, tags) => fieldOf(tags, index)),
    enabled: entry.enabled === true,
    'import-values': listAt(entry, 'import-values'),
    alias: text('alias'),
  })
    .map(([key, value]) => [key, canonical(value)] as const)
    .filter(([key, json]) => key === 'name' || key === 'repository' || !['""', '[]', 'false'].includes(json));
  return `{${fields.map(([key, json]) => `"${key}":${json}`).join(',')}}`;
}

const listJson = (entries: readonly Data[]): string => `[${entries.map(toJson).join(',')}]`;

/** Go escapes these characters in JSON. */
const digestOf = (json: string): string =>
  `sha256:${sha256(json.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`))}`;

export interface ChartLock {
  readonly file: string;
  readonly dependencies: readonly Data[];
  /** Whether its digest is that of the chart's dependencies. If not, `helm dependency build` refuses the chart. */
  readonly isInSync: boolean;
}

export function lockOf(files: ChartFiles): ChartLock | undefined {
  const file = ['requirements.lock', 'Chart.lock'].find((name) => files.has(name));
  if (file === undefined) return undefined;
  const lock = yamlFile(files, file);
  const [listed, dependencies] = [dependenciesIn(files), mapsAt(lock, 'dependencies')];
  // Helm replaces the name of a repository by its URL, which the lock has at the same position.
  const withUrls = listed.map((entry, index) =>
    isRepositoryAlias(fieldOf(entry, 'repository'))
      ? { ...entry, repository: dependencies[index]?.repository }
      : entry,
  );
  const mayBeOfHelm2 = (textAt(yamlFile(files, 'Chart.yaml'), 'apiVersion') ?? 'v1') === 'v1';
  const digests = [
    digestOf(`[${listJson(withUrls)},${listJson(dependencies)}]`),
    ...(mayBeOfHelm2 ? [digestOf(`{"dependencies":${listJson(listed)}}`)] : []),
  ];
  return { file, dependencies, isInSync: digests.includes(fieldOf(lock, 'digest')) };
}
