import { CREATE_NAMESPACE, isLocal } from '../../../core/argocd/names';
import { permitsDestination, permitsKind, permitsRepo, type Project } from '../../../core/argocd/project';
import { canonical, compareText, unique, type Data } from '../../../core/data';
import { describeOutcome } from '../../../core/fate/outcome';
import { unchecked, type Addition, type Detail, type Unchecked } from '../../../core/finding';
import type { ApiScope } from '../../../core/kubernetes/builtin-apis';
import { groupKindOf, KINDS, SYSTEM_NAMESPACES } from '../../../core/kubernetes/object';
import type { Cluster } from '../../../core/model/cluster';
import { isApplication, type ApplicationResource, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';
import { isInTypeScript, propsToPaste, referenceTo, toFlowYaml } from './additions';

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
  readonly entries: readonly (Data | string)[];
  /** The entries that allow only what is needed, and contradict nothing that the project forbids on purpose. */
  readonly certain: readonly Data[];
}

/** Argo CD reads each field of an entry as a glob. */
const isLiteral = (text: string): boolean => /^[\w.:-]*$/.test(text);

function deniedKinds(owned: readonly Resource[], project: Project, cluster: Cluster): Denial[] {
  const denied: Record<ApiScope, { entry: Data; isCertain: boolean }[]> = { cluster: [], namespaced: [] };
  for (const resource of owned) {
    const { name, hasUnstableIdentity } = resource;
    const scope = cluster.scopeOf(resource);
    const kind = groupKindOf(resource.object);
    const scopes = scope ? [scope] : (['namespaced', 'cluster'] as const);
    if (scopes.some((each) => permitsKind(project, kind, name, each === 'namespaced'))) continue;
    // A project that allows a kind only by name keeps doing so.
    const isByName =
      scope === 'cluster' &&
      project.clusterResourceWhitelist.some(
        (entry) => entry.group === kind.group && entry.kind === kind.kind,
      );
    const entry = isByName ? { ...kind, name } : kind;
    const allowed = [{ name: '', ...entry }];
    const widened = { ...project, clusterResourceWhitelist: allowed, namespaceResourceWhitelist: allowed };
    const isCertain =
      scope !== undefined &&
      !(isByName && hasUnstableIdentity) &&
      Object.values(entry).every(isLiteral) &&
      permitsKind(widened, kind, name, scope === 'namespaced');
    denied[scopes[0]].push({ entry: { ...entry }, isCertain });
  }
  const denial = (field: Denial['field'], scope: ApiScope): Denial => ({
    field,
    what: `the kind ${unique(denied[scope].map(({ entry }) => entry.kind)).join(', ')}`,
    entries: denied[scope].map(({ entry }) => entry),
    certain: denied[scope].filter(({ isCertain }) => isCertain).map(({ entry }) => entry),
  });
  return [denial('clusterResources', 'cluster'), denial('namespaceResources', 'namespaced')];
}

/** A namespace is certain if the project already allows the cluster, and has no entry that forbids anything. */
function deniedNamespaces(application: ApplicationResource, project: Project, denied: string[]): Denial {
  const { destination, standIn, component } = application;
  const { destinations } = project;
  const inAnyNamespace = {
    ...project,
    destinations: destinations.map((entry) => ({ ...entry, namespace: '*' })),
  };
  const isOpen =
    !standIn &&
    !destinations.flatMap((entry) => Object.values(entry)).some((pattern) => pattern.startsWith('!')) &&
    !/[*?[{!\\]/.test(destination.name ?? destination.server ?? '') &&
    permitsDestination(inAnyNamespace, destination, 'default');
  // A component's entry without a cluster means its own, so a layer can share it.
  const entryFor = (namespace: string): Data => ({
    ...(!component?.hasOwnProject && destination),
    namespace,
  });
  return {
    field: 'destinations',
    what: `the namespace ${denied.map((name) => name || '(none)').join(', ')} of the destination ${destination.name ?? destination.server}`,
    entries: denied.map(entryFor),
    certain: denied.filter((namespace) => isOpen && namespace !== '' && isLiteral(namespace)).map(entryFor),
  };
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
  return [{ field: 'clusterResources', what, entries: [{ ...KINDS.namespace }], certain: [], severity }];
}

function hintFor(subject: ApplicationResource, { field, entries }: Denial, all: readonly Denial[]): string {
  const hasOwnProject = subject.component?.hasOwnProject;
  if (hasOwnProject && isInTypeScript(subject))
    return propsToPaste(
      subject,
      'project',
      all.map((denial) => [denial.field, denial.entries]),
    );
  const place = hasOwnProject
    ? `the component:\n  project:\n    ${field}`
    : `the AppProject, and lift any denial of it:\n  spec:\n    ${FIELDS[field]}`;
  const lines = unique(entries).map((entry) => `\n      - ${toFlowYaml(entry)}`);
  return `Add to ${place}:${lines.join('')}`;
}

function judgeApplication(application: ApplicationResource, cluster: Cluster): (Observation | Unchecked)[] {
  const { sources, destination, destinationNamespace } = application;
  const [project, namesake] = cluster.projects.filter(({ name }) => name === application.project);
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
  const denials = [
    {
      field: 'sourceRepos',
      what: `the repository ${unique(repos).join(', ')}`,
      entries: repos,
      certain: [],
    } as const,
    deniedNamespaces(application, project, denied),
    ...deniedKinds(owned, project, cluster),
    ...deniedCreation(application, project, cluster),
  ].filter(({ entries }) => entries.length > 0);
  const additionFor = ({ field, certain }: Denial): Addition | undefined => {
    if (certain.length === 0 || namesake) return undefined;
    const items = unique(certain).sort((a, b) => compareText(canonical(a), canonical(b)));
    return application.component?.hasOwnProject
      ? { to: application.component.name, path: ['project', field], items }
      : { to: referenceTo(project), path: ['spec', FIELDS[field]], items };
  };
  const observe = (denial: Denial): Observation => ({
    subject: application,
    at: ['project'],
    severity: denial.severity,
    faults: denial.entries,
    message: `The AppProject ${application.project} does not allow ${denial.what}.`,
    hint: hintFor(application, denial, denials),
    addition: additionFor(denial),
  });
  const unknown = `${application.target} and its project name clusters in different ways, and only Argo CD knows which name is which server.`;
  return [
    ...denials.map(observe),
    ...(verdicts.includes(undefined) ? [unchecked(application, unknown)] : []),
  ];
}

export const projectDenied = defineRule('project-denied', 'check', {
  why: 'The AppProject does not allow a repository, destination, namespace or kind that the Application needs. The sync would fail.',
  fix: 'Add the lines in the finding to the project. `stowage check --fix` adds the kinds and the namespaces.',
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
