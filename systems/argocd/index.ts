import { groupKindOf, type KubeObject } from '../../core/kubernetes/object';
import { parseImage } from '../../core/kubernetes/image';
import { asWorkload, podTemplatePath } from '../../core/kubernetes/workload';
import type { EssentialPart, System } from '../common/system';

const IMAGE = /(^|\/)argo-?cd(-rhel\d+)?$/;

/** Dex and the notifications controller are optional, and so are not listed. */
const WORKLOADS: readonly (EssentialPart & { readonly pattern: RegExp })[] = [
  {
    pattern: /application-controller\b/,
    name: "Argo CD's application controller",
    loss: 'Nothing syncs without it, not even the rest of this change or its revert.',
  },
  {
    pattern: /repo-server\b/,
    name: "Argo CD's repo server",
    loss: 'No Application renders without it, so a revert does not sync either.',
    isReplaceable: true,
  },
  {
    pattern: /applicationset-controller\b/,
    name: "Argo CD's ApplicationSet controller",
    loss: 'No ApplicationSet updates its Applications without it.',
    isReplaceable: true,
  },
  {
    pattern: /argo-?cd-server\b/,
    name: "Argo CD's API server",
    loss: 'The web UI, the CLI and the webhooks stop.',
    isReplaceable: true,
  },
  {
    pattern: /redis(?!-secret)/,
    name: "Argo CD's Redis",
    loss: 'Argo CD cannot compare Applications without it.',
    isReplaceable: true,
  },
];

const SETTINGS: Readonly<Record<string, EssentialPart>> = {
  'ConfigMap/argocd-cm': {
    name: "Argo CD's settings",
    loss: 'Argo CD does not run without them, so a revert does not sync either.',
  },
  'Secret/argocd-secret': {
    name: "Argo CD's signing key",
    loss: 'Argo CD does not run without that Secret, so a revert does not sync either.',
    isReplaceable: true,
  },
};

const INSTANCE: EssentialPart = {
  name: 'an instance of Argo CD',
  loss: 'Its operator deletes the whole instance, and nothing syncs its Applications any more.',
};

function workloadPart(object: KubeObject): EssentialPart | undefined {
  const { containers } = asWorkload(object).pod;
  const isArgocd =
    object.metadata.labels?.['app.kubernetes.io/part-of'] === 'argocd' ||
    containers.some(({ image }) => IMAGE.test(parseImage(image).repository));
  if (!isArgocd) return undefined;
  // Arguments are left out, because they hold the addresses of the other parts.
  const programs = containers.flatMap(({ name, command, args }) => [name, command[0] ?? args[0] ?? '']);
  const names = [object.metadata.name, ...programs.filter((word) => !word.startsWith('-'))].join(' ');
  return WORKLOADS.find(({ pattern }) => pattern.test(names));
}

export const argocd: System = {
  essentialPart(object) {
    const { group, kind } = groupKindOf(object);
    if (group === 'argoproj.io' && kind === 'ArgoCD') return INSTANCE;
    if (group === 'apps' && podTemplatePath(object)) return workloadPart(object);
    return group === '' ? SETTINGS[`${kind}/${object.metadata.name}`] : undefined;
  },
};
