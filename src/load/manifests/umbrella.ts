import { isMap, mapsAt, textAt, unlessEmpty, type Data } from '../../../core/data';
import { unlessInputError } from '../../../core/errors';
import { fileLayer, type Layer } from '../config/layers';
import type { Snapshot } from '../tree/snapshot';
import { parseValues } from '../yaml/values-file';
import { pathIn, readMapFile } from './source-files';

export interface Dependency {
  readonly name: string;
  /** The version in the lock file, if there is one. */
  readonly version?: string;
  readonly repository: string;
  /** The path of the value that enables the dependency. */
  readonly condition?: string;
}

/** A chart of the repository that installs other charts. The values that it hands to them count as the user's input. */
export interface Umbrella {
  /** The dependencies, by the key that holds their values. */
  readonly dependencies: ReadonlyMap<string, Dependency>;
  /** The part of its values.yaml that is meant for the dependencies. `defaults` is the rest. */
  readonly values: Data;
  readonly defaults?: Data;
  readonly layers?: readonly Layer[];
}

/** Keeps either only the nulls, or all but the nulls, at any depth. */
function filterNulls(data: Data, keepsNulls: boolean): Data {
  const entries = Object.entries(data).flatMap(([key, value]): [string, unknown][] => {
    if (!isMap(value) || !unlessEmpty(value)) return (value === null) === keepsNulls ? [[key, value]] : [];
    const kept = filterNulls(value, keepsNulls);
    return unlessEmpty(kept) ? [[key, kept]] : [];
  });
  return Object.fromEntries(entries);
}

function readUmbrella(snapshot: Snapshot, folder: string, isHelm4: boolean): Umbrella | undefined {
  const dependenciesIn = (...names: string[]): Data[] =>
    names
      .map((name) => pathIn(folder, name))
      .flatMap((path) =>
        snapshot.has(path) ? mapsAt(readMapFile(snapshot, path).data, 'dependencies') : [],
      );
  const listed = dependenciesIn('Chart.yaml', 'requirements.yaml');
  if (listed.length === 0) return undefined;
  const locked = dependenciesIn('Chart.lock', 'requirements.lock');
  const dependencies = new Map<string, Dependency>();
  for (const entry of listed) {
    const name = textAt(entry, 'name') ?? '';
    dependencies.set(textAt(entry, 'alias') ?? name, {
      name,
      version: textAt(locked.find((lock) => lock.name === name) ?? entry, 'version'),
      repository: textAt(entry, 'repository') ?? '',
      condition: textAt(entry, 'condition'),
    });
  }
  const path = pathIn(folder, 'values.yaml');
  // Helm applies `import-values` before it reads the values from outside, so such a chart must keep its values.yaml.
  if (!snapshot.shown || !snapshot.has(path) || listed.some((entry) => entry['import-values']))
    return { dependencies, values: {} };
  const [file, text] = [snapshot.shown(path), snapshot.read(path)];
  const { nodes, data } = parseValues(text, isHelm4);
  const templates = snapshot.below(pathIn(folder, 'templates')).map((template) => snapshot.read(template));
  const mayHoldAnchors = /\s&\w/.test(text);
  // A key that the chart's own templates never use is meant for a dependency, even if it is misspelt.
  const isForDependency = ([key]: [string, unknown]): boolean =>
    dependencies.has(key) ||
    (key !== 'global' && !mayHoldAnchors && !templates.some((template) => template.includes(key)));
  const forDependencies = Object.fromEntries(Object.entries(data).filter(isForDependency));
  const forItself = Object.fromEntries(Object.entries(data).filter((entry) => !isForDependency(entry)));
  // A null stays in the chart, because Helm treats a null there differently from a null that comes from outside.
  return {
    dependencies,
    values: filterNulls(forDependencies, false),
    defaults: { ...forItself, ...filterNulls(forDependencies, true) },
    layers: nodes.toReversed().map((node) => fileLayer(file, text, node, ['values'])),
  };
}

/** Undefined for a chart without dependencies. Also undefined for a broken chart, which Helm reports later. */
export function umbrellaAt(snapshot: Snapshot, folder: string, isHelm4 = true): Umbrella | undefined {
  return unlessInputError(() => readUmbrella(snapshot, folder, isHelm4));
}
