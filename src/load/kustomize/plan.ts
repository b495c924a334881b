import { posix } from 'node:path';
import { forEachScalar, isMap, listAt, mapAt, textAt, textsAt, type Data } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Place } from '../tree/snapshot';
import { assertWithinLimits } from '../yaml/limits';
import { follow } from '../yaml/nodes';
import { pluginWithCopiedFiles, spelledAs, withCopiedFiles, type Copier } from './fields';
import { Finder } from './finder';
import { assertChartFields, planChart, type InflatedChart } from './helm-charts';
import { MOVABLE_CHART } from './movable-chart';
import { withOptions, type KustomizeJob } from './options';
import { dataOf, isFolder, readDocuments, wayTo, type Written } from './places';
import { BuildRequirements } from './requirements';

/** The namespaces of the nearest and of the outermost kustomization that have one. */
interface Namespaces {
  readonly namespace: string;
  readonly outerNamespace: string;
}

/** A kustomization's folder, and the folder of its copy. */
interface BaseFolder extends Namespaces {
  readonly place: Place;
  readonly copy: string;
  readonly depth: number;
  /** The charts that it gets as bases instead of generators. */
  readonly chartBases: string[];
}

const PLUGIN_LISTS = ['generators', 'transformers', 'validators'];
const KEYS = [
  ...PLUGIN_LISTS,
  'resources',
  'namespace',
  'helmCharts',
  'helmGlobals',
  'helmChartInflationGenerator',
  'buildMetadata',
];
const isInline = (text: string): boolean => /\n|^\s*\{/.test(text);

/**
 * Plans the scratch copy that Kustomize will build. Each kustomization is rewritten to refer only to copies, so
 * Kustomize can read nothing that was not found here first. Each chart becomes a generator of its own, which shows
 * which objects came from it.
 */
export class Plan {
  public readonly finder: Finder;
  /** The files that are copied and those that are generated, by their path in the scratch copy. */
  public readonly copies = new Map<string, Place>();
  public readonly generated = new Map<string, Data | string>();
  public readonly charts: InflatedChart[] = [];
  public readonly errors: Error[] = [];
  /** The files of the generators, such as KSOPS, that only the source's plugin can run. The build leaves them out. */
  public readonly skippedFiles: string[] = [];
  public readonly requirements = new BuildRequirements();
  public readonly root: string;
  /** Whether the user wants the annotation that says where each object is from. */
  public keepsOrigins = false;
  private readonly bases = new Map<string, string>();
  private readonly repositories: Place['snapshot'][];

  public constructor(
    private readonly job: KustomizeJob,
    fetched: ReadonlyMap<string, Place> = new Map(),
  ) {
    const { snapshot, folder } = job;
    const top = { snapshot, path: '.' };
    this.finder = new Finder(snapshot, fetched, job.reviewedFiles);
    this.repositories = [snapshot];
    this.root =
      this.attempt(() =>
        this.addBase(this.finder.local(top, `./${folder}`), { namespace: '', outerNamespace: '' }, 0),
      ) ?? '';
  }

  /** Records an error and goes on, so that the list of inputs is complete. */
  private attempt<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      this.errors.push(error as Error);
      return undefined;
    }
  }

  private copyOf({ snapshot, path }: Place): string {
    if (!this.repositories.includes(snapshot)) this.repositories.push(snapshot);
    return `repository-${this.repositories.indexOf(snapshot)}${path === '.' ? '' : `/${path}`}`;
  }

  private generate(content: Data | string): string {
    const path = `inline/${this.generated.size}.yaml`;
    this.generated.set(path, content);
    return path;
  }

  private addBase(place: Place, inherited: Namespaces, depth: number): string {
    const key = `${this.copyOf(place)}\n${inherited.namespace}\n${inherited.outerNamespace}`;
    const known = this.bases.get(key);
    if (known !== undefined) return known;
    if (depth > LIMITS.nesting)
      throw new UncheckedError(`${place.path} lies more than ${LIMITS.nesting} bases deep.`);
    // A base that is used in two namespaces has two copies, as its charts differ.
    const isTaken = [...this.bases.values()].includes(this.copyOf(place));
    const copy = this.copyOf(place).replace(/^repository-\d+/, isTaken ? `$&-${this.bases.size}` : '$&');
    this.bases.set(key, copy);
    const file = this.finder.kustomization(place);
    const [written] = readDocuments(file);
    const original = spelledAs(KEYS, dataOf(written));
    const data = depth === 0 ? this.asRoot(original, place) : original;
    const own = textAt(data, 'namespace') ?? '';
    const base = {
      place,
      copy,
      depth,
      chartBases: [],
      namespace: own || inherited.namespace,
      outerNamespace: inherited.outerNamespace || own,
    };
    const path = posix.join(copy, 'kustomization.yaml');
    this.copies.set(path, file);
    const rewritten = written && this.withPlugins(withCopiedFiles(data, this.copier(base)), written, base);
    this.generated.set(path, rewritten ?? '');
    return copy;
  }

  private asRoot(original: Data, place: Place): Data {
    const exists = (name: string): boolean => this.finder.lookUp(place, name) !== undefined;
    const data = this.attempt(() => withOptions(original, this.job, exists)) ?? original;
    const metadata = textsAt(data, 'buildMetadata');
    this.keepsOrigins = metadata.includes('originAnnotations');
    // Kustomize refuses an empty kustomization, so an empty kustomization must stay empty.
    const isEmpty = Object.entries(data).every(
      ([key, value]) => value === null || /^(apiVersion|kind)$/.test(key),
    );
    return isEmpty || this.keepsOrigins
      ? data
      : { ...data, buildMetadata: [...metadata, 'originAnnotations'] };
  }

  private copier(base: BaseFolder): Copier {
    const { place, copy, depth } = base;
    const add = (name: string, mayBeBase: boolean): string =>
      this.attempt(() => {
        const target = this.finder.find(place, name, mayBeBase);
        if (target === undefined) return name;
        if (isFolder(target)) return wayTo(this.addBase(target, base, depth + 1), copy);
        this.requirements.noteFile(place, target, name);
        this.copies.set(this.copyOf(target), target);
        return wayTo(this.copyOf(target), copy);
      }) ?? name;
    const patch = (text: string): string => {
      this.attempt(() => assertWithinLimits(`An inline patch for ${place.path}`, text));
      return text;
    };
    return {
      patch,
      file: (name) => add(name, false),
      fileOrBase: (name) => add(name, true),
      fileOrInline: (text) => (isInline(text) ? wayTo(this.generate(patch(text)), copy) : add(text, false)),
    };
  }

  private withPlugins(data: Data, written: Written, base: BaseFolder): Data {
    const { helmCharts, helmGlobals, helmChartInflationGenerator: outdated, ...rest } = data;
    if (listAt(outdated, []).length > 0) {
      const reason = `${written.path} uses helmChartInflationGenerator, and Stowage reads only helmCharts.`;
      this.errors.push(new UncheckedError(reason));
    }
    const chartHome = textAt(spelledAs(['chartHome'], mapAt(helmGlobals, [])), 'chartHome');
    const key = Object.keys(dataOf(written)).findLast((name) => /^helmCharts$/iu.test(name)) ?? '';
    if (isMap(helmCharts))
      throw new InputError(`${written.path}: helmCharts must be a list.`, 'Put a - before each chart.');
    const charts = listAt(helmCharts, []).flatMap((_, index) => {
      const entry = { ...written, node: follow(written.node, [key, index]).node };
      this.attempt(() => assertChartFields(entry));
      return this.attempt(() => this.addChart(entry, base, chartHome)) ?? [];
    });
    const result: Record<string, unknown> = { ...rest, helmCharts: helmCharts ? [] : undefined };
    for (const list of PLUGIN_LISTS) {
      const configs = textsAt(data, list).flatMap(
        (name) => this.attempt(() => this.configsIn(name, written, base.place, 0)) ?? [],
      );
      const paths = [
        ...(list === 'generators' ? charts : []),
        ...configs.flatMap((config) => this.attempt(() => this.addPlugin(config, base, list)) ?? []),
      ];
      // A value of the wrong type stays, for Kustomize to refuse.
      if (paths.length > 0 || textsAt(data, list).length > 0)
        result[list] = paths.map((path) => wayTo(path, base.copy));
    }
    if (base.chartBases.length > 0) result.resources = [...listAt(rest, 'resources'), ...base.chartBases];
    return result;
  }

  /** The configurations of plugins in a string, in a file, or in a folder whose kustomization only lists them. */
  private configsIn(name: string, namedIn: Place, folder: Place, depth: number): Written[] {
    if (isInline(name)) return readDocuments(namedIn, name);
    const target = this.finder.find(folder, name, true);
    if (target && !isFolder(target)) this.requirements.noteFile(folder, target, name);
    if (target === undefined || !isFolder(target)) return target ? readDocuments(target) : [];
    const file = this.finder.kustomization(target);
    const data = dataOf(readDocuments(file)[0]);
    if (depth > 2 || Object.keys(data).some((key) => !['apiVersion', 'kind', 'resources'].includes(key)))
      throw new UncheckedError(
        `${file.path} builds the configuration of a Kustomize plugin, which Stowage cannot check before it runs.`,
      );
    return textsAt(data, 'resources').flatMap((resource) =>
      this.configsIn(resource, file, target, depth + 1),
    );
  }

  private addPlugin(config: Written, base: BaseFolder, list: string): string | undefined {
    const data = dataOf(config);
    const kind = textAt(data, 'kind') ?? 'without a kind';
    if (data.apiVersion !== 'builtin' || !/(Generator|Transformer)$/.test(kind)) {
      // The files that a plugin refers to count as inputs, so that a change to them affects the Application.
      const files: string[] = [];
      forEachScalar(data, (name) => /\.\w+$/.test(String(name)) && files.push(String(name)));
      for (const name of files) this.finder.note(base.place, name);
      this.requirements.notePlugin(kind, config);
      if (list === 'generators' && this.job.source.written.plugin) {
        const paths = files.map((name) => posix.join(base.place.path, name));
        this.skippedFiles.push(config.path, ...paths);
        return undefined;
      }
      throw new UncheckedError(
        `${config.path} calls the Kustomize plugin ${kind}, and Stowage runs no plugin.`,
      );
    }
    if (kind === 'HelmChartInflationGenerator') return this.addChart(config, { ...base, namespace: '' });
    return this.generate(pluginWithCopiedFiles(data, this.copier(base)));
  }

  private addChart(entry: Written, base: BaseFolder, chartHome?: string): string | undefined {
    const copy = `charts/${this.charts.length}`;
    const isBase = this.job.overridesChartNamespaces;
    const [wayToCopy, namespace] = isBase ? ['.', ''] : [wayTo(copy, base.copy), base.namespace];
    const chart = planChart(entry, { ...base, namespace, finder: this.finder, chartHome, copy, wayToCopy });
    this.charts.push(chart);
    this.requirements.noteChart(base.place, chart);
    if (!isBase) return `${copy}/generator.yaml`;
    this.generated.set(`${copy}/kustomization.yaml`, MOVABLE_CHART);
    base.chartBases.push(wayTo(copy, base.copy));
    return undefined;
  }
}
