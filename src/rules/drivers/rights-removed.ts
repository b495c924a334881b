import { firstMerge } from '../../../core/advice';
import { groupBy, unique } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { isChanged } from '../../../core/fate/transition';
import { annotationOf } from '../../../core/kubernetes/object';
import { describeGrants } from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { accountUsers, type AccountUser } from './account-users';
import { Accounts } from './accounts';
import { lostNeeds } from './duties';

/** What the pods of a driver lose. */
interface Loss {
  readonly user: AccountUser;
  /** The object whose removal or change does it. */
  readonly cause: Resource;
  /** What follows the name of the account in a sentence. */
  readonly event: string;
  /** The bindings and roles that go. */
  readonly gone?: readonly Resource[];
  readonly failure: string;
  readonly doubt?: string;
}

const CLOUD_ROLES = [
  'eks.amazonaws.com/role-arn',
  'iam.gke.io/gcp-service-account',
  'azure.workload.identity/client-id',
];

function lostAccount(
  user: AccountUser,
  comparison: Comparison,
  old: Accounts,
  fresh: Accounts,
): Loss | undefined {
  const [cause, heir] = [old.byId.get(user.after), fresh.byId.get(user.after)];
  const outcome = cause && comparison.fateOf(comparison.pairOf(cause));
  if (cause && outcome && !heir) {
    const failure =
      'the pods lose their access and cannot be made again, so volumes may no longer attach or mount';
    return { user, cause, event: describeOutcome(outcome), failure };
  }
  const hasRole = (resource?: Resource): boolean =>
    CLOUD_ROLES.some((key) => resource && annotationOf(resource.object, key));
  if (!heir || !hasRole(old.byId.get(user.before)) || hasRole(heir)) return undefined;
  const doubt = 'The role may reach them in a way that Git does not show.';
  return {
    user,
    cause: heir,
    event: 'loses its cloud role',
    failure: 'they can no longer make or attach volumes',
    doubt,
  };
}

/** The bindings and roles that a change deletes, and the first that it edits. */
function causesAmong(
  sources: readonly Resource[],
  comparison: Comparison,
): { gone: Resource[]; edited?: Resource } {
  const pairs = sources.map((source) => comparison.pairOf(source));
  return {
    gone: pairs.flatMap((pair) =>
      pair.before && !pair.after && isDestroyed(comparison.fateOf(pair)) ? pair.before : [],
    ),
    edited: pairs.find((pair) => pair.after && isChanged(pair))?.after,
  };
}

function lostRights(
  user: AccountUser,
  comparison: Comparison,
  old: Accounts,
  fresh: Accounts,
): Loss | undefined {
  const [had, has] = [old.rightsOf(user.before), fresh.rightsOf(user.after)];
  // A role that Git does not have, such as cluster-admin, may grant anything.
  const isOutside = (role: string): boolean => fresh.hasRole(role) || !old.hasRole(role);
  if (has.unseenRoles.some((role) => isOutside(role) && !had.unseenRoles.includes(role))) return undefined;
  const lost = lostNeeds(user.duties, had.grants, has.grants);
  const losesAll = had.hasRoles && !has.hasRoles && !has.unseenRoles.some(isOutside);
  const { gone, edited } = causesAmong(had.sources, comparison);
  const cause = gone[0] ?? edited ?? fresh.byId.get(user.after) ?? had.sources[0];
  if (!cause || (lost.length === 0 && (!losesAll || user.needsRights === 'unknown'))) return undefined;

  const actions = user.duties
    .filter(({ needs }) => needs.some((need) => lost.includes(need)))
    .map(({ action }) => action);
  const isElsewhere =
    user.before !== user.after && !fresh.byId.has(user.after) && !user.after.endsWith('/default');
  const mayDoWithout = lost.length === 0 && user.needsRights === 'maybe';
  return {
    user,
    cause,
    event: `loses ${losesAll ? 'all its rights' : `the right to ${describeGrants(lost).join('; ')}`}`,
    gone,
    failure:
      actions.length > 0
        ? `volumes can no longer be ${actions.join(', ')}`
        : 'the API server refuses what they ask',
    doubt: isElsewhere
      ? 'The account is not in Git, and may have its rights from elsewhere.'
      : mayDoWithout
        ? 'Git cannot tell whether they use those rights.'
        : undefined,
  };
}

const doubtOf = ({ doubt, user }: Loss): string | undefined => doubt ?? user.doubt;

/** One switch in a chart's values takes many accounts at once. Of those, the losses that are sure are told. */
function toRisk(all: readonly [Loss, ...Loss[]]): Risk {
  const first = all.find((loss) => !doubtOf(loss)) ?? all[0];
  const [{ user, cause, failure }, doubt] = [first, doubtOf(first)];
  const losses = all.filter((loss) => doubt ?? !doubtOf(loss));
  const names = (of: (loss: Loss) => string | string[], among = losses): string[] =>
    unique(among.flatMap(of));
  const events = Array.from(
    groupBy(losses, ({ event }) => event),
    ([event, own]) => {
      const accounts = names((loss) => loss.user.after, own);
      return `${accounts.length > 1 ? 'Each of the accounts' : 'The account'} ${listed(accounts, 12)} ${event}.`;
    },
  );
  const gone = names((loss) => loss.gone?.map(({ target }) => target) ?? []);
  return {
    subject: cause,
    states: [names((loss) => `${loss.user.after} ${loss.event}`), undefined],
    severity: doubt ? 'warning' : undefined,
    message: [
      ...(gone.length > 0 ? [`The change removes ${listed(gone, 6)}.`] : []),
      ...events,
      `That concerns ${listed(names((loss) => loss.user.pods))}.`,
      `The data stays, but ${failure}.`,
      ...(doubt ? [doubt] : []),
    ].join(' '),
    hint:
      user.advice ??
      `Keep the account and its rights. To move them out of Git, ${firstMerge('gives them Prune=false,Delete=false')}.`,
  };
}

export const rightsRemoved: Rule = {
  id: 'rights-removed',
  stage: 'diff',
  severity: 'error',
  why: 'A driver keeps running, and loses its service account or rights that it needs to make, attach, grow or snapshot volumes. That includes the pods that an operator starts. It is a warning when Git cannot tell whether they are needed.',
  fix: 'Keep them, or add what provides them in the same pull request.',
  change(comparison) {
    const accounts = [Accounts.before(comparison), Accounts.after(comparison)] as const;
    const losses = accountUsers(comparison, accounts).flatMap(
      (user) => lostAccount(user, comparison, ...accounts) ?? lostRights(user, comparison, ...accounts) ?? [],
    );
    return [...groupBy(losses, ({ cause }) => cause.owner?.target ?? '').values()].map(toRisk);
  },
};
