import { asSource, type Application, type Source } from '../../../core/argocd/application';
import { withVariables } from '../../../core/argocd/variables';
import { getOwn, isList, isMap, mapsAt, mapTexts, textAt, type Data } from '../../../core/data';
import { unlessInputError } from '../../../core/errors';
import { resolvePlain } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';

/** An entry of a plugin's `env` or `parameters`. The value of a parameter may be a list or a map. */
export interface PluginSetting {
  readonly name: string;
  readonly value: unknown;
}

/** Argo CD fills its build environment into the values of `env`. */
export function settingsOf(source: Source, application: Application): PluginSetting[] {
  const nameOf = (entry: Data): string => textAt(entry, 'name') ?? '';
  return [
    ...mapsAt(source.written, 'plugin.env').map((entry) => ({
      name: nameOf(entry),
      value: withVariables(textAt(entry, 'value') ?? '', application, source),
    })),
    ...mapsAt(source.written, 'plugin.parameters').map((entry) => ({
      name: nameOf(entry),
      value: entry.array ?? entry.map ?? textAt(entry, 'string') ?? '',
    })),
  ];
}

/** Fills in the variables that the Application defines, as `envsubst` would. Any other variable stays. */
export function withKnownVariables<T>(data: T, source: Source, application: Application): T {
  const env = Object.fromEntries(settingsOf(source, application).map(({ name, value }) => [name, value]));
  const valueOf = (name: string): unknown =>
    /^ARGOCD_APP_(?!REVISION)/.test(name)
      ? withVariables(`$${name}`, application, source) || undefined
      : getOwn(env, name.replace(/^ARGOCD_ENV_/, ''));
  return mapTexts(data, (text) =>
    text.replace(/\$\{(\w+)\}|\$(ARGOCD_\w+)/g, (variable, braced?: string, bare?: string) => {
      const value = valueOf(braced ?? bare ?? '');
      // The quotes around the variable are gone by now, and they decide whether 3 is a number.
      const isTypeUnknown = variable === text && typeof resolvePlain(String(value)) !== 'string';
      return typeof value === 'string' && !isTypeUnknown ? value : variable;
    }),
  );
}

/** Some of the keys of a source's `helm`. */
interface HelmSettings {
  readonly valueFiles?: readonly string[];
  readonly parameters?: readonly Data[];
  readonly apiVersions?: readonly string[];
  readonly values?: string;
  readonly releaseName?: string;
  readonly namespace?: string;
  readonly kubeVersion?: string;
}

const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');

function parametersIn(text: string, forceString: boolean): HelmSettings | undefined {
  const pairs = text.split(/(?<!\\),(?![^{]{0,1000}\})/).map((pair) => /^([^=]+)=(.*)$/s.exec(pair));
  if (pairs.includes(null)) return undefined;
  return { parameters: pairs.map((pair) => ({ name: pair?.[1], value: pair?.[2], forceString })) };
}

const valuesFiles = (files: string): HelmSettings => ({ valueFiles: files.split(',') });
const HELM_FLAGS: Readonly<Record<string, (value: string) => HelmSettings | undefined>> = {
  '-f': valuesFiles,
  '--values': valuesFiles,
  '--set': (value) => parametersIn(value, false),
  '--set-string': (value) => parametersIn(value, true),
  '--name-template': (releaseName) => ({ releaseName }),
  '-n': (namespace) => ({ namespace }),
  '--namespace': (namespace) => ({ namespace }),
  '--kube-version': (kubeVersion) => ({ kubeVersion }),
  '--api-versions': (versions) => ({ apiVersions: versions.split(',') }),
};
/** Flags that ask for what Stowage does anyway. */
const DEFAULT_FLAGS = ['--include-crds', '--dependency-update', '--debug'];

/** Undefined if any word is not understood. */
function fromHelmFlags(text: string): HelmSettings[] | undefined {
  if (/[$`<>|;&]/.test(text.replace(/<path:[^>]*>/g, ''))) return undefined;
  const words = (text.match(/("[^"]*"|'[^']*'|\S)+/g) ?? [])
    .map(unquoted)
    .flatMap((word) => /^(--?[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word)
    .filter((word) => !DEFAULT_FLAGS.includes(word));
  const settings: HelmSettings[] = [];
  for (let index = 0; index < words.length; index += 2) {
    const [flag = '', value] = words.slice(index, index + 2);
    const setting = value === undefined ? undefined : getOwn(HELM_FLAGS, flag)?.(value);
    if (!setting) return undefined;
    settings.push(setting);
  }
  return settings;
}

const wordsOf = (value: unknown): string[] =>
  (isList(value) ? value : [value]).flatMap((item) => String(item).split(/[\s,;]+/)).filter(Boolean);

/** What a setting tells Helm. Undefined unless its name and its value make that plain. */
function asHelmSettings({ name, value }: PluginSetting): HelmSettings[] | undefined {
  if (isMap(value)) {
    const parameters = Object.entries(value).map(([key, item]) => ({ name: key, value: item }));
    return /^helm.?(param|set)/i.test(name) ? [{ parameters }] : undefined;
  }
  const text = isList(value) ? value.join(' ') : String(value).trim();
  if (text === '') return [];
  if (/release.?name$|helm.?(release|name)$/i.test(name)) return [{ releaseName: text }];
  if (/^--?\w/.test(text)) return /helm|args|flags|values/i.test(name) ? fromHelmFlags(text) : undefined;
  if (!/(^|helm.?|extra.?)values?(.?files?)?$/i.test(name)) return undefined;
  const words = wordsOf(value);
  if (words.every((word) => /^[\w./-]+\.(ya?ml|json)$/.test(word))) return [{ valueFiles: words }];
  const values = String(value);
  return unlessInputError(() => parseMap(values, { lenient: true })) && [{ values }];
}

/** The source with `helm` in place of `plugin`, and the settings that could not be passed on to Helm. */
export function asHelmSource(
  source: Source,
  settings: readonly PluginSetting[],
): { readonly source: Source; readonly unusedSettings: readonly PluginSetting[] } {
  const passed: HelmSettings[] = [];
  const unusedSettings: PluginSetting[] = [];
  for (const setting of settings) {
    const parts = asHelmSettings(setting);
    const repeatsValues = [parts ?? [], passed].every((list) => list.some(({ values }) => values));
    if (parts && !repeatsValues) passed.push(...parts);
    else unusedSettings.push(setting);
  }
  const helm = {
    ...passed.reduce((merged, part) => ({ ...merged, ...part }), {}),
    valueFiles: passed.flatMap(({ valueFiles = [] }) => valueFiles),
    parameters: passed.flatMap(({ parameters = [] }) => parameters),
    apiVersions: passed.flatMap(({ apiVersions = [] }) => apiVersions),
  };
  return { source: asSource({ ...source.written, plugin: undefined, helm }, source.at), unusedSettings };
}

/** Whether a setting that was not passed on to Helm is meant for it, by its name or by a flag in it. */
export function isMeantForHelm({ name, value }: PluginSetting): boolean {
  return (
    /values|helm.?(args|flags|opt|param|set|extra)/i.test(name) ||
    /(^|\s)(-f|--values|--set)\b/.test(String(value))
  );
}
