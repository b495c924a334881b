import maxSatisfying from 'semver/ranges/max-satisfying';
import validRange from 'semver/ranges/valid';
import { mapsAt, textAt, unique, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { isPinned } from '../../../core/versions';
import { subchartsOf, yamlFile, type ChartFiles } from './chart-files';

interface Subchart {
  readonly chart: string;
  readonly repo: string;
  readonly version: string;
}

/** Helm's ranges may have commas, and an empty one takes any release. */
const toRange = (range: string): string => range.replaceAll(',', ' ');

export function newestIn(range: string, versions: readonly string[]): string | undefined {
  return maxSatisfying(versions, toRange(range)) ?? undefined;
}

function toDependency(entry: Data): Subchart {
  const version =
    typeof entry.version === 'number' ? String(entry.version) : (textAt(entry, 'version') ?? '');
  return { chart: textAt(entry, 'name') ?? '', repo: textAt(entry, 'repository') ?? '', version };
}

/** What `helm dependency build` would fetch, at the versions of the lock file. Throws an InputError where it refuses. */
export function missingDependencies(files: ChartFiles, name: string): Subchart[] {
  const listed = (...paths: string[]): Subchart[] =>
    paths.flatMap((path) => mapsAt(yamlFile(files, path), 'dependencies')).map(toDependency);
  const present = subchartsOf(files).map((chartFiles) => yamlFile(chartFiles, 'Chart.yaml').name);
  const locked = listed('Chart.lock', 'requirements.lock');
  const missing = listed('Chart.yaml', 'requirements.yaml')
    .filter(({ chart, repo }) => !present.includes(chart) && repo !== '' && /^\w[\w.-]*$/.test(chart))
    .map((wanted) => {
      const versions = locked.filter(({ chart }) => chart === wanted.chart).map(({ version }) => version);
      // Helm is more lenient with pre-releases than this library.
      const isJudgeable =
        validRange(toRange(wanted.version)) !== null && !/\d-\w/.test(wanted.version + versions.join());
      const version =
        newestIn(wanted.version, versions) ??
        (isJudgeable
          ? undefined
          : versions.find((one) => one === wanted.version || !isPinned(wanted.version, false)));
      if (locked.length === 0 || version !== undefined)
        return { ...wanted, version: version ?? wanted.version };
      throw new InputError(
        `The lock file of the chart ${name} does not have ${wanted.chart} ${wanted.version}, so Helm refuses to fetch its dependencies.`,
        'Run helm dependency update, and commit the lock file.',
      );
    });
  return unique(missing);
}
