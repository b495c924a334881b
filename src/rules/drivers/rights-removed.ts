import { firstMerge, PROTECTIONS } from '../../../core/advice';
import { groupBy, unique } from '../../../core/data';
import { describeOutcome, isDestroyed } from '../../../core/fate/outcome';
import { isChanged, latest } from '../../../core/fate/transition';
import { annotationOf } from '../../../core/kubernetes/object';
import { describeGrants, ungranted, type Grant } from '../../../core/kubernetes/rbac';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { accountUsers, type AccountUser } from './account-users';
import { accountsOf } from './accounts';

interface LostAccess {
  readonly user: AccountUser;
  /** The object whose removal or change causes the loss. */
  readonly cause: Resource;
  /** What follows the name of the account in a sentence. */
  readonly event: string;
  /** The event as structured data, for the digest. */
  readonly lost: 'account' | 'cloud-role' | 'all-rights' | readonly Grant[];
  readonly gone?: readonly Resource[];
  readonly failure: string;
  /** Why Git cannot be sure that the loss matters. */
  readonly uncertainty?: string;
}

const CLOUD_ROLES = [
  'eks.amazonaws.com/role-arn',
  'iam.gke.io/gcp-service-account',
  'azure.workload.identity/client-id',
];

function lostAccount(user: AccountUser, comparison: Comparison): LostAccess | undefined {
  const { oldAccounts, newAccounts } = accountsOf(comparison);
  const cause = oldAccounts.byId.get(user.after);
  const newAccount = newAccounts.byId.get(user.after);
  const outcome = cause && comparison.fateOf(comparison.pairOf(cause));
  if (cause && outcome && !newAccount) {
    const failure =
      'the pods lose their access and cannot be made again, so volumes may no longer attach or mount';
    return { user, cause, lost: 'account', event: describeOutcome(outcome), failure };
  }
  const hasRole = (resource?: Resource): boolean =>
    CLOUD_ROLES.some((key) => resource && annotationOf(resource.object, key));
  if (!newAccount || !hasRole(oldAccounts.byId.get(user.before)) || hasRole(newAccount)) return undefined;
  const uncertainty = 'The role may reach them in a way that Git does not show.';
  const failure = 'they can no longer make or attach volumes';
  return { user, cause: newAccount, lost: 'cloud-role', event: 'loses its cloud role', failure, uncertainty };
}

function lostRights(user: AccountUser, comparison: Comparison): LostAccess | undefined {
  const { oldAccounts, newAccounts } = accountsOf(comparison);
  const had = oldAccounts.rightsOf(user.before);
  const has = newAccounts.rightsOf(user.after);
  // A role that Git does not have, such as cluster-admin, may grant anything.
  const isOutside = (role: string): boolean => newAccounts.hasRole(role) || !oldAccounts.hasRole(role);
  if (has.unseenRoles.some((role) => isOutside(role) && !had.unseenRoles.includes(role))) return undefined;
  const needed = user.tasks.flatMap(({ needs }) => needs);
  const lost = ungranted(needed, has.grants).filter((grant) => ungranted([grant], had.grants).length === 0);
  const losesAll = had.hasRoles && !has.hasRoles && !has.unseenRoles.some(isOutside);
  const pairs = had.sources.map((source) => comparison.pairOf(source));
  const gone = pairs.filter((pair) => !pair.after && isDestroyed(comparison.fateOf(pair))).map(latest);
  const edited = pairs.find((pair) => pair.after && isChanged(pair))?.after;
  const cause = gone[0] ?? edited ?? newAccounts.byId.get(user.after) ?? had.sources[0];
  if (!cause || (lost.length === 0 && (!losesAll || user.needsRights === 'unknown'))) return undefined;

  const actions = user.tasks
    .filter(({ needs }) => needs.some((need) => lost.includes(need)))
    .map(({ action }) => action);
  const isElsewhere =
    user.before !== user.after && !newAccounts.byId.has(user.after) && !user.after.endsWith('/default');
  let uncertainty: string | undefined;
  if (isElsewhere) uncertainty = 'The account is not in Git, and may have its rights from elsewhere.';
  else if (lost.length === 0 && user.needsRights === 'maybe')
    uncertainty = 'Git cannot tell whether they use those rights.';
  return {
    user,
    cause,
    event: `loses ${losesAll ? 'all its rights' : `the right to ${describeGrants(lost).join('; ')}`}`,
    lost: losesAll ? 'all-rights' : lost,
    gone,
    failure:
      actions.length > 0
        ? `volumes can no longer be ${actions.join(', ')}`
        : 'the API server refuses what they ask',
    uncertainty,
  };
}

const uncertaintyOf = ({ uncertainty, user }: LostAccess): string | undefined =>
  uncertainty ?? user.uncertainty;

/** One chart value can remove many accounts at once. If any loss is certain, the uncertain losses are left out. */
function toRisk(candidates: readonly [LostAccess, ...LostAccess[]]): Risk {
  const mainLoss = candidates.find((loss) => !uncertaintyOf(loss)) ?? candidates[0];
  const { user, cause, failure } = mainLoss;
  const uncertainty = uncertaintyOf(mainLoss);
  const losses = candidates.filter((loss) => uncertainty ?? !uncertaintyOf(loss));
  const names = (of: (loss: LostAccess) => string | string[], among = losses): string[] =>
    unique(among.flatMap(of));
  const events = Array.from(
    groupBy(losses, ({ event }) => event),
    ([event, sameEvent]) => {
      const accounts = names((loss) => loss.user.after, sameEvent);
      return `${accounts.length > 1 ? 'Each of the accounts' : 'The account'} ${listed(accounts, 12)} ${event}.`;
    },
  );
  const gone = names((loss) => loss.gone?.map(({ target }) => target) ?? []);
  return {
    subject: cause,
    states: unique(losses.map((loss) => [loss.user.after, loss.lost])),
    severity: uncertainty ? 'warning' : undefined,
    message: [
      ...(gone.length > 0 ? [`The change removes ${listed(gone, 6)}.`] : []),
      ...events,
      `That concerns ${listed(names((loss) => loss.user.pods))}.`,
      `The data stays, but ${failure}.`,
      ...(uncertainty ? [uncertainty] : []),
    ].join(' '),
    hint:
      user.advice ??
      `Keep the account and its rights. To move them out of Git, ${firstMerge(`gives them ${PROTECTIONS}`)}.`,
  };
}

export const rightsRemoved = defineRule('rights-removed', 'diff', {
  why: 'A driver keeps running, and loses its service account or rights that it needs to make, attach, grow or snapshot volumes. That includes the pods that an operator starts. It is a warning when Git cannot tell whether they are needed.',
  fix: 'Keep them, or add what provides them in the same pull request.',
  change(comparison) {
    const losses = accountUsers(comparison).flatMap(
      (user) => lostAccount(user, comparison) ?? lostRights(user, comparison) ?? [],
    );
    return [...groupBy(losses, ({ cause }) => cause.owner?.target ?? '').values()].map(toRisk);
  },
});
