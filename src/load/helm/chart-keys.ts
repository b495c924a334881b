import {
  cached,
  canonical,
  isMap,
  mapAt,
  mapsAt,
  mergeValues,
  textAt,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../../core/data';
import type { ChartKeys } from '../../../core/model/release';
import { nearest } from '../../../core/suggest';
import { dependenciesIn, subchartsOf, yamlFile, type ChartFiles, type LoadedChart } from './chart-files';
import { isInTemplates, PRINTED_WHOLE, referenceTo } from './value-references';

const RANDOM_FUNCTION =
  /\{\{([^{}]|\{(?!\{))*\b(rand[A-Z]\w+|gen[A-Z]\w+|uuidv4|now|ago|htpasswd|bcrypt|encryptAES|shuffle)\b/;
/** READ_KEY finds `.key` and `"key"` in templates and schemas. LISTED_KEY finds `key:` in values.yaml and its comments. */
const READ_KEY = /(?<=[."])[\w-]+/g;
const LISTED_KEY = /(?<![\w-])[\w-]+(?=:)/g;

const knownKeys = new Map<string, KeysOfChart>();

export function keysOf({ digest, files }: LoadedChart): KeysOfChart {
  return cached(knownKeys, digest, () => new KeysOfChart(files));
}

/** What a chart says about its keys, read without rendering it. */
export class KeysOfChart implements ChartKeys {
  /** The chart's default values, with those of each subchart under its name. */
  public readonly defaults: Data;
  private readonly templates: readonly string[];
  private readonly schema: Data;
  private readonly subcharts = new Map<string, KeysOfChart>();
  /** The keys that switch subcharts on and off. */
  private readonly switches: readonly string[];
  private isRandom?: boolean;
  private cachedNames?: ReadonlySet<string>;
  private cachedNamesRead?: ReadonlySet<string>;

  public constructor(private readonly files: ChartFiles) {
    const texts = [...files].filter(([path]) => path.startsWith('templates/') || path === 'values.yaml');
    this.templates = texts.map(([, content]) => content.toString()).filter((text) => text.includes('{{'));
    this.schema = yamlFile(files, 'values.schema.json');
    const dependencies = dependenciesIn(files);
    this.switches = dependencies.flatMap(
      (dependency) => textAt(dependency, 'condition')?.match(/[^\s,]+/g) ?? [],
    );
    let defaults: Data = {};
    for (const subchart of subchartsOf(files)) {
      const keys = new KeysOfChart(subchart);
      const name = textAt(yamlFile(subchart, 'Chart.yaml'), 'name') ?? '';
      const aliases = dependencies
        .filter((dependency) => dependency.name === name)
        .map((dependency) => textAt(dependency, 'alias') ?? name);
      for (const alias of aliases.length > 0 ? aliases : [name]) {
        this.subcharts.set(alias, keys);
        defaults = withValue(defaults, [alias], keys.defaults);
      }
    }
    const ownDefaults = Object.entries(yamlFile(files, 'values.yaml')).filter(
      ([key, value]) => value !== null || !this.subcharts.has(key),
    );
    this.defaults = mergeValues(defaults, Object.fromEntries(ownDefaults));
  }

  /** Every word that the chart or a subchart may use as a key, at any depth. It is computed on first use. */
  public get names(): ReadonlySet<string> {
    return (this.cachedNames ??= new Set([
      ...this.namesRead,
      ...(this.files.get('values.yaml')?.toString().match(LISTED_KEY) ?? []),
      ...[...this.subcharts.values()].flatMap(({ names }) => [...names]),
    ]));
  }

  public get namesRead(): ReadonlySet<string> {
    return (this.cachedNamesRead ??= new Set([
      ...[...this.templates, canonical(this.schema)].flatMap((text) => text.match(READ_KEY) ?? []),
      ...[...this.subcharts.values()].flatMap(({ namesRead }) => [...namesRead]),
    ]));
  }

  public get versions(): ReadonlyMap<string, string> {
    const chart = yamlFile(this.files, 'Chart.yaml');
    return new Map([
      [textAt(chart, 'name') ?? '', textAt(chart, 'version') ?? ''],
      ...[...this.subcharts.values()].flatMap(({ versions }) => [...versions]),
    ]);
  }

  /** Whether any template of the chart or of a subchart matches. */
  public uses(pattern: RegExp): boolean {
    return (
      this.templates.some((text) => pattern.test(text)) ||
      [...this.subcharts.values()].some((subchart) => subchart.uses(pattern))
    );
  }

  /** Whether a template tests for an API that only a CRD can bring, or for an API whose name it computes. */
  public get asksForCrds(): boolean {
    return this.uses(
      /APIVersions\.Has\s+(?!"(v1|apps|autoscaling|batch|extensions|policy)\b|"(?!\w*snapshot|gateway)[\w.]+\.k8s\.io\/)/,
    );
  }

  /** The APIs that templates test for by name. `any` if a template computes a name, or uses the whole list. */
  public get apisTested(): readonly string[] | 'any' {
    if (this.uses(/APIVersions(?!\.Has\s+"[\w./-]+")/)) return 'any';
    return [
      ...this.templates.flatMap((text) =>
        Array.from(text.matchAll(/APIVersions\.Has\s+"([\w./-]+)/g), ([, api = '']) => api),
      ),
      ...[...this.subcharts.values()].flatMap(({ apisTested }) => apisTested),
    ];
  }

  public get mayBeRandom(): boolean {
    // Any file can be a template, through `tpl`.
    return (this.isRandom ??= [...this.files.values()].some(
      (content) => content.includes('{{') && RANDOM_FUNCTION.test(content.toString()),
    ));
  }

  /** Whether the value may feed random output, such as a generated certificate. Its effect cannot be seen there. */
  public mayFeedRandom(path: Path): boolean {
    const pattern = new RegExp(referenceTo(path));
    const inSubchart = this.subcharts.get(String(path[0]))?.mayFeedRandom(path.slice(1)) ?? false;
    return inSubchart || this.templates.some((text) => RANDOM_FUNCTION.test(text) && pattern.test(text));
  }

  /** The keys below a map that templates and switches refer to, or `any` if a template uses the whole map. */
  public keysBelow(path: Path): readonly string[] | 'any' {
    const inSubchart = this.subcharts.get(String(path[0]))?.keysBelow(path.slice(1)) ?? [];
    const usesWhole =
      path.length === 0 ? '(merge\\w*|deepCopy|range)' : `(?:${PRINTED_WHOLE}|with|:=|include|dict|index)`;
    const whole = new RegExp(
      `${usesWhole}[^{}]*${referenceTo(path)}(?![\\w.]|\\)\\.)|${referenceTo(path)}\\s*\\|\\s*to[YJ]`,
    );
    if (inSubchart === 'any' || this.templates.some((text) => whole.test(text))) return 'any';
    const named = new RegExp(`${referenceTo(path)}\\)?\\.(\\w+)`, 'g');
    const prefix = [...path, ''].join('.');
    return [
      ...inSubchart,
      ...this.templates.flatMap((text) => Array.from(text.matchAll(named), (match) => match.at(-1) ?? '')),
      ...this.switches.flatMap((condition) =>
        condition.startsWith(prefix) ? condition.slice(prefix.length).split('.', 1) : [],
      ),
    ];
  }

  /** Whether the chart or a subchart has this key: in its defaults, its schema, its templates or its conditions. */
  public knows(path: Path): boolean {
    const [first, ...rest] = path;
    if (first === undefined || this.switches.includes(path.join('.'))) return true;
    if (first === 'tags' && this.subcharts.size > 0) return true;
    if (this.subcharts.get(String(first))?.knows(rest)) return true;
    if (first === 'global' && [...this.subcharts.values()].some((subchart) => subchart.knows(path)))
      return true;
    return (
      this.isInDefaults(path) || this.isInSchema(this.schema, path) || isInTemplates(this.templates, path)
    );
  }

  public suggest(path: Path): Path | undefined {
    const wrapper = [...this.subcharts].find(
      ([, keys]) => valueAt(keys.defaults, path.slice(0, 1)) !== undefined && keys.knows(path),
    );
    if (wrapper) return [wrapper[0], ...path];
    const depth = this.knownDepth(path);
    const [parent, rest] = [path.slice(0, depth), path.slice(depth + 1)];
    const inSchema = mapAt(this.schema, ['properties', ...parent.flatMap((key) => [key, 'properties'])]);
    const known = [...Object.keys(mapAt(this.defaults, parent)), ...Object.keys(inSchema)];
    const siblings = known.filter((key) => key !== path[depth]);
    const respell = (limit?: number): Path | undefined => {
      const sibling = nearest(String(path[depth]), siblings, limit);
      if (sibling === undefined) return undefined;
      return this.knows([...parent, sibling, ...rest]) ? [...parent, sibling, ...rest] : [...parent, sibling];
    };
    return respell(2) ?? this.atOtherLevel(path.slice(depth), parent) ?? respell();
  }

  public takesValues([first, ...rest]: Path): boolean {
    return this.subcharts.get(String(first))?.takesValues(rest) ?? this.uses(/Values/);
  }

  public knownDepth(path: Path): number {
    const unknown = path.findIndex((_, index) => !this.knows(path.slice(0, index + 1)));
    return unknown === -1 ? path.length : unknown;
  }

  /** Finds the key at a level above or below `parent`, in case it was written at the wrong level. */
  private atOtherLevel(tail: Path, parent: Path): Path | undefined {
    const isInLine = (place: Path): boolean => place.every((key, index) => (parent[index] ?? key) === key);
    for (let level: Path[] = [[]]; level.length > 0;) {
      const place = level.find(
        (path) =>
          valueAt(this.defaults, [...path, ...tail.slice(0, 1)]) !== undefined &&
          this.knows([...path, ...tail]),
      );
      if (place) return [...place, ...tail];
      level = level
        .flatMap((path) => Object.keys(mapAt(this.defaults, path)).map((key) => [...path, key]))
        .filter(isInLine);
    }
    return undefined;
  }

  /** Whether the defaults have the path. An empty default, such as `{}`, allows any key below it. */
  private isInDefaults(path: Path): boolean {
    const depth = path.findIndex(
      (_, index) => valueAt(this.defaults, path.slice(0, index + 1)) === undefined,
    );
    if (depth <= 0) return depth === -1;
    return (
      Object.keys(valueAt(this.defaults, path.slice(0, depth)) || {}).length === 0 &&
      !this.subcharts.has(path.slice(0, depth).join('.'))
    );
  }

  /** `hops` counts the references that were followed, as they may form a cycle. */
  private isInSchema(schema: unknown, [key, ...rest]: Path, hops = 0): boolean {
    if (!isMap(schema) || hops > 20) return false;
    if (key === undefined) return true;
    const ref = textAt(schema, ['$ref'])?.split('/').slice(1);
    const branches = [
      ref && valueAt(this.schema, ref),
      ...['allOf', 'anyOf', 'oneOf'].flatMap((word) => mapsAt(schema, word)),
    ];
    const property = valueAt(schema, ['properties', key]);
    const isOpen =
      schema !== this.schema &&
      !schema.properties &&
      Boolean(schema.additionalProperties || schema.patternProperties || schema.type === 'object');
    return (
      (property === undefined ? isOpen : this.isInSchema(property, rest, hops)) ||
      branches.some((branch) => this.isInSchema(branch, [key, ...rest], hops + 1))
    );
  }
}
