import { posix } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { isList, isMap, mergeValues, textAt, valueAt, type Data, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Release } from '../../../core/model/release';
import type { ApplicationResource } from '../../../core/model/resource';
import { fileLayer, type Layer } from '../config/layers';
import type { Snapshot } from '../tree/snapshot';
import { follow, lineAt, toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { asTyped, isWritten } from './documents';
import { parameterPath, parameterValue, withParameter } from './parameters';
import {
  expandValueFiles,
  placeOfValues,
  withoutSecretsScheme,
  type SourceFiles,
  type WrittenSource,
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
  /** Most specific first. */
  public readonly layers: Layer[] = [];
  public readonly chartValueFiles: string[] = [];
  public readonly integerParameters: Release['integerParameters'][number][] = [];
  public uncheckedReason?: string;
  public isBroken = false;

  public constructor(
    private readonly application: ApplicationResource,
    private readonly source: Source,
    private readonly files: SourceFiles,
    umbrella?: Umbrella,
  ) {
    this.values = umbrella?.values ?? {};
    if (umbrella?.layer) this.layers.push(umbrella.layer);
    const { valueFiles, parameters, fileParameters } = source.helm;
    for (const file of expandValueFiles(valueFiles, (folder) => this.filesBelow(folder)))
      this.attempt(file, () => this.addFile(file));
    this.attempt('helm', () => assertShapes(source));
    this.attempt('helm.values', () => this.addInline());
    this.attempt('helm.parameters', () =>
      parameters.forEach((parameter, index) => this.addParameter(parameter, index)),
    );
    for (const fileParameter of fileParameters)
      this.attempt('fileParameters', () => this.addFileParameter(fileParameter));
  }

  private attempt(what: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // A file that is past a limit of ours may be fine for Helm.
      const isBroken = what.startsWith('helm') || error.line !== undefined;
      if (isBroken && !this.isBroken) [this.isBroken, this.uncheckedReason] = [true, undefined];
      this.uncheckedReason ??= `${what}${error.line ? `, line ${error.line}` : ''}: ${error.message}`;
    }
  }

  /** Where a key of `helm` is written. A generated Application has no file of its own to point into. */
  private placesOf(key: string): WrittenSource[] {
    const { application, source, files } = this;
    const own = isWritten(application)
      ? [{ ...application, node: follow(application.node, source.at).node }]
      : [];
    return [...(files.overrides ?? []), ...own]
      .filter(({ node }) => follow(node, ['helm', key]).depth === 2)
      .map(({ file, text, node }) => ({ file, text, node }));
  }

  private addLayer(key: string, make: (place: WrittenSource) => Layer): void {
    this.layers.unshift(...this.placesOf(key).map(make));
  }

  /** Undefined where its repository is not at hand. */
  private findFile(file: string): { readonly snapshot: Snapshot; readonly path: string } | undefined {
    const place = placeOfValues(file, this.application, this.source);
    const snapshot = place && this.files.snapshotOf(place.lender);
    return snapshot && { snapshot, path: place.path };
  }

  private filesBelow(folder: string): string[] {
    const { snapshot, path = '' } = this.findFile(posix.join(folder, '/')) ?? {};
    const below = snapshot?.below(path) ?? [];
    return below.map((one) => posix.join(folder, posix.relative(`/${path}`, `/${one}`)));
  }

  private addFile(file: string): void {
    const found = this.findFile(file);
    if (found) {
      this.addFound(withoutSecretsScheme(file), found.snapshot, found.path);
    } else if (file.startsWith('$') || file.includes('://')) {
      this.uncheckedReason ??= `The values file ${file.replace(/\?.*/, '')} is not in this checkout.`;
    } else if (Object.keys(this.values).length > 0) {
      this.uncheckedReason ??= `The chart's own values file ${file} comes after one from elsewhere.`;
    } else {
      this.chartValueFiles.push(file);
    }
  }

  private addFound(file: string, snapshot: Snapshot, path: string): void {
    if (!path.startsWith('..') && !snapshot.has(path)) {
      if (this.source.helm.ignoreMissingValueFiles) return;
      this.isBroken = true;
      this.uncheckedReason = `The values file ${file} is not in ${snapshot.shown ? 'this checkout' : 'its repository'}.`;
      return;
    }
    const text = snapshot.read(path);
    const node = parseMap(text, { allowDuplicateKeys: true });
    const data = toData(node) as Data;
    if (valueAt(data, 'sops.mac') !== undefined) {
      this.uncheckedReason ??= `The values file ${file} is encrypted with SOPS, and Stowage has no key.`;
      return;
    }
    this.values = mergeValues(this.values, data);
    if (snapshot.shown) this.layers.unshift(fileLayer(snapshot.shown(path), text, node, VALUES));
  }

  private addFileParameter(parameter: unknown): void {
    const [name = '', file = ''] = [textAt(parameter, 'name'), textAt(parameter, 'path')];
    const found = this.findFile(file);
    if (found) this.values = withParameter(this.values, parameterPath(name), found.snapshot.read(found.path));
    else this.uncheckedReason ??= `The file of the parameter ${name} is not in this checkout.`;
  }

  /** `valuesObject` replaces `values` wholly. */
  private addInline(): void {
    const { valuesObject, values: inline } = this.source.helm;
    if (isMap(valuesObject)) {
      this.values = mergeValues(this.values, valuesObject);
      return this.addLayer('valuesObject', ({ file, text, node }) =>
        fileLayer(file, text, follow(node, ['helm', 'valuesObject']).node, VALUES),
      );
    }
    if (inline === undefined) return;
    if (typeof inline !== 'string')
      throw new InputError('The value must be a string. A map belongs under valuesObject.', '');
    const parsed = parseMap(inline, { allowDuplicateKeys: true });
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
    const { application, source } = this;
    const at = ['helm', 'parameters', index];
    const [place] = this.placesOf('parameters');
    const written = place ? asTyped(place.node, [...at, 'value']) : textAt(source.written, [...at, 'value']);
    const path = parameterPath(name);
    const value = parameterValue(withVariables(written ?? '', application, source), forceString);
    if (path.length === 0) return;
    this.values = withParameter(this.values, path, value);
    if (typeof value === 'number' || typeof value === 'bigint') this.integerParameters.push({ name, path });
    this.addLayer('parameters', ({ file, text, node }) => ({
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
