import type { ComponentConfig } from './component';
import { DISTRIBUTIONS, type DistributionName } from './distributions';
import {
  ABSOLUTE_PATH,
  byName,
  defaulted,
  flag,
  group,
  list,
  oneOf,
  optional,
  orName,
  stringMap,
  text,
  texts,
  type Props,
} from '../../core/fields';

export const waiverProps = {
  rule: text('The id of the rule.'),
  target: text('`Kind/name` of the object, without any name prefix. `*` and `?` are globs.'),
  reason: text('Why the finding does not matter here.', { pattern: '\\S', expects: 'a reason' }),
  change: optional(text('For a risk of `stowage diff`: the digest of the one change that is accepted.')),
};

export const argocdProps = {
  namespace: defaulted(text("Argo CD's namespace."), 'argocd'),
  version: defaulted(
    text("Argo CD's version. Stowage writes no field that this version does not know.", {
      pattern: '^v?(2\\.14|3\\.\\d+)(\\.\\d+.*)?$',
      expects: 'a version from 2.14 on, such as 3.5',
    }),
    '3.5',
  ),
  destination: optional(
    group('The cluster as Argo CD knows it. The default is the name `in-cluster`.', {
      name: optional(text('Its name.')),
      server: optional(text('Its URL.', { pattern: '^https?://\\S+$', expects: 'a URL' })),
    }),
  ),
  namePrefix: optional(
    text(
      'Put before the names of Applications and AppProjects. With a remote destination it is `<cluster>-`.',
      {
        minLength: 0,
      },
    ),
  ),
};

const namespaceProps = {
  labels: optional(stringMap('Labels of the namespace.')),
  annotations: optional(stringMap('Annotations of the namespace.')),
  ignoreLabels: optional(texts('Labels that something else sets. They never show as drift.')),
  managed: defaulted(flag('`false` leaves the namespace to another owner.'), true),
};

export const clusterProps = {
  extends: optional(
    texts('Layers between `defaults` and this cluster, in order. Paths start at `stowage.yaml`.'),
  ),
  kubernetes: defaulted(
    text('The Kubernetes version that charts are rendered for.', {
      pattern: '^v?1\\.\\d+(\\.\\d+([-+]\\S+)?)?$',
      expects: 'a version such as 1.30 or 1.30.3',
    }),
    '1.34',
  ),
  apiVersions: optional(
    texts('APIs that the cluster serves beside the built-in ones and the CRDs of its components.', {
      pattern: '^\\w[\\w.-]*(/\\w+){0,2}$',
      expects: 'group/version or group/version/Kind',
    }),
  ),
  distribution: defaulted(
    oneOf(
      'Gives the kubelet directory and the classes that the cluster already has.',
      Object.keys(DISTRIBUTIONS) as DistributionName[],
    ),
    'kubeadm',
  ),
  kubeletDir: optional(
    text("The kubelet's root directory, when it is not the distribution's.", ABSOLUTE_PATH),
  ),
  builtinClasses: optional(
    list(
      "The classes that the cluster already has, when they are not the distribution's.",
      orName(
        group('', {
          name: text('Name of the class.'),
          provisioner: optional(text('Its provisioner.')),
          default: optional(flag('Whether it is the default class.')),
        }),
      ),
    ),
  ),
  requireBackups: optional(
    flag('Whether data for which Git declares no backup is an error of `check`, unless it is waived.'),
  ),
  argocd: optional(group('The Argo CD that syncs the cluster.', argocdProps)),
  namespaces: optional(byName('Namespaces, by name.', group('', namespaceProps))),
  allow: optional(list('Waivers: findings that are accepted, each with its reason.', group('', waiverProps))),
  infraOutputs: optional(
    text('A committed `tofu output -json` file. Any string prop may then be `{ output: NAME }`.'),
  ),
};

export type WaiverProps = Props<typeof waiverProps>;

/** A valid cluster file, merged over the defaults. */
export type ClusterConfig = Props<typeof clusterProps> & {
  readonly components?: Readonly<Record<string, ComponentConfig>>;
};
