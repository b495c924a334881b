import { groupBy, sameData, unique } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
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
    const failure = 'they lose their access and cannot be made again, so volumes stop being served';
    return { user, cause, event: describeOutcome(outcome), failure };
  }
  const hasRole = (one?: Resource): boolean =>
    CLOUD_ROLES.some((key) => one && annotationOf(one.object, key));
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
  const losesAll = user.isUnchanged && had.grants.length > 0 && has.grants.length === 0;
  if (lost.length === 0 && !losesAll) return undefined;
  const pairs = had.sources.map((one) => ({ one, pair: comparison.pairOf(one) }));
  const gone = pairs
    .filter(({ pair }) => !pair.after && isDestroyed(comparison.fateOf(pair)))
    .map(({ one }) => one);
  const edited = pairs.find(({ pair }) => pair.after && !sameData(pair.before?.object, pair.after.object))
    ?.pair.after;
  const cause = gone[0] ?? edited ?? fresh.byId.get(user.after) ?? had.sources[0];
  const rights =
    has.grants.length === 0 ? 'all its rights' : `the right to ${describeGrants(lost).join('; ')}`;
  const failures = user.duties
    .filter(({ needs }) => needs.some((one) => lost.includes(one)))
    .map(({ failure }) => failure);
  const isElsewhere = user.before !== user.after && !fresh.byId.has(user.after);
  return (
    cause && {
      user,
      cause,
      event: `loses ${rights}${gone.length > 0 ? ` with ${listed(unique(gone.map(({ target }) => target)), 4)}` : ''}`,
      failure: failures.join(', and ') || 'the API server refuses what they ask',
      doubt: isElsewhere
        ? 'The account is not in Git, and may have its rights from elsewhere.'
        : lost.length === 0
          ? 'Git cannot tell which of those rights they use.'
          : undefined,
    }
  );
}

function toRisk(losses: readonly [Loss, ...Loss[]]): Risk {
  const [{ user, cause, failure, doubt = user.doubt }] = losses;
  const events = Array.from(
    groupBy(losses, ({ event }) => event),
    ([event, own]) => {
      const accounts = unique(own.map((one) => one.user.after));
      return `${accounts.length > 1 ? 'Each of the accounts' : 'The account'} ${listed(accounts, 12)} ${event}.`;
    },
  );
  const pods = listed(unique(losses.map((one) => one.user.pods)));
  return {
    subject: { ...cause, locate: (at) => (cause.renderedBy ?? cause).locate(at) },
    states: [unique(losses.map((one) => [one.user.after, one.event])), undefined],
    severity: doubt ? 'warning' : undefined,
    message: `${events.join(' ')} That hits ${pods}. The data stays, but ${failure}.${doubt ? ` ${doubt}` : ''}`,
    hint:
      user.advice ?? 'Keep the account and its rights. To move them out of Git, first give them Prune=false.',
  };
}

export const rightsRemoved: Rule = {
  id: 'rights-removed',
  stage: 'diff',
  severity: 'error',
  why: 'A driver keeps running, and loses its service account or rights that it needs to make, attach, grow or snapshot volumes. That includes the pods that an operator starts. It is a warning when Git cannot tell whether they are needed.',
  fix: 'Keep them, or add what provides them in the same pull request.',
  change(comparison) {
    const sides = [Accounts.before(comparison), Accounts.after(comparison)] as const;
    const losses = accountUsers(comparison, sides).flatMap(
      (user) => lostAccount(user, comparison, ...sides) ?? lostRights(user, comparison, ...sides) ?? [],
    );
    // One switch in a chart's values takes many accounts at once.
    const keyOf = ({ cause, user, doubt = user.doubt }: Loss): string => [cause.owner?.target, doubt].join();
    return [...groupBy(losses, keyOf).values()].map(toRisk);
  },
};
