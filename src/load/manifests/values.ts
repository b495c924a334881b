import { posix } from 'node:path';
import type { Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { isList, isMap, mergeValues, textAt, valueAt, type Data, type Path } from '../../../core/data';
import { InputError, LimitError } from '../../../core/errors';
import type { HelmInput, Release, ValuesInput } from '../../../core/model/release';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isBefore } from '../../../core/versions';
import { fileLayer, type Layer } from '../config/layers';
import type { Place } from '../tree/snapshot';
import { follow, lineAt } from '../yaml/nodes';
import { hasHelm4, parseValues } from '../yaml/values-file';
import { asTyped, isWritten, type WrittenNode } from './documents';
import { parameterPath, parameterValue, withEscapedCommas, withParameter } from './parameters';
import { ciphertextsIn, isEncrypted, withPlaceholders } from './sops-values';
import {
  argocdVersionOf,
  expandValueFiles,
  findValuesFile,
  withoutSecretsScheme,
  type SourceContext,
} from './source-files';
import type { Umbrella } from './umbrella';

const VALUES: Path = ['values'];
/** Linux starts no program with a longer argument. */
const MAX_ARGUMENT_BYTES = 131_000;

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
  public readonly input = {
    files: [] as ValuesInput[],
    parameters: [] as HelmInput['parameters'][number][],
  };
  /** Where the values are written. The layer with the highest precedence comes first. */
  public readonly layers: Layer[] = [];
  public readonly chartValueFiles: string[] = [];
  public readonly integerParameters: Release['integerParameters'][number][] = [];
  /** The values files that SOPS has encrypted. */
  public readonly encryptedFiles: string[] = [];
  public readonly ciphertexts = new Map<string, string>();
  public uncheckedReason?: string;
  public isBroken = false;
  public isPastLimit = false;
  private readonly isHelm4: boolean;
  private readonly seenFiles: Place[] = [];

  public constructor(
    private readonly context: SourceContext,
    umbrella?: Umbrella,
  ) {
    const { source } = context;
    this.isHelm4 = hasHelm4(argocdVersionOf(context));
    this.layers.push(...(umbrella?.layers ?? []));
    const { valueFiles, parameters, fileParameters } = source.helm;
    for (const file of expandValueFiles(valueFiles, (folder) => this.filesBelow(folder)))
      this.attempt(withoutUrlCredentials(file), () => this.addFile(file), { readsFile: true });
    this.attempt('helm', () => assertShapes(source));
    this.attempt('helm.values', () => this.addInline());
    // Argo CD keeps the last parameter of a name, and Helm applies `--set-string` after `--set`.
    for (const isString of [false, true]) {
      const ofKind = [...parameters.entries()].filter(([, { forceString }]) => forceString === isString);
      for (const [index, parameter] of new Map(ofKind.map((entry) => [entry[1].name, entry])).values())
        this.attempt('helm.parameters', () => this.addParameter(parameter, index));
    }
    for (const fileParameter of new Map(
      fileParameters.map((entry) => [textAt(entry, 'name'), entry]),
    ).values())
      this.attempt('fileParameters', () => this.addFileParameter(fileParameter), { readsFile: true });
    // The chart's values come in last. So a parameter with an index makes a new list, which replaces the chart's.
    if (umbrella) this.values = mergeValues(umbrella.values, this.values);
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
    } else if (/^\$(?!\{?ARGOCD_)/.test(file) || file.includes('://')) {
      this.uncheckedReason ??= `The values file ${withoutUrlCredentials(file.replace(/\?.*/, ''))} is not in this checkout.`;
    } else {
      const inChart = withVariables(file, this.context.application, this.context.source);
      this.chartValueFiles.push(inChart);
      this.input.files.push({ inChart });
    }
  }

  private markBroken(reason: string): void {
    this.isBroken = true;
    this.uncheckedReason = reason;
  }

  private addFileAt({ snapshot, path }: Place, name: string): void {
    if (!path.startsWith('..') && !snapshot.has(path)) {
      if (this.context.source.helm.ignoreMissingValueFiles) return;
      return this.markBroken(
        `The values file ${name} is not in ${snapshot.shown ? 'this checkout' : 'its repository'}.`,
      );
    }
    const isRepeated = this.seenFiles.some(
      (seen) => seen.snapshot.root === snapshot.root && seen.path === path,
    );
    if (isRepeated && !isBefore(argocdVersionOf(this.context), '3.4')) return;
    this.seenFiles.push({ snapshot, path });
    const text = snapshot.read(path);
    const { nodes, data } = parseValues(text, this.isHelm4);
    const values = isEncrypted(data) ? withPlaceholders(data) : data;
    if (values !== data) {
      this.encryptedFiles.push(path);
      for (const [key, ciphertext] of ciphertextsIn(data)) this.ciphertexts.set(key, ciphertext);
    }
    if (values === undefined) {
      this.uncheckedReason ??= `The values file ${name} is encrypted with SOPS, and Stowage has no key.`;
      return;
    }
    this.values = mergeValues(this.values, values);
    this.input.files.push(values === data ? { text } : { data: values });
    const file = snapshot.shown?.(path);
    if (file !== undefined)
      for (const node of nodes) this.layers.unshift(fileLayer(file, text, node, VALUES));
  }

  private addFileParameter(parameter: unknown): void {
    const name = textAt(parameter, 'name') ?? '';
    const place = findValuesFile(textAt(parameter, 'path') ?? '', this.context);
    // Helm would read what follows the sign as the path of a file on this machine.
    if (/[=\0]/.test(name)) throw new InputError(`The name ${name} is not the path of a value.`, '');
    if (place === undefined) {
      this.uncheckedReason ??= `The file of the parameter ${name} is not in this checkout.`;
    } else if (!place.path.startsWith('..') && !place.snapshot.has(place.path)) {
      this.markBroken(`The file ${place.path} of the parameter ${name} does not exist.`);
    } else {
      const value = place.snapshot.read(place.path);
      this.input.parameters.push({ flag: 'set-file', name, value });
      this.values = withParameter(this.values, parameterPath(name), value);
    }
  }

  /** If there is a `valuesObject`, Argo CD ignores `values`. */
  private addInline(): void {
    const { valuesObject, values: inline } = this.context.source.helm;
    if (isMap(valuesObject)) {
      this.values = mergeValues(this.values, valuesObject);
      this.input.files.push({ data: valuesObject });
      return this.addLayer('valuesObject', ({ file, text, node }) =>
        fileLayer(file, text, follow(node, ['helm', 'valuesObject']).node, VALUES),
      );
    }
    if (inline === undefined) return;
    if (typeof inline !== 'string')
      throw new InputError('The value must be a string. A map belongs under valuesObject.', '');
    const { nodes, data } = parseValues(inline, this.isHelm4);
    this.values = mergeValues(this.values, data);
    this.input.files.push({ text: inline });
    for (const parsed of nodes)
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
    const filledIn = withVariables(typed ?? '', application, source);
    if (
      `${name}${filledIn}`.includes('\0') ||
      Buffer.byteLength(name + withEscapedCommas(filledIn)) > MAX_ARGUMENT_BYTES
    )
      throw new InputError('A parameter is too long for a command line, or holds a null character.', '');
    this.input.parameters.push({ flag: forceString ? 'set-string' : 'set', name, value: filledIn });
    const value = parameterValue(filledIn, forceString);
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
