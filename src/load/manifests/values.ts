import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { isList, isMap, mergeValues, valueAt, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Release } from '../../../core/model/release';
import type { ApplicationResource } from '../../../core/model/resource';
import { fileLayer, type Layer } from '../config/layers';
import { readText, toPosix } from '../tree/files';
import { follow, lineAt, toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import type { Checkout, LocalPath } from './checkout';
import { asTyped, isWritten, type WrittenResource } from './documents';
import { parameterPath, parameterValue, withParameter } from './parameters';
import { expandValueFiles } from './value-globs';

const VALUES: Path = ['values'];

function assertShapes({ written }: Source): void {
  for (const [key, fits] of Object.entries({ valuesObject: isMap, parameters: isList, valueFiles: isList })) {
    const value = valueAt(written, ['helm', key]) ?? undefined;
    if (value !== undefined && !fits(value))
      throw new InputError(`${key} must be a ${fits === isMap ? 'map' : 'list'}.`, '');
  }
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

  public constructor(
    private readonly application: ApplicationResource,
    private readonly source: Source,
    private readonly checkout?: Checkout,
  ) {
    const { valueFiles, parameters, fileParameters } = source.helm;
    for (const file of expandValueFiles(valueFiles, (folder) => this.filesBelow(folder)))
      this.attempt(file, () => this.addFile(file));
    this.attempt('helm', () => assertShapes(source));
    this.attempt('helm.values', () => this.addInline());
    this.attempt('helm.parameters', () => parameters.forEach((one, index) => this.addParameter(one, index)));
    if (fileParameters.length > 0)
      this.obstacle ??= 'The source has fileParameters, which Stowage does not read.';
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

  /** A generated Application has no file of its own to point into. */
  private addLayer(make: (application: WrittenResource) => Layer): void {
    if (isWritten(this.application)) this.layers.unshift(make(this.application));
  }

  /** The file in this checkout, where it is one of another source (`$ref/path`) or of a chart that lies here. */
  private findFile(file: string): LocalPath | undefined {
    const { application, source } = this;
    const [, ref, rest = ''] = /^\$([^/]+)\/(.*)$/.exec(file) ?? [];
    const lender = ref === undefined ? source : application.sources.find((one) => one.ref === ref);
    if (!lender || !isWritten(application) || (ref === undefined && source.path === undefined))
      return undefined;
    const path = ref === undefined ? `${file.startsWith('/') ? '' : source.path}/${file}` : rest;
    return this.checkout?.find(application.file, lender.repoURL, path);
  }

  private filesBelow(folder: string): string[] {
    let files: string[] = [];
    this.attempt(folder, () => {
      const found = this.findFile(posix.join(folder, '/'));
      if (found) files = readdirSync(found.absolute, { recursive: true, encoding: 'utf8' });
    });
    return files.map((file) => posix.join(folder, toPosix(file)));
  }

  private addFile(file: string): void {
    const [local, mayBeMissing] = [this.findFile(file), this.source.helm.ignoreMissingValueFiles];
    if (local) {
      const text = readText(local.absolute);
      const node = parseMap(text, { allowDuplicateKeys: true });
      this.values = mergeValues(this.values, toData(node) as Data);
      this.layers.unshift(fileLayer(local.shown, text, node, VALUES));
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
  private addInline(): void {
    const {
      helm: { valuesObject, values: inline },
      at,
    } = this.source;
    if (isMap(valuesObject)) {
      this.values = mergeValues(this.values, valuesObject);
      return this.addLayer(({ file, text, node }) =>
        fileLayer(file, text, follow(node, [...at, 'helm', 'valuesObject']).node, VALUES),
      );
    }
    if (inline === undefined) return;
    if (typeof inline !== 'string')
      throw new InputError('The value must be a string. A map belongs under valuesObject.', '');
    const parsed = parseMap(inline, { allowDuplicateKeys: true });
    this.values = mergeValues(this.values, toData(parsed) as Data);
    this.addLayer(({ file, text, node }) => ({
      find(path) {
        const { offset } = follow(node, [...at, 'helm', 'values']);
        const isBlock = /^[^\n]*:\s*\|/.test(text.slice(offset, offset + 200));
        const { line = 0, depth } = fileLayer(file, inline, parsed, VALUES).find(path);
        return { file, line: lineAt(text, offset) + (isBlock ? line : 0), depth };
      },
    }));
  }

  private addParameter({ name, forceString }: Source['helm']['parameters'][number], index: number): void {
    const at = [...this.source.at, 'helm', 'parameters', index];
    const typed = asTyped(this.application, [...at, 'value']);
    // Argo CD expands every variable in a parameter, unknown ones to nothing, and reads $$ as $.
    if (/\$[{\w]/.test(typed.replaceAll('$$', '')))
      this.obstacle ??= `The parameter ${name} holds a variable, which Argo CD fills in.`;
    const [path, value] = [
      parameterPath(name),
      parameterValue(
        typed.replaceAll('$$', () => '$'),
        forceString,
      ),
    ];
    if (path.length === 0) return;
    this.values = withParameter(this.values, path, value);
    if (typeof value === 'number' || typeof value === 'bigint') this.integerParameters.push({ name, path });
    this.addLayer(({ file, text, node }) => ({
      find([section, ...wanted]) {
        const isOurs =
          section === 'values' &&
          wanted.length > 0 &&
          path.every((step, depth) => (wanted[depth] ?? step) === step);
        return isOurs
          ? { file, line: lineAt(text, follow(node, at).offset), depth: wanted.length + 1 }
          : { depth: -1 };
      },
    }));
  }
}
