import type { ClusterConfig } from '../../../charts/props/cluster';
import type { ComponentConfig } from '../../../charts/props/component';
import {
  formatPath,
  isMap,
  mapAt,
  mergeValues,
  put,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import { InputError } from '../../../core/errors';
import { inputFinding, unreadableFile, type Finding, type Waiver } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { suggestion } from '../../../core/suggest';
import type { Tree } from '../tree/tree';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { coerce, type OutputResolver } from './coerce';
import { fileLayer, locateIn, mergeLayers, type Layer } from './layers';
import { outputResolver } from './outputs';
import { CLUSTER_SCHEMA, CLUSTER_WAIVER_SCHEMA, componentSchema } from './schemas';
import { validate, type ConfigFinding } from './validate';
import { readWaivers } from './waivers';
import { BUILT_IN_DRIVERS, type Drivers } from '../../../charts/drivers';
import type { ComponentObject } from '../../../charts/drivers/component-object';
import { extendedLayers } from './cluster-files';
import { withObjects } from './manifests';

export interface Declared {
  readonly data: Data;
  readonly layer: Layer;
}

/** A cluster as its file or its `Cluster` construct declares it. */
export interface ClusterSource extends Declared {
  readonly name: string;
  readonly file: string;
  /** Whether its file has nothing but comments. */
  readonly isBlank?: boolean;
  readonly extras?: readonly KubeObject[];
  /** The objects of its components that an app has patched. */
  readonly edited?: readonly ComponentObject[];
}

export interface ConfiguredCluster {
  readonly source: ClusterSource;
  readonly drivers: Drivers;
  /** All of it that is valid, with outputs and values files filled in. */
  readonly config: ClusterConfig;
  /** Most specific first. */
  readonly layers: readonly Layer[];
  /** The files that it is made of, beside its own and `stowage.yaml`. */
  readonly inputs: readonly string[];
  /** Components that were declared, but too wrong to go on with. */
  readonly dropped: readonly string[];
  readonly waivers: readonly Waiver[];
  readonly findings: readonly Finding[];
}

/** What a place in the configuration is about, in the terms of the objects that it makes. */
function targetAt(cluster: string, [section, name, key, className]: Path): string {
  if (section === 'namespaces' && name !== undefined) return `Namespace/${name}`;
  if (section !== 'components' || name === undefined) return `Cluster/${cluster}`;
  return key === 'storageClasses' && className !== undefined
    ? `StorageClass/${className}`
    : `Application/${name}`;
}

export function problemFindings(
  cluster: string,
  layers: readonly Layer[],
  problems: readonly ConfigFinding[],
): Finding[] {
  return problems.map((problem) => {
    const target = targetAt(cluster, problem.at);
    return inputFinding(problem.rule, { cluster, target, locate: (at) => locateIn(layers, at) }, problem);
  });
}

function readComponent(
  name: string,
  raw: unknown,
  drivers: Drivers,
  output: OutputResolver,
  problems: ConfigFinding[],
): ComponentConfig | undefined {
  const at = ['components', name];
  const type = coerce({ type: 'string' }, valueAt(raw, 'type'), at);
  const driver = drivers.ofType(type);
  const schema = driver && componentSchema(driver);
  // Switching a component off is the same as removing it, so what it lacks no longer matters.
  if (coerce({}, valueAt(raw, 'enabled'), at) === false) return { type: 'helm', enabled: false };
  for (const key of Object.keys(mapAt(raw, 'storageClasses')).filter((name) => name.startsWith('x-'))) {
    const message = `${key} starts with x-, so it is ignored and makes no class.`;
    problems.push({
      rule: 'unknown-key',
      severity: 'info',
      at: [...at, 'storageClasses', key],
      message,
      hint: 'If it is meant as a class, rename it.',
    });
  }
  if (schema) return validate(schema, coerce(schema, raw, at, output), at, problems);
  const types = drivers.all.map((known) => known.type);
  const [message, hint] =
    typeof type === 'string'
      ? [`${formatPath(at)} has the unknown type ${type}.`, suggestion(type, types)]
      : [`${formatPath(at)} lacks type.`, `Add type, one of: ${types.join(', ')}.`];
  problems.push({ rule: 'invalid-value', at: [...at, 'type'], message, hint });
  return undefined;
}

class ClusterLoader {
  private readonly problems: ConfigFinding[] = [];
  private readonly findings: Finding[] = [];
  private readonly valuesLayers: Layer[] = [];

  public constructor(
    private readonly source: ClusterSource,
    private readonly files: Tree,
    private readonly drivers: Drivers,
  ) {}

  public load(defaults: Declared): ConfiguredCluster {
    const { source, drivers, problems } = this;
    const declared = [...extendedLayers(source, this.files, this.findings), source];
    const waivers = declared.flatMap(({ data, layer }) => {
      const faults: ConfigFinding[] = [];
      const read = readWaivers(CLUSTER_WAIVER_SCHEMA, data, layer, source.name, faults);
      this.findings.push(...problemFindings(source.name, [layer], faults));
      return read;
    });
    if (defaults.data.extends !== undefined)
      problems.push({
        rule: 'invalid-value',
        at: ['extends'],
        message: 'defaults cannot have extends.',
        hint: 'Name the layers in each cluster.',
      });
    const { allow, ...merged } = declared.reduce(
      (lower, { data }) => mergeLayers(lower, data),
      defaults.data,
    );
    const outputsFile = coerce({ type: 'string' }, merged.infraOutputs, []);
    const output = outputResolver(
      this.files,
      typeof outputsFile === 'string' ? outputsFile : undefined,
      problems,
    );
    const valid =
      validate<Data>(CLUSTER_SCHEMA, coerce(CLUSTER_SCHEMA, merged, [], output), [], problems) ?? {};

    const components: Record<string, ComponentConfig> = {};
    const dropped: string[] = [];
    for (const [name, raw] of Object.entries(isMap(valid.components) ? valid.components : {})) {
      if (name.startsWith('x-')) continue;
      const known = problems.length;
      const component = readComponent(name, raw, this.drivers, output, problems);
      // Without the value of an output, its classes would only seem to lack parameters.
      const lacksOutput = problems.slice(known).some(({ rule }) => rule === 'infra-output');
      if (component && !lacksOutput)
        put(
          components,
          name,
          withObjects(name, this.withValuesFiles(name, component), {
            files: this.files,
            problems,
            layers: this.valuesLayers,
            findings: this.findings,
          }),
        );
      else dropped.push(name);
    }

    const layers = [...declared.map(({ layer }) => layer).reverse(), defaults.layer, ...this.valuesLayers];
    const findings = [...this.findings, ...problemFindings(source.name, layers, problems)];
    const inputs = declared.filter((extending) => extending !== source).map(({ file }) => file);
    return { source, drivers, config: { ...valid, components }, layers, inputs, dropped, waivers, findings };
  }

  private withValuesFiles(name: string, component: ComponentConfig): ComponentConfig {
    if (component.valuesFiles === undefined) return component;
    const at = ['components', name];
    const values = component.valuesFiles.map((file, index) => {
      try {
        const text = this.files.read(file);
        const node = parseMap(text);
        this.valuesLayers.unshift(fileLayer(file, text, node, [...at, 'values']));
        return toData(node) as Data;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const message = `valuesFiles names ${file}. ${error.message}`;
        const hint = `${error.hint} Paths start at the folder of stowage.yaml.`;
        if (error.line !== undefined) this.findings.push(unreadableFile(file, error, this.source.name));
        else
          this.problems.push({ rule: 'unreadable-file', at: [...at, 'valuesFiles', index], message, hint });
        return {};
      }
    });
    return { ...component, values: [...values, component.values ?? {}].reduce(mergeValues) };
  }
}

/** Merges a cluster over the defaults and validates it. */
export function configureCluster(
  source: ClusterSource,
  defaults: Declared,
  files: Tree,
  drivers = BUILT_IN_DRIVERS,
): ConfiguredCluster {
  return new ClusterLoader(source, files, drivers).load(defaults);
}
