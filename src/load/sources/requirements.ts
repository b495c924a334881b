import type { Requirement } from '../../../core/argocd/requirements';
import { forbidsDeletion } from '../../../core/argocd/settings';
import { textAt } from '../../../core/data';
import type { ApplicationNode } from './application-node';

/** What an Application or a set needs of Argo CD's settings. It is known without loading it. */
export function requirementsOf(node: ApplicationNode): Requirement[] {
  const policy = textAt(node.resource.object, 'spec.syncPolicy.applicationsSync') ?? '';
  if (node.isSet)
    return forbidsDeletion(policy)
      ? [{ type: 'set-policy', value: policy, cause: `has applicationsSync: ${policy}` }]
      : [];
  // A plugin runs its tool with options of its own.
  const requirements = node.sources
    .filter(({ plugin }) => !plugin || plugin.name === 'SOPS')
    .flatMap(({ type, requirements: ofBuild = [] }): Requirement[] =>
      type === 'helm' || type === 'kustomize'
        ? [
            { type: 'tool', value: type, cause: `is ${type === 'helm' ? 'a chart' : 'a kustomization'}` },
            ...ofBuild,
          ]
        : [],
    );
  const ownNamespace = node.settings?.namespace ?? node.lineage.at(-1)?.namespace;
  if (!node.namespace || !ownNamespace || node.namespace === ownNamespace) return requirements;
  return [
    ...requirements,
    { type: 'namespace', value: node.namespace, cause: `is in the namespace ${node.namespace}` },
  ];
}
