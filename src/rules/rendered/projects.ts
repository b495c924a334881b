import { asApplication } from '../../../core/argocd/application';
import { isLocal } from '../../../core/argocd/names';
import {
  asProject,
  permitsDestination,
  permitsKind,
  permitsRepo,
  type Project,
} from '../../../core/argocd/project';
import type { Cluster } from '../../../core/cluster';
import { mapsAt, textAt, textsAt, unique, valueAt, type Data } from '../../../core/data';
import { skipped, type Finding, type Skipped } from '../../../core/finding';
import type { Scope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, KINDS, SYSTEM_NAMESPACES, type GroupKind } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/resource';
import { withoutUrlCredentials } from '../../../core/secrets';
import { legacyFinding } from '../legacy';

/** The keys of a cluster file's `project`, and their names in an AppProject. */
const FIELDS = {
  sourceRepos: 'sourceRepos',
  destinations: 'destinations',
  clusterResources: 'clusterResourceWhitelist',
  namespaceResources: 'namespaceResourceWhitelist',
} as const;

function flow(entry: Data | string): string {
  if (typeof entry === 'string') return JSON.stringify(entry);
  return `{ ${Object.entries(entry)
    .map(
      ([key, value]) =>
        `${key}: ${/^[a-z][\w.-]*$/i.test(String(value)) ? String(value) : JSON.stringify(value)}`,
    )
    .join(', ')} }`;
}

class ProjectCheck {
  private readonly owned: readonly Resource[];

  public constructor(
    private readonly application: Resource,
    private readonly project: Project,
    private readonly model: Cluster,
  ) {
    this.owned = model.resources.filter(
      ({ renderedBy }) => renderedBy?.application.object === application.object,
    );
  }

  public repositories(): Finding[] {
    const { object } = this.application;
    const sources = valueAt(object, 'spec.sources.0')
      ? mapsAt(object, 'spec.sources')
      : [valueAt(object, 'spec.source')];
    const denied = sources
      .flatMap((source) => textAt(source, 'repoURL') ?? [])
      .filter((url) => !permitsRepo(this.project, url))
      .map(withoutUrlCredentials);
    return this.report('sourceRepos', `the repository ${unique(denied).join(', ')}`, denied);
  }

  public destinations(): (Finding | Skipped)[] {
    const { application, project, model } = this;
    const destination = asApplication(application.object).destination;
    const placed = this.owned
      .filter((one) => model.scopeOf(one) === 'namespaced')
      .map(({ namespace = '' }) => namespace);
    const namespaces = unique([textAt(application.object, 'spec.destination.namespace') ?? '', ...placed]);
    const verdicts = namespaces.map((namespace) => permitsDestination(project, destination, namespace));
    const denied = namespaces.filter((_, index) => verdicts[index] === false);
    const what = `the namespace ${denied.map((name) => name || '(none)').join(', ')} of the destination ${destination.name ?? destination.server}`;
    const unknown =
      'Its project names clusters in another way than it does, and only Argo CD knows which name is which server.';
    return [
      ...this.report(
        'destinations',
        what,
        denied.map((namespace) => ({ ...destination, namespace })),
      ),
      ...(verdicts.includes(undefined) ? [skipped(application, unknown)] : []),
    ];
  }

  public kinds(): Finding[] {
    const denied: Record<Scope, GroupKind[]> = { cluster: [], namespaced: [] };
    for (const one of this.owned) {
      const { object } = one;
      const [scope, kind] = [this.model.scopeOf(one), groupKindOf(object)];
      const scopes = scope ? [scope] : (['namespaced', 'cluster'] as const);
      if (!scopes.some((one) => permitsKind(this.project, kind, object.metadata.name, one === 'namespaced')))
        denied[scopes[0]].push(kind);
    }
    const names = (kinds: GroupKind[]): string =>
      `the kind ${unique(kinds.map(({ kind }) => kind)).join(', ')}`;
    return [
      ...this.report('clusterResources', names(denied.cluster), denied.cluster),
      ...this.report('namespaceResources', names(denied.namespaced), denied.namespaced),
    ];
  }

  /** Argo CD needs the permission only when the namespace is missing or it has metadata to set. */
  public namespaceCreation(): Finding[] {
    const { object } = this.application;
    const namespace = textAt(object, 'spec.destination.namespace') ?? '';
    const creates = textsAt(object, 'spec.syncPolicy.syncOptions').includes('CreateNamespace=true');
    const isManaged = valueAt(object, 'spec.syncPolicy.managedNamespaceMetadata') !== undefined;
    const exists =
      SYSTEM_NAMESPACES.includes(namespace) ||
      (namespace === object.metadata.namespace && isLocal(asApplication(object).destination)) ||
      this.model.resources.some(({ target }) => target === `Namespace/${namespace}`);
    if (!creates || (exists && !isManaged) || permitsKind(this.project, KINDS.namespace, namespace, false))
      return [];
    const findings = this.report(
      'clusterResources',
      `the kind Namespace, which CreateNamespace needs${isManaged ? '' : ` if ${namespace} is missing`}`,
      [KINDS.namespace],
    );
    return findings.map((one) => ({ ...one, severity: isManaged ? 'error' : 'warning' }));
  }

  private report(
    field: keyof typeof FIELDS,
    what: string,
    entries: readonly (GroupKind | Data | string)[],
  ): Finding[] {
    if (entries.length === 0) return [];
    const { application, project } = this;
    const isOurs = application.component?.hasOwnProject;
    const [where, parent, key] = isOurs
      ? ['the component', 'project', field]
      : ['the AppProject, and lift any denial of it', 'spec', FIELDS[field]];
    const lines = unique(entries).map(
      (entry) => `\n      - ${flow(typeof entry === 'string' ? entry : { ...entry })}`,
    );
    const message = `The AppProject ${project.name} does not allow ${what}.`;
    return [
      legacyFinding('project-denied', application, {
        at: ['project'],
        message,
        hint: `Add to ${where}:\n  ${parent}:\n    ${key}:${lines.join('')}`,
      }),
    ];
  }
}

export function projectDenials(model: Cluster): (Finding | Skipped)[] {
  return model.resources
    .filter(({ kind }) => kind === 'Application')
    .filter(({ renderedBy }) => renderedBy === undefined)
    .flatMap((application) => {
      const name = textAt(application.object, 'spec.project') || 'default';
      const project = model.resources
        .filter(({ kind }) => kind === 'AppProject')
        .find(({ object }) => object.metadata.name === name);
      if (!project)
        return skipped(
          application,
          `Its AppProject ${name} is not in the input, so what that allows is unknown.`,
        );
      const check = new ProjectCheck(application, asProject(project.object), model);
      return [
        ...check.repositories(),
        ...check.destinations(),
        ...check.kinds(),
        ...check.namespaceCreation(),
      ];
    });
}
