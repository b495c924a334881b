import { posix } from 'node:path';
import type { PluginTool } from '../../../core/model/facts';
import { KUSTOMIZATION_NAMES } from '../kustomize/finder';
import { pathIn } from '../manifests/source-files';
import type { Snapshot } from '../tree/snapshot';
import { mentions } from './resolved-source';

/** Tools that do more than wrap Kustomize or Helm, as a plugin's name or a file at the top of its folder shows them. */
const OTHER_TOOL_NAME =
  /helmfile|tanka|jsonnet|cdk8s|timoni|kapitan|nixidy|(^|[^a-z])(cue|ytt|pkl|kcl|kpt|tk)([^a-z]|$)/i;
const OTHER_TOOL_FILE =
  /^(helmfile[^/]*|jsonnetfile\.json|main\.jsonnet|cdk8s\.yaml|cue\.mod|PklProject|kcl\.mod|Kptfile|flake\.nix)(\/|$)/;
/** Files that show that the manifests beside them are not all that is deployed. */
const GENERATOR_FILE =
  /\.(jsonnet|libsonnet|cue|pkl|k|dhall|nix|star|j2|jinja2?|tpl|tmpl|gotmpl)$|(^|\/)(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/;
/** A line that only ytt, Go templates or Jinja can read. */
const TEMPLATE_LINE = /^ *#@|^(\{\{-? ?|\{%-? ?)(if|range|for|with)\b/m;
/** The files of a chart that Helm reads by itself. */
const CHART_FILE =
  /^((Chart|requirements)\.(yaml|lock)|values\.(yaml|schema\.json)|\.helmignore|(templates|crds|charts)\/.*)$/;

const pathsInside = (snapshot: Snapshot, folder: string): string[] =>
  snapshot.below(folder).map((path) => posix.relative(`/${folder}`, `/${path}`));

export function isManifestFile(snapshot: Snapshot, path: string): boolean {
  const keys = [/^(apiVersion|[ {]*"apiVersion" *):/m, /^kind:|"kind" *:/m];
  return /\.(ya?ml|json)$/.test(path) && keys.every((key) => mentions(snapshot, path, key));
}

/** Whether a folder has another tool's input and nothing that Argo CD reads by itself. A plugin then discovers it. */
export function needsPlugin(snapshot: Snapshot, folder: string): boolean {
  const names = pathsInside(snapshot, folder);
  const isReadByArgocd = (name: string): boolean =>
    !name.includes('/') && (name.endsWith('.jsonnet') || isManifestFile(snapshot, pathIn(folder, name)));
  return names.some((name) => OTHER_TOOL_FILE.test(name)) && !names.some(isReadByArgocd);
}

/** The tool whose input a plugin's folder is. Undefined if it shows another tool, several tools, or none. */
export function toolShownBy(snapshot: Snapshot, folder: string, plugin: string): PluginTool | undefined {
  const names = pathsInside(snapshot, folder);
  if (OTHER_TOOL_NAME.test(plugin) || names.some((name) => OTHER_TOOL_FILE.test(name))) return undefined;
  const isChart = names.includes('Chart.yaml');
  const isKustomization = KUSTOMIZATION_NAMES.some((name) => names.includes(name));
  if (isChart && isKustomization) return undefined;
  if (isChart || isKustomization) return isChart ? 'helm' : 'kustomize';
  // The top of a repository has manifests of every purpose below it, and a plugin there picks among them.
  if (folder === '.' || names.some((name) => GENERATOR_FILE.test(name))) return undefined;
  const files = snapshot.below(folder).filter((path) => /\.(ya?ml|json)$/.test(path));
  const isPlain = !files.some((path) => mentions(snapshot, path, TEMPLATE_LINE));
  return isPlain && files.some((path) => isManifestFile(snapshot, path)) ? 'directory' : undefined;
}

/** The files in a chart's folder that Helm does not read unless it is told to, such as another values file. */
export function filesBesideChart(snapshot: Snapshot, folder: string): string[] {
  const templates = snapshot.below(pathIn(folder, 'templates'));
  const readsFiles = templates.some((path) => mentions(snapshot, path, /\.Files\b/));
  const mayBeReadByTemplate = (name: string): boolean =>
    readsFiles && name.includes('/') && !/values|secrets|\.env/.test(name);
  return pathsInside(snapshot, folder)
    .filter((name) => !CHART_FILE.test(name) && !mayBeReadByTemplate(name))
    .map((name) => pathIn(folder, name));
}
