import type { ClusterPlan } from '../../../../charts/plan';
import type { ComponentPlan } from '../../../../charts/plan/components';
import { isSystemNamespace } from '../../../../charts/plan/namespaces';
import { unlessEmpty, type Path } from '../../../../core/data';
import type { ConfigFinding } from '../validate';
import { CREATE_NAMESPACE } from '../../../../core/argocd/names';

/* Keys that are each valid, but not together. */

function invalid(at: Path, message: string, hint: string): ConfigFinding {
  return { rule: 'invalid-value', at, message, hint };
}

function nameAndServer(
  at: Path,
  { name, server }: { readonly name?: string; readonly server?: string },
): ConfigFinding[] {
  if (name === undefined || server === undefined) return [];
  const hint = 'Keep one. To drop one that comes from the defaults, set it to null.';
  return [invalid(at, 'A destination has a name or a server, not both.', hint)];
}

function sourceProblems({ name, config: { source = {} }, driver }: ComponentPlan): ConfigFinding[] {
  const at = ['components', name, 'source'];
  const { repo, chart, path } = source;
  if (chart !== undefined && path !== undefined) {
    return [
      invalid(at, 'source has both chart and path.', 'Keep chart for a Helm repository, or path for Git.'),
    ];
  }
  if (path !== undefined && repo === undefined)
    return [invalid(at, 'source has a path but no repo.', 'Add repo.')];
  if (driver.chart && !driver.chart.upstream && (repo === undefined || (chart ?? path) === undefined)) {
    return [
      invalid(
        at,
        `${name} does not say where its chart is.`,
        'Add source, with repo and either chart or path.',
      ),
    ];
  }
  if (path === undefined && /^(git@|ssh:)|\.git\/?$/.test(repo ?? '')) {
    return [
      invalid(
        at,
        'source.repo is a Git repository, but source has no path.',
        "Add path: the chart's folder.",
      ),
    ];
  }
  return [];
}

function projectProblems({ name, config: { project = {} } }: ComponentPlan): ConfigFinding[] {
  const at = ['components', name, 'project'];
  const ignored =
    project.existing === undefined ? [] : Object.keys(project).filter((key) => key !== 'existing');
  return [
    ...ignored.map((key) =>
      invalid(
        [...at, key],
        `project.${key} has no effect on an existing project.`,
        'Remove it, or remove existing.',
      ),
    ),
    ...(project.destinations ?? []).flatMap((entry, index) =>
      nameAndServer([...at, 'destinations', index], entry),
    ),
  ];
}

function syncProblems(
  { name, config: { sync = {} }, release }: ComponentPlan,
  { namespaces }: ClusterPlan,
): ConfigFinding[] {
  const createsNamespace = sync.options?.includes(CREATE_NAMESPACE) || sync.managedNamespaceMetadata;
  if (!createsNamespace || !namespaces.some((namespace) => namespace.name === release?.namespace)) return [];
  return [
    {
      rule: 'sync-option',
      at: [
        'components',
        name,
        'sync',
        sync.managedNamespaceMetadata ? 'managedNamespaceMetadata' : 'options',
      ],
      message: `Stowage owns the namespace ${release?.namespace}, so the Application would race with it.`,
      hint: `Remove this, or set namespaces.${release?.namespace}.managed to false.`,
    },
  ];
}

function reservedName({ name }: ComponentPlan): ConfigFinding[] {
  if (name !== 'default' && !name.startsWith('storage-')) return [];
  const hint =
    "Rename the component. storage-* are Stowage's own Applications, and default is Argo CD's project.";
  return [{ rule: 'invalid-name', at: ['components', name], message: `The name ${name} is reserved.`, hint }];
}

function namespaceProblems({ config, facts }: ClusterPlan): ConfigFinding[] {
  return Object.entries(config.namespaces ?? {}).flatMap(([name, { labels, annotations, managed }]) => {
    const isSystem = isSystemNamespace(name, facts);
    const key = unlessEmpty(labels) ? 'labels' : unlessEmpty(annotations) && 'annotations';
    if (!key || (!isSystem && managed !== false)) return [];
    const cause = isSystem ? 'never owns a system namespace' : 'does not own it';
    const message = `The ${key} of ${name} would have no effect: Stowage ${cause}.`;
    return [invalid(['namespaces', name, key], message, 'Set them where the namespace is managed.')];
  });
}

export function combinations(plan: ClusterPlan): ConfigFinding[] {
  return [
    ...nameAndServer(['argocd', 'destination'], plan.config.argocd?.destination ?? {}),
    ...namespaceProblems(plan),
    ...plan.components.flatMap((component) => [
      ...reservedName(component),
      ...(component.driver.faults?.(component.config, plan.facts) ?? []).map(
        ({ at, ...fault }): ConfigFinding => ({
          ...fault,
          rule: 'invalid-value',
          at: ['components', component.name, ...at],
        }),
      ),
      ...sourceProblems(component),
      ...projectProblems(component),
      ...syncProblems(component, plan),
    ]),
  ];
}
