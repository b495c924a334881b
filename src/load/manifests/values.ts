import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { expandValueFiles } from './value-globs';
import { isList, isMap, mapsAt, mergeValues, textAt, textsAt, valueAt } from '../../../core/data';
import type { Data, Path } from '../../../core/data';
import { readText, toPosix } from '../config/files';
import { fileLayer } from '../config/layers';
import type { Layer } from '../config/layers';
import { InputError } from '../../../core/errors';
import type { Release } from '../../../core/cluster';
import { follow, lineAt, toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import type { Checkout, LocalPath } from './checkout';
import type { WrittenResource } from './documents';
import { parameterPath, parameterValue, withParameter } from './parameters';

const VALUES: Path = ['values'];

function assertShapes(helm: unknown): void {
  const wrong = Object.entries({ valuesObject: isMap, parameters: isList, valueFiles: isList }).find(
    ([key, fits]) => {
      const value = valueAt(helm, key) ?? undefined;
      return value !== undefined && !fits(value);
    },
  );
  if (wrong) throw new InputError(`${wrong[0]} must be a ${wrong[1] === isMap ? 'map' : 'list'}.`, '');
}

/** Collects the values of one Helm source in Argo CD's order: files, then inline values, then parameters. */
export class SourceValues {
  public values: Data = {};
  /** Most specific first. */
  public readonly layers: Layer[] = [];
  public readonly chartValueFiles: string[] = [];
  public readonly integerParameters: Release['integerParameters'][number][] = [];
  public obstacle?: string;
  public isBroken = false;

  /** `at` is the source's path in the Application. */
  public constructor(
    private readonly application: WrittenResource,
    private readonly at: Path,
    private readonly checkout?: Checkout,
  ) {
    const helm = valueAt(application.object, [...at, 'helm']);
    const mayBeMissing = valueAt(helm, 'ignoreMissingValueFiles') === true;
    for (const file of expandValueFiles(textsAt(helm, 'valueFiles'), (folder) => this.filesBelow(folder)))
      this.attempt(file, () => this.addFile(file, mayBeMissing));
    this.attempt('helm', () => assertShapes(helm));
    this.attempt('helm.values', () => this.addInline(helm));
    this.attempt('helm.parameters', () =>
      mapsAt(helm, 'parameters').forEach((one, index) => this.addParameter(one, index)),
    );
    if (valueAt(helm, 'fileParameters.0'))
      this.obstacle ??= 'It has fileParameters, which Stowage does not read.';
  }

  private attempt(what: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A file that is past a limit of ours may be fine for Helm.
      const isBroken = what.startsWith('helm') || error.line !== undefined;
      if (isBroken && !this.isBroken) [this.isBroken, this.obstacle] = [true, undefined];
      this.obstacle ??= `${what}${error.line ? `, line ${error.line}` : ''}: ${error.message}`;
    }
  }

  private add(values: unknown, layer: Layer): void {
    if (isMap(values)) this.values = mergeValues(this.values, values);
    this.layers.unshift(layer);
  }

  /** The file in this checkout, where it is one of another source (`$ref/path`) or of a chart that lies here. */
  private findFile(file: string): LocalPath | undefined {
    const { object, file: manifestFile } = this.application;
    const [, ref, rest = ''] = /^\$([^/]+)\/(.*)$/.exec(file) ?? [];
    const source =
      ref === undefined
        ? valueAt(object, this.at)
        : mapsAt(object, 'spec.sources').find((one) => one.ref === ref);
    const folder = ref === undefined ? textAt(source, 'path') : '';
    if (source === undefined || folder === undefined) return undefined;
    const path = ref === undefined ? `${file.startsWith('/') ? '' : folder}/${file}` : rest;
    return this.checkout?.find(manifestFile, textAt(source, 'repoURL') ?? '', path);
  }

  private filesBelow(folder: string): string[] {
    let files: string[] = [];
    this.attempt(folder, () => {
      const found = this.findFile(posix.join(folder, '/'));
      if (found) files = readdirSync(found.absolute, { recursive: true, encoding: 'utf8' });
    });
    return files.map((file) => posix.join(folder, toPosix(file)));
  }

  private addFile(file: string, mayBeMissing: boolean): void {
    const local = this.findFile(file);
    if (local) {
      const text = readText(local.absolute);
      const node = parseMap(text, { allowDuplicateKeys: true });
      this.add(toData(node), fileLayer(local.shown, text, node, VALUES));
    } else if (file.startsWith('$') || file.includes('://')) {
      const isOurs = /^\$[^/]+\//.test(file) && this.findFile(file.replace(/\/.*/, '/.')) !== undefined;
      if (!(mayBeMissing && isOurs))
        this.obstacle ??= `The values file ${file.replace(/\?.*/, '')} is not in this checkout.`;
    } else if (mayBeMissing && this.findFile('Chart.yaml')) {
      return;
    } else if (this.layers.length > 0) {
      this.obstacle ??= `The chart's own values file ${file} comes after one from elsewhere.`;
    } else {
      this.chartValueFiles.push(file);
    }
  }

  /** `valuesObject` replaces `values` wholly. */
  private addInline(helm: unknown): void {
    const { file, text, node } = this.application;
    const key = isMap(valueAt(helm, 'valuesObject')) ? 'valuesObject' : 'values';
    const inline = valueAt(helm, key);
    const found = follow(node, [...this.at, 'helm', key]);
    if (isMap(inline) && key === 'valuesObject')
      return this.add(inline, fileLayer(file, text, found.node, VALUES));
    if (inline === undefined || inline === null) return;
    if (typeof inline !== 'string')
      throw new InputError('It must be a string. A map belongs under valuesObject.', '');
    const parsed = parseMap(inline, { allowDuplicateKeys: true });
    const inner = fileLayer(file, inline, parsed, VALUES);
    const isBlock = /^[^\n]*:\s*\|/.test(text.slice(found.offset, found.offset + 200));
    this.add(toData(parsed), {
      find(path) {
        const { line = 0, depth } = inner.find(path);
        return { file, line: lineAt(text, found.offset) + (isBlock ? line : 0), depth };
      },
    });
  }

  private addParameter(parameter: Data, index: number): void {
    const { file, text, node } = this.application;
    const at = [...this.at, 'helm', 'parameters', index];
    const name = textAt(parameter, 'name') ?? '';
    const written = follow(node, [...at, 'value']).node;
    const typed = written.kind === 'scalar' && written.value !== null ? written.text : '';
    // Argo CD expands every variable in a parameter, unknown ones to nothing, and reads $$ as $.
    if (/\$[{\w]/.test(typed.replaceAll('$$', '')))
      this.obstacle ??= `The parameter ${name} holds a variable, which Argo CD fills in.`;
    const unescaped = typed.replaceAll('$$', () => '$');
    const [path, value] = [parameterPath(name), parameterValue(unescaped, parameter.forceString === true)];
    if (path.length === 0) return;
    this.values = withParameter(this.values, path, value);
    if (typeof value === 'number' || typeof value === 'bigint') this.integerParameters.push({ name, path });
    this.layers.unshift({
      find([section, ...wanted]) {
        const isOurs =
          section === 'values' &&
          wanted.length > 0 &&
          path.every((step, depth) => (wanted[depth] ?? step) === step);
        return isOurs
          ? { file, line: lineAt(text, follow(node, at).offset), depth: wanted.length + 1 }
          : { depth: -1 };
      },
    });
  }
}
