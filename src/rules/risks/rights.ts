import { listAt, mapsAt, sameData, textAt, textsAt } from '../../../core/data';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Resource } from '../../../core/cluster';
import { asProject, permitsDestination, permitsKind, permitsRepo } from '../../../core/argocd/project';
import type { Finding } from '../../../core/finding';
import { withoutUrlCredentials } from '../../../core/secrets';
import type { ClusterPairs } from '../../../core/comparison';
import { beyond, describeGrants, grantsOf, isRole, subjectsOf } from '../../../core/kubernetes/rbac';
import { ownerOn, risk } from './risk';

/** What these may do follows from their folders, whose changes are judged by themselves. */
const DERIVED_PROJECTS = /^AppProject\/storage-(root|classes|namespaces)$/;

function projectGains(before: KubeObject, after: KubeObject): string[] {
  const isNew =
    (path: string) =>
    (entry: unknown): boolean =>
      !listAt(before, path).some((old) => sameData(old, entry));
  const added = (path: string): ReturnType<typeof mapsAt> => mapsAt(after, path).filter(isNew(path));
  const text = (entry: unknown, key: string): string => textAt(entry, key) ?? '';
  return [
    ...textsAt(after, 'spec.sourceRepos')
      .filter(
        (url) =>
          isNew('spec.sourceRepos')(url) && !url.startsWith('!') && !permitsRepo(asProject(before), url),
      )
      .map((url) => `the repository ${withoutUrlCredentials(url)}`),
    ...added('spec.destinations')
      .filter((entry) => !permitsDestination(asProject(before), entry, text(entry, 'namespace')))
      .map(
        (entry) =>
          `the namespace ${text(entry, 'namespace')} of ${text(entry, 'name') || text(entry, 'server')}`,
      ),
    ...added('spec.clusterResourceWhitelist')
      .filter(
        (entry) =>
          !permitsKind(
            asProject(before),
            { group: text(entry, 'group'), kind: text(entry, 'kind') },
            text(entry, 'name') || '*',
            false,
          ),
      )
      .map((entry) => `the kind ${[text(entry, 'group'), text(entry, 'kind')].filter(Boolean).join('/')}`),
  ];
}

function gainsOf(before: Resource | undefined, after: Resource, pairs: ClusterPairs): string[] {
  const { object } = after;
  if (object.kind === 'AppProject')
    return before && !DERIVED_PROJECTS.test(after.target) ? projectGains(before.object, object) : [];
  if (object.kind === 'Application') {
    const [old, fresh] = [before?.object, object].map((one) => textAt(one, 'spec.project'));
    const isGenerated = pairs.objects.some(
      (pair) => pair.after?.object.kind === 'AppProject' && pair.after.object.metadata.name === fresh,
    );
    return before && old !== fresh && !isGenerated ? [`whatever the project ${fresh} allows`] : [];
  }
  // In a new component everything is new, and saying so for each role helps nobody.
  if (!ownerOn(after, pairs, 'before')) return [];
  const former = pairs.objects.flatMap((pair) =>
    pair.before && pair.before.renderedBy?.target === after.renderedBy?.target ? pair.before.object : [],
  );
  if (isRole(object)) {
    // A role under a new name is compared with all that its chart had.
    const held = before
      ? [before.object]
      : former.filter(({ kind }) => kind === object.kind || kind === 'ClusterRole');
    return describeGrants(beyond(grantsOf(object), held.flatMap(grantsOf)));
  }
  if (!object.kind.endsWith('RoleBinding')) return [];
  const role = `${textAt(object, 'roleRef.kind')}/${textAt(object, 'roleRef.name')}`;
  const isSameRole = sameData(before?.object.roleRef, object.roleRef);
  if (!isSameRole && pairs.objects.some((pair) => pair.after?.target === role && !pair.before)) return [];
  const known = isSameRole ? subjectsOf(before?.object) : [];
  return subjectsOf(object)
    .filter((subject) => !known.includes(subject))
    .map((subject) => `${role} to ${subject}`);
}

export function widerRights(pairs: ClusterPairs): Finding[] {
  return pairs.objects.flatMap(({ before, after }) => {
    const gains = after && !sameData(before?.object, after.object) ? gainsOf(before, after, pairs) : [];
    if (!after || gains.length === 0) return [];
    const listed = gains.slice(0, 8).join('; ') + (gains.length > 8 ? `; and ${gains.length - 8} more` : '');
    return risk('wider-rights', after, [undefined, gains], {
      message: `It now also allows: ${listed}.`,
      hint: 'Make sure that this is needed.',
    });
  });
}
