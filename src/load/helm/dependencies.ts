import { join, posix, resolve } from 'node:path';
import { mapsAt, unique, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { fileSystemOf } from '../tree/file-system';
import { isInside } from '../tree/files';
import { ignoredIn, type IsIgnored } from '../tree/ignored';
import {
  archiveNote,
  below,
  dependenciesIn,
  fieldOf,
  isRepositoryAlias,
  metadataOf,
  readFolder,
  subchartsOf,
  toChart,
  yamlFile,
  type ChartFiles,
  type LoadedChart,
} from './chart-files';
import { lockOf } from './chart-lock';
import type { ChartRef } from './download';
import { pack, type Dependency, type Packed } from './packing';
import type { Toolbox } from './toolbox';

interface Store {
  get(ref: ChartRef): Promise<LoadedChart>;
}

/** A chart's folder, and the top of its repository, which no link or dependency may leave. */
export interface ChartFolder {
  readonly folder: string;
  readonly top: string;
}

function toDependency(entry: Data): Dependency {
  return {
    chart: fieldOf(entry, 'name'),
    repo: fieldOf(entry, 'repository'),
    version: fieldOf(entry, 'version'),
  };
}

/** Helm looks only at the names. So a subchart of another version than Chart.yaml asks for is not missing. */
function lacksDependency(files: ChartFiles): boolean {
  const present = subchartsOf(files).map((subchart) => metadataOf(subchart, 'name'));
  return dependenciesIn(files).some((entry) => !present.includes(fieldOf(entry, 'name')));
}

/** What `helm dependency build` goes by. Throws an InputError where it refuses the chart. */
function dependenciesToBuild(files: ChartFiles, name: string): Dependency[] {
  const lock = lockOf(files);
  if (lock && !lock.isInSync)
    throw new InputError(
      `The lock file ${lock.file} of the chart ${name} is out of sync with its dependencies, so Helm refuses to fetch them.`,
      'Run helm dependency update, and commit the lock file.',
    );
  const dependencies = unique((lock?.dependencies ?? dependenciesIn(files)).map(toDependency));
  const refuse = (chart: string, fault: string): never => {
    throw new InputError(
      `The dependency ${chart} of the chart ${name} ${fault}, so Helm refuses to fetch any.`,
      '',
    );
  };
  const inChartYaml = mapsAt(yamlFile(files, 'Chart.yaml'), 'dependencies').map((entry) =>
    fieldOf(entry, 'repository'),
  );
  for (const { chart, repo, version } of dependencies) {
    // With a lock file, Helm uses only repositories that were added. Argo CD adds those of Chart.yaml that have HTTPS or a name.
    const isAdded = inChartYaml.some(
      (url) => isRepositoryAlias(url) || (repo.startsWith('https:') && url.startsWith('https:')),
    );
    if (lock && /^https?:/.test(repo) && !isAdded)
      refuse(
        chart,
        `is locked to a repository that Argo CD does not add, as Chart.yaml does not name it with https://`,
      );
    if (!/^\w[\w.-]*$/.test(chart)) refuse(chart, 'has no valid name');
    if (version === '') refuse(chart, 'has no version');
    if (repo === '' && (!files.has(`charts/${chart}/Chart.yaml`) || files.has(`charts/${chart}/`)))
      refuse(chart, `has neither a repository nor the folder charts/${chart}`);
  }
  return dependencies;
}

const stemOf = ({ files }: Packed): string =>
  `${metadataOf(files, 'name')}-${metadataOf(files, 'version')}`.replace(/[^\w.+-]/g, '_');

/** Replaces the archives in `charts/`, except for those of `vendored` dependencies, which have no repository. */
function withArchives(
  chart: ChartFiles,
  archives: readonly Packed[],
  vendored: readonly Dependency[],
): ChartFiles {
  const outdated = [...chart.keys()].filter(
    (path) =>
      /^charts\/[^/]+\/$/.test(path) &&
      !vendored.some((ref) => ref.chart === metadataOf(below(chart, path), 'name')),
  );
  const files = new Map([...chart].filter(([path]) => !outdated.some((folder) => path.startsWith(folder))));
  // The names of these folders go into the digest in stowage.lock, so they must stay as they are.
  let added = 0;
  for (const packed of archives) {
    const plain = `charts/${metadataOf(packed.files, 'name').replace(/^\W|[^\w.-]/g, '-')}`;
    const replaced = outdated.find((path) => path === `charts/${stemOf(packed)}/`);
    // Two aliases may refer to different versions of one chart.
    const folder = replaced ?? (files.has(`${plain}/Chart.yaml`) ? `${plain}-${added}/` : `${plain}/`);
    if (replaced === undefined) added += 1;
    files.set(folder, archiveNote({ name: `${stemOf(packed)}.tgz`, leftOut: packed.leftOut }));
    for (const [path, content] of packed.files) files.set(folder + path, content);
  }
  return files;
}

/** Gives a chart the subcharts that it has under Argo CD, which runs `helm dependency build` if one is missing. */
export class Dependencies {
  public constructor(
    private readonly store: Store,
    private readonly tools: Toolbox,
  ) {}

  public async chartIn(place: ChartFolder, name: string): Promise<ChartFiles> {
    const files = await readFolder(place.folder, place.top, name, this.ignoredIn(place.top));
    if (!lacksDependency(files)) return files;
    // An archive adds nothing to a folder in `charts/` with the same content, such as a link to the dependency.
    const isNeeded = (packed: Packed): boolean => {
      const folder = `charts/${metadataOf(packed.files, 'name')}/`;
      return (
        files.has(folder) ||
        toChart(below(files, folder), 'folder').digest !== toChart(packed.files, 'folder').digest
      );
    };
    return this.build(files, name, place, isNeeded);
  }

  /** Fetches every dependency as an archive. These replace the archives in `charts/`, whose folders stay. */
  public async build(
    chart: ChartFiles,
    name: string,
    place?: ChartFolder,
    isNeeded: (packed: Packed) => boolean = () => true,
  ): Promise<ChartFiles> {
    const dependencies = dependenciesToBuild(chart, name);
    const vendored = dependencies.filter(({ repo }) => repo === '');
    await Promise.all(vendored.map((ref) => pack(this.tools, below(chart, `charts/${ref.chart}/`), ref)));
    const fetched = await Promise.all(
      dependencies.filter(({ repo }) => repo !== '').map((ref) => this.fetch(ref, chart, place)),
    );
    return withArchives(chart, fetched.filter(isNeeded), vendored);
  }

  private ignoredIn(top: string): IsIgnored {
    return this.tools.once(`ignored ${top}`, () => ignoredIn(top));
  }

  /** Helm does not fetch the dependencies of a dependency. */
  private async fetch(ref: Dependency, chart: ChartFiles, place?: ChartFolder): Promise<Packed> {
    if (!ref.repo.startsWith('file://')) {
      const { files, origin } = await this.store.get(ref);
      // A folder in `--charts` stands for the archive that was made of it.
      return origin === 'folder'
        ? pack(this.tools, files, { ...ref, version: metadataOf(files, 'version') })
        : { files };
    }
    const path = ref.repo.slice('file://'.length);
    const missing = new InputError(`The dependency ${ref.chart} is not at ${ref.repo}.`, 'Check the path.');
    if (place === undefined) {
      const inside = below(chart, posix.join(path, '/'));
      if (!inside.has('Chart.yaml')) throw missing;
      return pack(this.tools, inside, ref);
    }
    const [folder, isIgnored] = [resolve(place.folder, path), this.ignoredIn(place.top)];
    const [files, manifest] = [fileSystemOf(folder), join(folder, 'Chart.yaml')];
    // A Git submodule that is not checked out is an empty folder, which readFolder reports.
    const isEmpty = (): boolean => files.exists(join(folder, './')) && files.entriesIn(folder).length === 0;
    if (isInside(place.top, folder) && (isIgnored(manifest) || (!files.exists(manifest) && !isEmpty())))
      throw missing;
    return pack(this.tools, await readFolder(folder, place.top, ref.chart, isIgnored), ref);
  }
}
