import type { ClusterPlan } from '../../../../charts/plan';
import type { ComponentPlan } from '../../../../charts/plan/components';
import { isSystemNamespace } from '../../../../charts/plan/namespaces';
import { CREATE_NAMESPACE } from '../../../../core/argocd/names';
import { unlessEmpty, type Path } from '../../../../core/data';
import { invalidValue, type ConfigFinding } from '../validate';

/* Finds the keys of a cluster file that are each valid, but not together. */

function nameAndServer(
  at: Path,
  { name, server }: { readonly name?: string; readonly server?: string },
): ConfigFinding[] {
  if (name === undefined || server === undefined) return [];
  const hint = 'Keep one. To drop one that comes from the defaults, set it to null.';
  return [invalidValue(at, 'A destination has a name or a server, not both.', hint)];
}

function sourceFindings({ name, config: { source = {} }, driver }: ComponentPlan): ConfigFinding[] {
  const { repo, chart, path } = source;
  const invalid = (message: string, hint: string): ConfigFinding[] => [
    invalidValue(['components', name, 'source'], message, hint),
  ];
  if (chart !== undefined && path !== undefined)
    return invalid('source has both chart and path.', 'Keep chart for a Helm repository, or path for Git.');
  if (path !== undefined && repo === undefined) return invalid('source has a path but no repo.', 'Add repo.');
  if (driver.chart && !driver.chart.upstream && (repo === undefined || (chart ?? path) === undefined))
    return invalid(
      `${name} does not say where its chart is.`,
      'Add source, with repo and either chart or path.',
    );
  if (path === undefined && /^(git@|ssh:)|\.git\/?$/.test(repo ?? ''))
    return invalid(
      'source.repo is a Git repository, but source has no path.',
      "Add path: the chart's folder.",
    );
  return [];
}

function projectFindings({ name, config: { project = {} } }: ComponentPlan): ConfigFinding[] {
  const at = ['components', name, 'project'];
  const ignored =
    project.existing === undefined ? [] : Object.keys(project).filter((key) => key !== 'existing');
  const hint = 'Remove it, or remove existing.';
  return [
    ...ignored.map((key) =>
      invalidValue([...at, key], `project.${key} has no effect on an existing project.`, hint),
    ),
    ...(project.destinations ?? []).flatMap((entry, index) =>
      nameAndServer([...at, 'destinations', index], entry),
    ),
  ];
}

function syncFindings(
  { name, config: { sync = {} }, release }: ComponentPlan,
  { namespaces }: ClusterPlan,
): ConfigFinding[] {
  const createsNamespace = sync.options?.includes(CREATE_NAMESPACE) || sync.managedNamespaceMetadata;
  if (!createsNamespace || !namespaces.some((namespace) => namespace.name === release?.namespace)) return [];
  const key = sync.managedNamespaceMetadata ? 'managedNamespaceMetadata' : 'options';
  const message = `Stowage owns the namespace ${release?.namespace}, so the Application would race with it.`;
  const hint = `Remove this, or set namespaces.${release?.namespace}.managed to false.`;
  return [{ rule: 'sync-option', at: ['components', name, 'sync', key], message, hint }];
}

function reservedName({ name }: ComponentPlan): ConfigFinding[] {
  if (name !== 'default' && !name.startsWith('storage-')) return [];
  const hint =
    "Rename the component. storage-* are Stowage's own Applications, and default is Argo CD's project.";
  return [{ rule: 'invalid-name', at: ['components', name], message: `The name ${name} is reserved.`, hint }];
}

function namespaceFindings({ config, facts }: ClusterPlan): ConfigFinding[] {
  return Object.entries(config.namespaces ?? {}).flatMap(([name, { labels, annotations, managed }]) => {
    const isSystem = isSystemNamespace(name, facts);
    const key = unlessEmpty(labels) ? 'labels' : unlessEmpty(annotations) && 'annotations';
    if (!key || (!isSystem && managed !== false)) return [];
    const cause = isSystem ? 'never owns a system namespace' : 'does not own it';
    const message = `The ${key} of ${name} would have no effect: Stowage ${cause}.`;
    return [invalidValue(['namespaces', name, key], message, 'Set them where the namespace is managed.')];
  });
}

export function combinations(plan: ClusterPlan): ConfigFinding[] {
  return [
    ...nameAndServer(['argocd', 'destination'], plan.config.argocd?.destination ?? {}),
    ...namespaceFindings(plan),
    ...plan.components.flatMap((component) => [
      ...reservedName(component),
      ...(component.driver.faults?.(component.config, plan.facts) ?? []).map(({ at, message, hint }) =>
        invalidValue(['components', component.name, ...at], message, hint),
      ),
      ...sourceFindings(component),
      ...projectFindings(component),
      ...syncFindings(component, plan),
    ]),
  ];
}
