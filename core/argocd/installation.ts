import { canonical, mapAt, textAt, textsAt, valueAt, type Data } from '../data';
import { parseImage } from '../kubernetes/image';
import type { KubeObject } from '../kubernetes/object';
import { asWorkload, podTemplatePath } from '../kubernetes/workload';
import * as read from '../read';
import { atLeast, isBefore, isPinned } from '../versions';
import { isArgocd } from './application';
import { ARGOCD_LABEL } from './tracking';

export const CONFIG_NAME = 'argocd-cm';
export const PARAMETERS_NAME = 'argocd-cmd-params-cm';
export const CHART_NAME = 'argo-cd';

export type SettingsData = Readonly<Record<string, string>>;

/** What one chart, kustomization or manifest shows of an Argo CD. */
export interface Installation {
  readonly version?: string;
  readonly namespace?: string;
  /** The data of `argocd-cm` and of `argocd-cmd-params-cm`. */
  readonly config?: SettingsData;
  readonly parameters?: SettingsData;
}

/** The first version of the argo-cd chart for each release of Argo CD. Later charts count as the newest release here. */
const CHART_VERSIONS = [
  ['10.2.0', '3.5'],
  ['9.5.12', '3.4'],
  ['9.4.0', '3.3'],
  ['9.1.0', '3.2'],
  ['8.3.0', '3.1'],
  ['8.0.0', '3.0'],
  ['7.8.0', '2.14'],
  ['7.7.0', '2.13'],
  ['7.4.0', '2.12'],
  ['6.8.0', '2.11'],
  ['5.55.0', '2.10'],
  ['5.51.0', '2.9'],
  ['5.43.0', '2.8'],
] as const;

/** The flags that override the keys of `argocd-cmd-params-cm` that Stowage reads. */
export const OVERRIDING_FLAGS = /--(application-namespaces|policy|enable-policy-override)\b/;
const OVERRIDING_VARIABLES = /ARGOCD_APPLICATION_NAMESPACES|ARGOCD_APPLICATIONSET_CONTROLLER_\w{0,20}POLICY/;

/** The version in an image's tag or a Git tag. A name such as `stable` has none. */
export const versionInTag = (tag: string | undefined): string | undefined =>
  /^v?([23]\.\d+(\.\d+)?)(?![\d.])/.exec(tag ?? '')?.[1];

export const isArgocdImage = (image: string): boolean => /(^|\/)argocd$/.test(parseImage(image).repository);

/** From 3.0 on, the manifests and the chart exclude some kinds. These are the ones that people keep in Git. */
export function shippedConfig(version: string | undefined): SettingsData {
  const exclusions = [{ apiGroups: ['', 'discovery.k8s.io'], kinds: ['Endpoints', 'EndpointSlice'] }];
  return atLeast(version, '3.0') ? { 'resource.exclusions': JSON.stringify(exclusions) } : {};
}

function ofOperator({ spec, metadata }: KubeObject): Installation {
  const text = (key: string): string => textAt(spec, key) ?? '';
  const otherKustomizes = read.list(read.shape({ version: read.text }))(valueAt(spec, 'kustomizeVersions'));
  return {
    version: versionInTag(text('version')),
    namespace: metadata.namespace,
    config: {
      'application.resourceTrackingMethod': text('resourceTrackingMethod'),
      'application.instanceLabelKey': text('applicationInstanceLabelKey'),
      'kustomize.buildOptions': text('kustomizeBuildOptions'),
      'resource.exclusions': text('resourceExclusions'),
      'resource.inclusions': text('resourceInclusions'),
      ...Object.fromEntries(otherKustomizes.map(({ version }) => [`kustomize.version.${version}`, version])),
      ...read.textMap(valueAt(spec, 'extraConfig')),
    },
    parameters: hasOverrides(spec)
      ? undefined
      : { 'application.namespaces': textsAt(spec, 'sourceNamespaces').join() },
  };
}

const hasOverrides = (data: unknown): boolean =>
  [OVERRIDING_FLAGS, OVERRIDING_VARIABLES].some((pattern) => pattern.test(canonical(data ?? {})));

/** Undefined for an object that tells nothing of Argo CD. */
export function installationOfObject(object: KubeObject): Installation | undefined {
  const { name, namespace } = object.metadata;
  if (isArgocd(object, 'ArgoCD')) return ofOperator(object);
  if (object.kind === 'ConfigMap' && name === CONFIG_NAME)
    return { namespace, config: read.textMap(object.data) };
  if (object.kind === 'ConfigMap' && name === PARAMETERS_NAME)
    return { namespace, parameters: read.textMap(object.data) };
  // Jobs and other tools run the image too, for its command line.
  if (!/(repo-server|application-controller)$/.test(name) || !podTemplatePath(object)) return undefined;
  const image = asWorkload(object).pod.containers.find((container) => isArgocdImage(container.image))?.image;
  return image === undefined ? undefined : { namespace, version: versionInTag(parseImage(image).tag) };
}

/** What the argo-cd chart makes of its values. The chart itself is not needed, and `appVersion` is optional. */
export function installationOfChart(
  values: Data,
  chart: { readonly version?: string; readonly appVersion?: string; readonly namespace?: string },
): Installation {
  const isExact = isPinned(chart.version ?? '', false);
  const bundled = CHART_VERSIONS.find(([first]) => isExact && atLeast(chart.version, first))?.[1];
  const tag = textAt(values, 'global.image.tag');
  const version = tag ? versionInTag(tag) : (versionInTag(chart.appVersion) ?? bundled);
  const dataOf = (key: string, defaults: SettingsData): SettingsData | undefined =>
    valueAt(values, ['configs', key, 'create']) === false
      ? undefined
      : { ...defaults, ...read.textMap(mapAt(values, ['configs', key])) };
  // Before 9.0 the chart sets a policy, and a set then cannot have its own.
  const policy = isExact && isBefore(chart.version, '9.0') ? 'sync' : '';
  return {
    version,
    namespace: textAt(values, 'namespaceOverride') || chart.namespace || undefined,
    config: dataOf('cm', {
      'application.instanceLabelKey': ARGOCD_LABEL,
      ...shippedConfig(bundled),
      // The place of these settings before chart 6.0.
      ...read.textMap(valueAt(values, 'server.config')),
    }),
    parameters: hasOverrides(values)
      ? undefined
      : dataOf('params', { 'applicationsetcontroller.policy': policy }),
  };
}
