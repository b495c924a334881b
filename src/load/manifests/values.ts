import { posix } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { isList, isMap, mergeValues, textAt, valueAt, type Data, type Path } from '../../../core/data';
import { InputError, LimitError } from '../../../core/errors';
import type { Release } from '../../../core/model/release';
import { fileLayer, type Layer } from '../config/layers';
import type { Place } from '../tree/snapshot';
import { follow, lineAt, toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { asTyped, isWritten, type WrittenNode } from './documents';
import { parameterPath, parameterValue, withParameter } from './parameters';
import { isEncrypted, withPlaceholders } from './sops-values';
import {
  expandValueFiles,
  findValuesFile,
  readMapFile,
  withoutSecretsScheme,
  type SourceContext,
} from './source-files';
import type { Umbrella } from './umbrella';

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
  /** Where the values are written. The layer with the highest precedence comes first. */
  public readonly layers: Layer[] = [];
  public readonly chartValueFiles: string[] = [];
  public readonly integerParameters: Release['integerParameters'][number][] = [];
  /** The values files that SOPS has encrypted. */
  public readonly encryptedFiles: string[] = [];
  public uncheckedReason?: string;
  public isBroken = false;
  public isPastLimit = false;

  public constructor(
    private readonly context: SourceContext,
    umbrella?: Umbrella,
  ) {
    const { source } = context;
    this.values = umbrella?.values ?? {};
    if (umbrella?.layer) this.layers.push(umbrella.layer);
    const { valueFiles, parameters, fileParameters } = source.helm;
    for (const file of expandValueFiles(valueFiles, (folder) => this.filesBelow(folder)))
      this.attempt(file, () => this.addFile(file), { readsFile: true });
    this.attempt('helm', () => assertShapes(source));
    this.attempt('helm.values', () => this.addInline());
    this.attempt('helm.parameters', () =>
      parameters.forEach((parameter, index) => this.addParameter(parameter, index)),
    );
    for (const fileParameter of fileParameters)
      this.attempt('fileParameters', () => this.addFileParameter(fileParameter), { readsFile: true });
  }

  /** Runs a step, and keeps the reason of the first failure. A failure that Argo CD would share takes precedence. */
  private attempt(what: string, step: () => void, { readsFile = false } = {}): void {
    try {
      step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // An error in a file that has no line is about one of Stowage's limits, so Helm may still read the file.
      const isBroken = !(error instanceof LimitError) && (!readsFile || error.line !== undefined);
      this.isPastLimit ||= error instanceof LimitError;
      if (isBroken && !this.isBroken) [this.isBroken, this.uncheckedReason] = [true, undefined];
      this.uncheckedReason ??= `${what}${error.line ? `, line ${error.line}` : ''}: ${error.message}`;
    }
  }

  /** The written forms of the source that have this key of `helm`. A generated Application has none. */
  private nodesWith(key: string): WrittenNode[] {
    const { application, source, overrides = [] } = this.context;
    const inApplication = isWritten(application)
      ? { file: application.file, text: application.text, node: follow(application.node, source.at).node }
      : [];
    return overrides.concat(inApplication).filter(({ node }) => follow(node, ['helm', key]).depth === 2);
  }

  private addLayer(key: string, toLayer: (written: WrittenNode) => Layer): void {
    this.layers.unshift(...this.nodesWith(key).map(toLayer));
  }

  private filesBelow(folder: string): string[] {
    const { snapshot, path = '' } = findValuesFile(posix.join(folder, '/'), this.context) ?? {};
    const below = snapshot?.below(path) ?? [];
    return below.map((file) => posix.join(folder, posix.relative(`/${path}`, `/${file}`)));
  }

  private addFile(file: string): void {
    const place = findValuesFile(file, this.context);
    if (place) {
      this.addFileAt(place, withoutSecretsScheme(file));
    } else if (file.startsWith('$') || file.includes('://')) {
      this.uncheckedReason ??= `The values file ${file.replace(/\?.*/, '')} is not in this checkout.`;
    } else if (Object.keys(this.values).length > 0) {
      this.uncheckedReason ??= `The chart's own values file ${file} comes after one from elsewhere.`;
    } else {
      this.chartValueFiles.push(file);
    }
  }

  private addFileAt({ snapshot, path }: Place, name: string): void {
    if (!path.startsWith('..') && !snapshot.has(path)) {
      if (this.context.source.helm.ignoreMissingValueFiles) return;
      this.isBroken = true;
      this.uncheckedReason = `The values file ${name} is not in ${snapshot.shown ? 'this checkout' : 'its repository'}.`;
      return;
    }
    const { file, text, node, data } = readMapFile(snapshot, path);
    const values = isEncrypted(data) ? withPlaceholders(data) : data;
    if (values !== data) this.encryptedFiles.push(path);
    if (values === undefined) {
      this.uncheckedReason ??= `The values file ${name} is encrypted with SOPS, and Stowage has no key.`;
      return;
    }
    this.values = mergeValues(this.values, values);
    if (snapshot.shown) this.layers.unshift(fileLayer(file, text, node, VALUES));
  }

  private addFileParameter(parameter: unknown): void {
    const name = textAt(parameter, 'name') ?? '';
    const place = findValuesFile(textAt(parameter, 'path') ?? '', this.context);
    if (place) this.values = withParameter(this.values, parameterPath(name), place.snapshot.read(place.path));
    else this.uncheckedReason ??= `The file of the parameter ${name} is not in this checkout.`;
  }

  /** If there is a `valuesObject`, Argo CD ignores `values`. */
  private addInline(): void {
    const { valuesObject, values: inline } = this.context.source.helm;
    if (isMap(valuesObject)) {
      this.values = mergeValues(this.values, valuesObject);
      return this.addLayer('valuesObject', ({ file, text, node }) =>
        fileLayer(file, text, follow(node, ['helm', 'valuesObject']).node, VALUES),
      );
    }
    if (inline === undefined) return;
    if (typeof inline !== 'string')
      throw new InputError('The value must be a string. A map belongs under valuesObject.', '');
    const parsed = parseMap(inline, { lenient: true });
    this.values = mergeValues(this.values, toData(parsed) as Data);
    this.addLayer('values', ({ file, text, node }) => ({
      find(path) {
        const { offset } = follow(node, ['helm', 'values']);
        const isBlock = /^[^\n]*:\s*\|/.test(text.slice(offset, offset + 200));
        const { line = 0, depth } = fileLayer(file, inline, parsed, VALUES).find(path);
        return { file, line: lineAt(text, offset) + (isBlock ? line : 0), depth };
      },
    }));
  }

  private addParameter({ name, forceString }: Source['helm']['parameters'][number], index: number): void {
    const { application, source } = this.context;
    const at = ['helm', 'parameters', index];
    const [written] = this.nodesWith('parameters');
    const typed = written
      ? asTyped(written.node, [...at, 'value'])
      : textAt(source.written, [...at, 'value']);
    const path = parameterPath(name);
    const value = parameterValue(withVariables(typed ?? '', application, source), forceString);
    if (path.length === 0) return;
    this.values = withParameter(this.values, path, value);
    if (typeof value === 'number' || typeof value === 'bigint') this.integerParameters.push({ name, path });
    this.addLayer('parameters', ({ file, text, node }) => ({
      find([section, ...wanted]) {
        const overlaps = wanted.length > 0 && path.every((step, depth) => (wanted[depth] ?? step) === step);
        if (section !== 'values' || !overlaps) return { depth: -1 };
        return { file, line: lineAt(text, follow(node, at).offset), depth: wanted.length + 1 };
      },
    }));
  }
}
