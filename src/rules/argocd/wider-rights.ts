import { permitsDestination, permitsKind, permitsRepo, type Project } from '../../../core/argocd/project';
import { sameData } from '../../../core/data';
import { isChanged } from '../../../core/fate/transition';
import {
  asBinding,
  describeGrants,
  grantsOf,
  isRole,
  qualifiedSubject,
  ungranted,
  withAliases,
} from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';
import { listed } from '../../../core/text';

/** What these may do follows from their folders, whose changes are judged by themselves. */
const DERIVED_PROJECTS = /^AppProject\/storage-(root|classes|namespaces)$/;

function projectGains(before: Project, after: Project): string[] {
  const added = <T>(read: (project: Project) => readonly T[]): T[] =>
    read(after).filter((entry) => !read(before).some((old) => sameData(old, entry)));
  return [
    ...added(({ sourceRepos }) => sourceRepos)
      .filter((url) => !url.startsWith('!') && !permitsRepo(before, url))
      .map((url) => `the repository ${withoutUrlCredentials(url)}`),
    ...added(({ destinations }) => destinations)
      .filter((entry) => !permitsDestination(before, entry, entry.namespace))
      .map(({ name, server, namespace }) => `the namespace ${namespace} of ${name || server}`),
    ...added(({ clusterResourceWhitelist }) => clusterResourceWhitelist)
      .filter((entry) => !permitsKind(before, entry, entry.name || '*', false))
      .map(({ group, kind }) => `the kind ${group && `${group}/`}${kind}`),
  ];
}

function roleGains(before: Resource | undefined, after: Resource, comparison: Comparison): string[] {
  // A role under a new name is compared with all that its chart had.
  const isPeer = ({ kind, owner }: Resource): boolean =>
    owner?.target === after.owner?.target && (kind === after.kind || kind === 'ClusterRole');
  const roles = before ? [before] : comparison.before.resources.filter(isPeer);
  const held = roles.flatMap(({ object }) => grantsOf(object));
  const gains = ungranted(grantsOf(after.object), held);
  return ungranted(gains, withAliases(held)).length > 0 ? describeGrants(gains) : [];
}

const subjectsOf = ({ object, namespace }: Resource): string[] =>
  asBinding(object).subjects.map((subject) => qualifiedSubject(subject, namespace));

/** Whether the binding's only new subjects are new accounts of its Application, each in the place of one that goes. */
function followsRename(before: Resource, after: Resource, { objects }: Comparison): boolean {
  const isAccount = (resource: Resource | undefined, subject: string): boolean =>
    resource?.owner?.target === after.owner?.target &&
    `${resource?.kind} ${resource?.namespace}/${resource?.name}` === subject;
  const [old, fresh] = [subjectsOf(before), subjectsOf(after)];
  const added = fresh.filter((subject) => !old.includes(subject));
  const gone = old.filter((subject) =>
    objects.some((pair) => !pair.after && isAccount(pair.before, subject)),
  );
  return (
    added.length <= gone.filter((subject) => !fresh.includes(subject)).length &&
    added.every((subject) => objects.some((pair) => !pair.before && isAccount(pair.after, subject)))
  );
}

function bindingGains(before: Resource | undefined, after: Resource, comparison: Comparison): string[] {
  const { role, subjects } = asBinding(after.object);
  const old = before && asBinding(before.object).role === role ? before : undefined;
  const isCovered = old
    ? followsRename(old, after, comparison)
    : comparison.objects.some((pair) => pair.after?.target === role && !pair.before);
  if (isCovered) return [];
  const held = old ? subjectsOf(old) : [];
  return subjects
    .filter((subject) => !held.includes(qualifiedSubject(subject, after.namespace)))
    .map((subject) => `${role} to ${subject}`);
}

function gainsOf(before: Resource | undefined, after: Resource, comparison: Comparison): string[] {
  if (isProject(after))
    return before && isProject(before) && !DERIVED_PROJECTS.test(after.target)
      ? projectGains(before, after)
      : [];
  if (isApplication(after)) {
    const isMoved = before && isApplication(before) && before.project !== after.project;
    return isMoved && !comparison.after.projects.some(({ name }) => name === after.project)
      ? [`whatever the project ${after.project} allows`]
      : [];
  }
  // In a new component everything is new, and saying so for each role helps nobody.
  if (!comparison.pairOf(after.owner).before) return [];
  if (isRole(after.object)) return roleGains(before, after, comparison);
  return after.kind.endsWith('RoleBinding') ? bindingGains(before, after, comparison) : [];
}

export const widerRights: Rule = {
  id: 'wider-rights',
  stage: 'diff',
  severity: 'warning',
  why: 'An AppProject, role or binding allows more than before.',
  fix: 'Make sure that the new rights are needed.',
  change: (comparison) =>
    comparison.objects.filter(isChanged).flatMap(({ before, after }) => {
      const gains = after ? gainsOf(before, after, comparison) : [];
      if (!after || gains.length === 0) return [];
      return {
        subject: after,
        states: [undefined, gains],
        message: `${after.target} now also allows: ${listed(gains, 8, '; ')}.`,
        hint: 'Make sure that this is needed.',
      };
    }),
};
