import { posix } from 'node:path';
import { findPath, getOwn } from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import type { PluginTool } from '../../../core/model/facts';
import { hasPlaceholder, PLACEHOLDER } from '../../../core/model/placeholders';
import { toResource, type Resource } from '../../../core/model/resource';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { once } from '../../../core/read';
import { hasKustomization } from '../kustomize/kustomizer';
import { isBelow } from '../manifests/source-files';
import { readsValues } from './helm';
import { isManifestFile, toolShownBy } from './plugin-folder';
import {
  describe,
  hasFolder,
  nameOf,
  notRun,
  pathsNamedBy,
  readAsChart,
  readAsManifests,
  type PluginRequest,
} from './plugin-reading';
import { settingsOf, withKnownVariables } from './plugin-settings';
import { isDocument, referencedFiles } from './referenced-files';
import {
  mentions,
  uncheckedInputOf,
  type FolderRequest,
  type ReadsFile,
  type ResolvedSource,
  type SourceContent,
} from './resolved-source';

/* No plugin ever runs. Most only wrap Kustomize or Helm to fill in secrets, so their input is read with that tool. */

const JUDGED_AS: Readonly<Record<PluginTool, string>> = {
  kustomize: 'a kustomization',
  helm: 'a Helm chart',
  directory: 'plain manifests',
};

/** Whether a file is among `paths`, or is referred to from there. The search runs only once a file is asked for. */
function readsFrom(
  request: PluginRequest,
  paths: (request: FolderRequest) => string[],
  isKnown?: ReadsFile,
): ReadsFile {
  if (!hasFolder(request) || !request.snapshot.shown) return () => false;
  const filesOf = once(({ snapshot, folder }: FolderRequest) =>
    referencedFiles(snapshot, paths(request), [folder], isKnown),
  );
  return (path) => filesOf(request).has(path);
}

function uncheckedPlugin(request: PluginRequest, cause = ''): ResolvedSource {
  const { source, application } = request;
  const settings = settingsOf(source, application);
  const isNamed = readsFrom(request, (place) => [place.folder, ...pathsNamedBy(settings, place)]);
  const isValuesFile = readsValues(request);
  const reads: ReadsFile = (path) => isValuesFile(path) || isNamed(path);
  const input = { subject: application, reason: `${notRun(source)} ${cause}`.trim(), mayReadAnyFile: true };
  // A folder of another repository may be judged once it is fetched, and its settings still have to be compared.
  const plugin =
    hasFolder(request) || source.chart ? undefined : { name: describe(source), settings, mayRead: isNamed };
  return {
    reads,
    plugin,
    mayHoldApplications: false,
    load: () => Promise.resolve({ uncheckedInputs: [input] }),
  };
}

/** The names that plugins usually give to a file that they write before the build. */
const WRITTEN_BY_PLUGIN = /secret|env\b|\ball\.|generat|render|helm|chart|\bout(put)?\b|manifests?\.|values/i;

/** Whether a failed build shows no sign that the plugin supplies what it lacks. */
function seemsBroken({ reason }: UncheckedInput, resolved: ResolvedSource, request: PluginRequest): boolean {
  if (!hasFolder(request) || hasPlaceholder(reason) || resolved.plugin?.settings.length) return false;
  const { snapshot } = request;
  const files = snapshot.paths.filter(resolved.reads);
  if (files.some((path) => resolved.plugin?.mayRead(path) && !isManifestFile(snapshot, path))) return false;
  const missing = /([^\s/]{1,255}), which the kustomization needs, does not exist/.exec(reason)?.[1];
  if (reason.includes('no matches for Id')) return true;
  if (missing === undefined) return !files.some((path) => mentions(snapshot, path, PLACEHOLDER));
  const stem = missing.replace(/\.\w+$/, '.');
  const isEncryptedCopy = (path: string): boolean =>
    snapshot.has(path) && posix.basename(path).startsWith(stem);
  return !WRITTEN_BY_PLUGIN.test(missing) && !files.some(isEncryptedCopy);
}

/** What fails without the plugin may work with it, so nothing counts as broken. */
async function loadWithoutPlugin(resolved: ResolvedSource, request: PluginRequest): Promise<SourceContent> {
  const { application, source } = request;
  const excused = (input: UncheckedInput): UncheckedInput =>
    input.failure
      ? input
      : {
          ...input,
          isBroken: false,
          seemsBroken: input.isBroken && seemsBroken(input, resolved, request),
          reason: `${notRun(source)} ${input.reason}`,
        };
  const filledIn = (resource: Resource): Resource => {
    if (!findPath(resource.object, (scalar) => /\$(\{|ARGOCD_)/.test(String(scalar)))) return resource;
    const { cluster, renderedBy, hasUnstableIdentity } = resource;
    const object = withKnownVariables(resource.object, source, application);
    return toResource(object, {
      cluster,
      locate: (at) => resource.locate(at),
      renderedBy,
      hasUnstableIdentity,
    });
  };
  try {
    const { resources, uncheckedInputs = [], ...content } = await resolved.load();
    return { ...content, resources: resources?.map(filledIn), uncheckedInputs: uncheckedInputs.map(excused) };
  } catch (error) {
    const input = excused(uncheckedInputOf(application, error));
    return {
      uncheckedInputs: [{ ...input, mayReadAnyFile: !input.seemsBroken || resolved.mayHoldApplications }],
    };
  }
}

/** A plugin that is given no values file often finds one by the Application's name, as in `values/prod/NAME.yaml`. */
function isValuesFileFor({ application: { name }, snapshot }: PluginRequest, path: string): boolean {
  const { dir, base } = posix.parse(path);
  if (!snapshot?.shown || !path.includes(name) || !/\.ya?ml$/.test(base)) return false;
  const stem = base.replace(/\.ya?ml$/, '');
  const isNamedAfter =
    [`values-${name}`, `${name}-values`, `${name}.values`].includes(stem) ||
    (stem === name && dir.split('/').includes('values')) ||
    (stem === 'values' && posix.basename(dir) === name);
  return isNamedAfter && !snapshot.has(posix.join(dir, 'Chart.yaml')) && !hasKustomization(snapshot, dir);
}

function judgedAs(tool: PluginTool, request: PluginRequest): ResolvedSource {
  const { application, source } = request;
  const settings = settingsOf(source, application);
  const { resolved, unusedSettings, isBeside } =
    tool !== 'helm' && hasFolder(request)
      ? readAsManifests(request, tool, settings)
      : readAsChart(request, settings);
  // A manifest that the tool leaves out is not searched for paths. Another overlay would lead to all of its bases.
  const isUnlisted = (path: string): boolean =>
    hasFolder(request) && isBelow(request.folder, path) && isManifestFile(request.snapshot, path);
  const isNamed = readsFrom(
    request,
    (place) => [place.folder, ...(resolved.skippedFiles ?? []), ...pathsNamedBy(unusedSettings, place)],
    (path) => !isBeside(path) || isUnlisted(path),
  );
  const isReadAsIs = (path: string): boolean => resolved.reads(path) && request.snapshot?.has(path) === true;
  // A kustomization says which manifests are deployed. A plugin may add only those that it has to decrypt.
  const isUnlistedSecret = (path: string): boolean =>
    hasFolder(request) && isUnlisted(path) && mentions(request.snapshot, path, /^sops:/m);
  const lacksValuesFile = tool === 'helm' && resolved.releases?.[0]?.source.helm.valueFiles.length === 0;
  const mayRead: ReadsFile = (path) =>
    isNamed(path) ||
    (lacksValuesFile && isValuesFileFor(request, path)) ||
    (request.snapshot?.shown !== undefined &&
      !isDocument(path) &&
      (tool === 'kustomize' ? isReadAsIs(path) || isUnlistedSecret(path) : isUnlisted(path)) &&
      isBeside(path));
  const reason = `The source is judged as ${JUDGED_AS[tool]}. What ${describe(source)} does beyond that is not checked.`;
  const isSelfContained = (path: string): boolean =>
    hasFolder(request) &&
    (isManifestFile(request.snapshot, path) || resolved.skippedFiles?.includes(path) === true);
  const withPlugin: ResolvedSource = {
    ...resolved,
    reads: (path) => resolved.reads(path) || mayRead(path),
    plugin: {
      name: describe(source),
      settings: [...unusedSettings, ...(resolved.skippedFiles ?? [])],
      mayRead,
      isSelfContained,
    },
  };
  return {
    ...withPlugin,
    async load() {
      const { uncheckedInputs = [], ...content } = await loadWithoutPlugin(withPlugin, request);
      const note = { subject: application, reason, isOnlyListed: true, reads: () => false };
      return { ...content, uncheckedInputs: uncheckedInputs.length > 0 ? uncheckedInputs : [note] };
    },
  };
}

/** A source with `plugin`. `plugins` in `stowage.yaml` says how to read it, or else its folder does. */
export function pluginSource(request: PluginRequest): ResolvedSource {
  const { source, loader } = request;
  const name = nameOf(source);
  const stated = getOwn(loader.rootSet.facts.plugins, name)?.as;
  const tool = hasFolder(request)
    ? (stated ?? toolShownBy(request.snapshot, request.folder, name))
    : source.chart !== '' && 'helm';
  if (!tool) return uncheckedPlugin(request);
  try {
    return judgedAs(tool, request);
  } catch (error) {
    if (error instanceof InputError || error instanceof UncheckedError)
      return uncheckedPlugin(request, error.message);
    throw error;
  }
}
