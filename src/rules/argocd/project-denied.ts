import { CREATE_NAMESPACE, isLocal } from '../../../core/argocd/names';
import { permitsDestination, permitsKind, permitsRepo, type Project } from '../../../core/argocd/project';
import { unique } from '../../../core/data';
import { describeOutcome } from '../../../core/fate/outcome';
import { unchecked, type Detail, type Unchecked } from '../../../core/finding';
import type { ApiScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, KINDS, SYSTEM_NAMESPACES, type GroupKind } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';

/** The keys of a cluster file's `project`, and their names in an AppProject. */
const FIELDS = {
  sourceRepos: 'sourceRepos',
  destinations: 'destinations',
  clusterResources: 'clusterResourceWhitelist',
  namespaceResources: 'namespaceResourceWhitelist',
} as const;

/** What a project denies, and the entries that would allow it. A denial without entries is not reported. */
interface Denial extends Pick<Detail, 'severity'> {
  readonly field: keyof typeof FIELDS;
  readonly what: string;
  readonly entries: readonly (object | string)[];
}

function toFlowYaml(entry: object | string): string {
  if (typeof entry === 'string') return JSON.stringify(entry);
  const quote = (text: string): string => (/^[a-z][\w.-]*$/i.test(text) ? text : JSON.stringify(text));
  const pairs = Object.entries(entry).map(([key, value]) => `${key}: ${quote(String(value))}`);
  return `{ ${pairs.join(', ')} }`;
}

function deniedKinds(owned: readonly Resource[], project: Project, cluster: Cluster): Denial[] {
  const denied: Record<ApiScope, GroupKind[]> = { cluster: [], namespaced: [] };
  for (const resource of owned) {
    const scope = cluster.scopeOf(resource);
    const kind = groupKindOf(resource.object);
    const scopes = scope ? [scope] : (['namespaced', 'cluster'] as const);
    if (!scopes.some((each) => permitsKind(project, kind, resource.name, each === 'namespaced')))
      denied[scopes[0]].push(kind);
  }
  const denial = (field: Denial['field'], entries: GroupKind[]): Denial => ({
    field,
    what: `the kind ${unique(entries.map(({ kind }) => kind)).join(', ')}`,
    entries,
  });
  return [denial('clusterResources', denied.cluster), denial('namespaceResources', denied.namespaced)];
}

/** Argo CD needs the permission only when the namespace is missing or it has metadata to set. */
function deniedCreation(application: ApplicationResource, project: Project, cluster: Cluster): Denial[] {
  const { destination, destinationNamespace: namespace, managedNamespaceMetadata: isManaged } = application;
  const exists =
    SYSTEM_NAMESPACES.includes(namespace) ||
    (namespace === application.object.metadata.namespace && isLocal(destination)) ||
    cluster.ofKind('Namespace').some(({ name }) => name === namespace);
  const isNeeded = application.syncOptions.includes(CREATE_NAMESPACE) && (isManaged || !exists);
  if (!isNeeded || permitsKind(project, KINDS.namespace, namespace, false)) return [];
  const what = `the kind Namespace, which CreateNamespace needs${isManaged ? '' : ` if ${namespace} is missing`}`;
  const severity = isManaged ? 'error' : 'warning';
  return [{ field: 'clusterResources', what, entries: [KINDS.namespace], severity }];
}

function observe(subject: ApplicationResource, { field, what, entries, severity }: Denial): Observation {
  const place = subject.component?.hasOwnProject
    ? `the component:\n  project:\n    ${field}`
    : `the AppProject, and lift any denial of it:\n  spec:\n    ${FIELDS[field]}`;
  const lines = unique(entries).map((entry) => `\n      - ${toFlowYaml(entry)}`);
  const message = `The AppProject ${subject.project} does not allow ${what}.`;
  return {
    subject,
    at: ['project'],
    severity,
    faults: entries,
    message,
    hint: `Add to ${place}:${lines.join('')}`,
  };
}

function judgeApplication(application: ApplicationResource, cluster: Cluster): (Observation | Unchecked)[] {
  const { sources, destination, destinationNamespace } = application;
  const project = cluster.projects.find(({ name }) => name === application.project);
  const absent = `The AppProject ${application.project} is not in the input, so what it allows is unknown.`;
  if (!project) return [unchecked(application, absent)];
  const owned = cluster.resources.filter((resource) => resource.owner?.object === application.object);
  const repos = sources
    .filter(({ repoURL }) => repoURL && !permitsRepo(project, repoURL))
    .map(({ repoURL }) => withoutUrlCredentials(repoURL));
  const placed = owned.filter((resource) => cluster.scopeOf(resource) === 'namespaced');
  const namespaces = unique([destinationNamespace, ...placed.map(({ namespace = '' }) => namespace)]);
  const verdicts = namespaces.map((namespace) =>
    permitsDestination(project, destination, namespace, application.standIn),
  );
  const denied = namespaces.filter((_, index) => verdicts[index] === false);
  const denials: Denial[] = [
    { field: 'sourceRepos', what: `the repository ${unique(repos).join(', ')}`, entries: repos },
    {
      field: 'destinations',
      what: `the namespace ${denied.map((name) => name || '(none)').join(', ')} of the destination ${destination.name ?? destination.server}`,
      entries: denied.map((namespace) => ({ ...destination, namespace })),
    },
    ...deniedKinds(owned, project, cluster),
    ...deniedCreation(application, project, cluster),
  ];
  const unknown = `${application.target} and its project name clusters in different ways, and only Argo CD knows which name is which server.`;
  return [
    ...denials.filter(({ entries }) => entries.length > 0).map((denial) => observe(application, denial)),
    ...(verdicts.includes(undefined) ? [unchecked(application, unknown)] : []),
  ];
}

export const projectDenied = defineRule('project-denied', 'check', {
  why: 'The AppProject does not allow a repository, destination, namespace or kind that the Application needs. The sync would fail.',
  fix: 'Add the lines in the finding to the project.',
  cluster: (cluster) =>
    cluster.written.filter(isApplication).flatMap((application) => judgeApplication(application, cluster)),
  change: (comparison) =>
    comparison.objects.flatMap(({ before, after: subject }) => {
      const outcome = comparison.fateOf({ before, after: subject });
      if (!subject || outcome?.cause !== 'denied') return [];
      const message = `${subject.target} ${describeOutcome(outcome)}.`;
      const hint = 'Allow it in the project. `stowage check` gives the lines.';
      return { subject, states: [outcome.cause], message, hint };
    }),
});
