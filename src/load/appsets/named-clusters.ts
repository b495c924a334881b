import { posix } from 'node:path';
import { STAND_IN, standInCluster } from '../../../core/argocd/stand-in';
import { canonical, groupBy, unique } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import type { Snapshot } from '../tree/snapshot';
import type { ClusterQuery, ExpansionContext } from './context';
import { foldersOf } from './git';
import { sourcePathsOf, type SourcePath } from './source-paths';
import { clusterKeyOf, STAND_IN_PARAMETER, valuesOf, variantsOf } from './stand-in';

/** What the repository says of one cluster. `path` is the folder or the values file that says it. */
export interface NamedCluster {
  readonly known: StringMap;
  readonly path?: string;
}

const PLACEHOLDER = new RegExp(`(${STAND_IN}\\d+x)`);

/** Folders and files with these names hold what all clusters share. */
const SHARED = /^(bases?|common|shared|components|templates)$/;

/** The paths that match a path with placeholders, each with the texts that are in the place of the placeholders. */
function matchesOf({ path, isFolder }: SourcePath, snapshot: Snapshot): [string, Map<string, string>][] {
  const parts = posix.normalize(path).split(PLACEHOLDER);
  const placeholders = parts.filter((_, index) => index % 2 === 1);
  const source = parts.map((part, index) => {
    if (index % 2 === 0)
      return part.replace(/[^\w/]/g, '\\$&').replace(/(\\\*)+/g, isFolder ? '[^/]*' : '.*');
    const first = parts.indexOf(part);
    return first < index ? `(?:\\k<p${first}>)` : `(?<p${index}>[a-zA-Z0-9][\\w.-]*)`;
  });
  const pattern = new RegExp(`^${source.join('')}$`);
  const holdsManifests = (folder: string): boolean =>
    snapshot.below(folder).some((file) => /\.(ya?ml|json|jsonnet)$|\/Kustomization$/.test(file));
  return (isFolder ? foldersOf(snapshot) : snapshot.paths).flatMap((candidate) => {
    const groups = pattern.exec(candidate)?.groups;
    if (!groups || Object.values(groups).some((text) => SHARED.test(text))) return [];
    const texts = new Map(placeholders.map((text) => [text, groups[`p${parts.indexOf(text)}`] ?? '']));
    return isFolder && !holdsManifests(candidate) ? [] : [[candidate, texts]];
  });
}

/**
 * Finds the clusters that a repository names. The set is expanded once for a cluster whose name and labels are
 * placeholders, and the paths that come out are matched against the repository.
 */
export class NamedClusterSearch {
  private readonly placeholders = new Map<string, { query: string; key: string }>();
  private readonly paths: SourcePath[] = [];
  private readonly joined: { readonly merge: string; readonly known: StringMap }[] = [];
  private readonly found = new Map<string, NamedCluster[]>();

  public constructor(
    /** The labels and annotations that the set reads, and the values of those that name no file. */
    private readonly keys: readonly string[],
    private readonly guess: (key: string) => string | undefined,
  ) {}

  public readonly onPath: ExpansionContext['onPath'] = (path) => void this.paths.push(path);

  public readonly onMergeKeys: ExpansionContext['onMergeKeys'] = (path, values) => {
    const entries = Object.entries(values).flatMap(([parameter, value]) => {
      const key = clusterKeyOf(parameter);
      return key && typeof value === 'string' && value && !value.includes(STAND_IN)
        ? [[key, value] as const]
        : [];
    });
    if (entries.length > 0)
      this.joined.push({ merge: `${path.join()},`, known: Object.fromEntries(entries) });
  };

  /** The parameters of the cluster with placeholders. */
  public probe(query: ClusterQuery): StringMap {
    const placeholder = (key: string): string => {
      const text = `${STAND_IN}${this.placeholders.size}x`;
      this.placeholders.set(text, { query: canonical(query), key });
      return text;
    };
    const single = query.requirements.filter(({ values }) => values.length === 1);
    const [known = {}] = variantsOf({}, single);
    const name = known.name ?? placeholder('name');
    const standIn = { name, cluster: standInCluster(name, ''), known, requirements: [] };
    const values = valuesOf(standIn, this.keys, (key) => this.guess(key) ?? placeholder(key));
    return { ...values, [STAND_IN_PARAMETER]: standIn.cluster };
  }

  public async search(
    applications: readonly KubeObject[],
    snapshotOf: (path: SourcePath) => Promise<Snapshot | undefined>,
  ): Promise<void> {
    const paths = unique([...this.paths, ...applications.flatMap(sourcePathsOf)]);
    for (const sourcePath of paths.filter(({ path }) => PLACEHOLDER.test(path))) {
      const snapshot = await snapshotOf(sourcePath);
      const isOfGenerator = this.paths.includes(sourcePath);
      for (const [path, texts] of snapshot ? matchesOf(sourcePath, snapshot) : []) {
        const parameters = [...texts].flatMap(([text, value]) => {
          const placeholder = this.placeholders.get(text);
          return placeholder ? { ...placeholder, value } : [];
        });
        for (const [query, group] of groupBy(parameters, (parameter) => parameter.query)) {
          const known = Object.fromEntries(group.map(({ key, value }) => [key, value]));
          this.found.set(query, [
            ...(this.found.get(query) ?? []),
            { known, path: isOfGenerator ? undefined : path },
          ]);
        }
      }
    }
  }

  /** The clusters that the repository names for one generator, with the best known first. */
  public clustersFor(query: ClusterQuery): NamedCluster[] {
    const joined = this.joined.filter(({ merge }) => query.path.join().startsWith(merge));
    const size = ({ known }: NamedCluster): number => Object.keys(known).length;
    return [...(this.found.get(canonical(query)) ?? []), ...joined].sort((a, b) => size(b) - size(a));
  }
}
