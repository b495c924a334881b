import { permitsDestination, permitsKind, permitsRepo, type Project } from '../../../core/argocd/project';
import { sameData } from '../../../core/data';
import { differences } from '../../../core/differences';
import { isChanged } from '../../../core/fate/transition';
import * as rbac from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import { isApplication, isProject, type Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';
import { listed } from '../../../core/text';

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
  // A role with a new name is compared with all the roles that its Application had.
  const isPeer = ({ kind, owner }: Resource): boolean =>
    owner?.target === after.owner?.target && (kind === after.kind || kind === 'ClusterRole');
  const roles = before ? [before] : comparison.before.resources.filter(isPeer);
  const held = roles.flatMap(({ object }) => rbac.grantsOf(object));
  const gains = rbac.ungranted(rbac.grantsOf(after.object), held);
  return rbac.ungranted(gains, rbac.withAliases(held)).length > 0 ? rbac.describeGrants(gains) : [];
}

const subjectsOf = ({ object, namespace }: Resource): string[] =>
  rbac.asBinding(object).subjects.map((subject) => rbac.qualifiedSubject(subject, namespace));

/** Whether each new subject of the binding is a new account of its Application that replaces a removed account. */
function followsRename(before: Resource, after: Resource, { objects }: Comparison): boolean {
  const isAccount = (resource: Resource | undefined, subject: string): boolean =>
    resource?.owner?.target === after.owner?.target &&
    `${resource?.kind} ${resource?.namespace}/${resource?.name}` === subject;
  const [oldSubjects = [], newSubjects = []] = [before, after].map(subjectsOf);
  const added = newSubjects.filter((subject) => !oldSubjects.includes(subject));
  const removed = oldSubjects
    .filter((subject) => !newSubjects.includes(subject))
    .filter((subject) => objects.some((pair) => !pair.after && isAccount(pair.before, subject)));
  const isNewAccount = (subject: string): boolean =>
    objects.some((pair) => !pair.before && isAccount(pair.after, subject));
  return added.length <= removed.length && added.every(isNewAccount);
}

function bindingGains(before: Resource | undefined, after: Resource, comparison: Comparison): string[] {
  const { role, subjects } = rbac.asBinding(after.object);
  const keepsRole = before && rbac.asBinding(before.object).role === role;
  // The rights of a new role are reported for the role, and not again for its binding.
  const isNothingNew = keepsRole
    ? followsRename(before, after, comparison)
    : comparison.objects.some((pair) => pair.after?.target === role && !pair.before);
  if (isNothingNew) return [];
  const held = keepsRole ? subjectsOf(before) : [];
  return subjects
    .filter((subject) => !held.includes(rbac.qualifiedSubject(subject, after.namespace)))
    .map((subject) => `${role} to ${subject}`);
}

function gainsOf(before: Resource | undefined, after: Resource, comparison: Comparison): string[] {
  if (before && isProject(before) && isProject(after))
    return after.hasDerivedRights ? [] : projectGains(before, after);
  if (before && isApplication(before) && isApplication(after) && before.project !== after.project) {
    const isKnown = comparison.after.projects.some(({ name }) => name === after.project);
    return isKnown ? [] : [`whatever the project ${after.project} allows`];
  }
  // In a new Application every role is new, and saying so for each helps nobody.
  if (!comparison.pairOf(after.owner).before) return [];
  if (rbac.isRole(after.object)) return roleGains(before, after, comparison);
  return after.kind.endsWith('RoleBinding') ? bindingGains(before, after, comparison) : [];
}

export const widerRights = defineRule('wider-rights', 'diff', {
  severity: 'warning',
  why: 'An AppProject, role or binding allows more than before.',
  fix: 'Make sure that the new rights are needed.',
  change: (comparison) =>
    comparison.objects.filter(isChanged).flatMap(({ before, after }) => {
      const gains = after ? gainsOf(before, after, comparison) : [];
      if (!after || gains.length === 0) return [];
      const states = differences(before?.object, after.object).filter(({ path }) => path[0] !== 'metadata');
      const message = `${after.target} now also allows: ${listed(gains, 8, '; ')}.`;
      return { subject: after, states, message, hint: 'Make sure that this is needed.' };
    }),
});
