import { isMap, mapsAt, getOwn, textAt, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { fileLayer, type Layer } from '../config/layers';
import type { Snapshot } from '../tree/snapshot';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { pathIn } from './source-files';

export interface Dependency {
  readonly name: string;
  /** That of the lock file, if there is one. */
  readonly version?: string;
  readonly repository: string;
  /** The path of the value that switches it on. */
  readonly condition?: string;
}

/** A chart of the repository that installs others. What its values.yaml hands to them is the user's input. */
export interface Umbrella {
  /** By the key of their values. */
  readonly dependencies: ReadonlyMap<string, Dependency>;
  readonly values: Data;
  /** The rest of its values.yaml. */
  readonly defaults?: Data;
  readonly layer?: Layer;
}

/** A null stays in the chart, as Helm treats one there and one from outside differently. */
function partOf(data: Data, isNull: boolean): Data {
  const entries = Object.entries(data).flatMap(([key, value]): [string, unknown][] => {
    if (!isMap(value) || Object.keys(value).length === 0)
      return (value === null) === isNull ? [[key, value]] : [];
    const part = partOf(value, isNull);
    return Object.keys(part).length > 0 ? [[key, part]] : [];
  });
  return Object.fromEntries(entries);
}

function read(snapshot: Snapshot, folder: string): Umbrella | undefined {
  const parse = (text: string): ReturnType<typeof parseMap> => parseMap(text, { allowDuplicateKeys: true });
  const listedIn = (...names: string[]): Data[] =>
    names
      .map((name) => pathIn(folder, name))
      .flatMap((path) =>
        snapshot.has(path) ? mapsAt(toData(parse(snapshot.read(path))), 'dependencies') : [],
      );
  const [listed, locked] = [
    listedIn('Chart.yaml', 'requirements.yaml'),
    listedIn('Chart.lock', 'requirements.lock'),
  ];
  const dependencies = new Map(
    listed.map((one): [string, Dependency] => {
      const [name = '', repository = '', condition] = ['name', 'repository', 'condition'].map((key) =>
        textAt(one, key),
      );
      const version = textAt(locked.find((entry) => entry.name === name) ?? one, 'version');
      return [textAt(one, 'alias') ?? name, { name, version, repository, condition }];
    }),
  );
  const path = pathIn(folder, 'values.yaml');
  if (listed.length === 0) return undefined;
  // Helm imports values before it looks at those from outside.
  if (!snapshot.shown || !snapshot.has(path) || listed.some((one) => getOwn(one, 'import-values')))
    return { dependencies, values: {} };
  const text = snapshot.read(path);
  const node = parse(text);
  const all = Object.entries(toData(node) as Data);
  // A key that no template of its own names is meant for a dependency, however it is spelt.
  const templates = snapshot
    .below(pathIn(folder, 'templates'))
    .map((one) => snapshot.read(one))
    .join('\n');
  const mayHoldAnchors = /\s&\w/.test(text);
  const isHandedOn = ([key]: [string, unknown]): boolean =>
    dependencies.has(key) || (key !== 'global' && !mayHoldAnchors && !templates.includes(key));
  const handed = Object.fromEntries(all.filter(isHandedOn));
  return {
    dependencies,
    values: partOf(handed, false),
    defaults: { ...Object.fromEntries(all.filter((one) => !isHandedOn(one))), ...partOf(handed, true) },
    layer: fileLayer(snapshot.shown(path), text, node, ['values']),
  };
}

/** Undefined for a chart without dependencies, and for one that Helm will refuse in its own words. */
export function umbrellaAt(snapshot: Snapshot, folder: string): Umbrella | undefined {
  try {
    return read(snapshot, folder);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
