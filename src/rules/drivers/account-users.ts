import type { OperatorAccount } from '../../../charts/systems/storage';
import { sameData, unique } from '../../../core/data';
import { registrationFlag } from '../../../core/kubernetes/kubelet';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource, type WorkloadResource } from '../../../core/model/resource';
import { accountId, type Accounts } from './accounts';
import { DUTIES, servesVolumes, type Duty } from './duties';
import { renderOf, setupsOf, type FoundSetup } from './setups';

/** Pods of a driver that run before a change and after it. */
export interface AccountUser {
  readonly pods: string;
  /** The ids of their account. */
  readonly before: string;
  readonly after: string;
  readonly duties: readonly Duty[];
  /** Whether they run the same programs as before, and so need what they needed. */
  readonly isUnchanged: boolean;
  /** Why Git cannot be sure that they need the account. */
  readonly doubt?: string;
  readonly advice?: string;
}

type Sides = readonly [before: Accounts, after: Accounts];

const accountOf = ({ namespace, pod }: WorkloadResource): string =>
  accountId({ namespace, name: pod.serviceAccountName || pod.serviceAccount || 'default' });
const imagesOf = ({ containers }: WorkloadResource): string[] => containers.map(({ image }) => image);

function inGit(comparison: Comparison, [old]: Sides): AccountUser[] {
  const known = new Set<unknown>(setupsOf(comparison.after).map(({ subject }) => subject));
  return comparison.inBoth(isWorkload).flatMap(({ before, after }) => {
    const duties = DUTIES.filter(({ images }) => imagesOf(after).some((image) => images.test(image)));
    const isDriver =
      known.has(after) ||
      after.containers.some((one) => registrationFlag(one) ?? /csi|snapshot-controller/.test(one.image)) ||
      servesVolumes(old.rightsOf(accountOf(before)).grants);
    if (!isDriver || after.replicas === 0 || after.kind.endsWith('Job')) return [];
    const isUnchanged = sameData(imagesOf(before), imagesOf(after));
    return { pods: after.target, before: accountOf(before), after: accountOf(after), duties, isUnchanged };
  });
}

function ofOperator(
  account: OperatorAccount,
  setups: readonly FoundSetup[],
  comparison: Comparison,
  sides: Sides,
): AccountUser[] {
  const { name, pods, provisioner, chart } = account;
  const [old = [], fresh = []] = sides.map(({ byId }) =>
    [...byId.values()].filter((one) => name.test(one.name)),
  );
  const classes = comparison.after.storageClasses.filter((one) =>
    setups[0]?.storage.provisioners.test(one.provisioner),
  );
  const unrendered = setups.filter(({ release }) => release && !renderOf(release, comparison.after));
  const isUsed = !provisioner || classes.some((one) => provisioner.test(one.provisioner));
  const seesAllClasses = classes.length > 0 && unrendered.length === 0 && comparison.after.isComplete;
  if ((!isUsed && seesAllClasses) || unrendered.some((one) => chart && one.chart?.name === chart.name))
    return [];
  // With the accounts of another driver left, this one may have been switched off for good reason.
  const others =
    setups[0]?.storage.accounts?.filter(
      (one) => one.provisioner && one.provisioner.source !== provisioner?.source,
    ) ?? [];
  const isChoice =
    !isUsed && [...sides[1].byId.values()].some((one) => others.some((other) => other.name.test(one.name)));
  const owned = old.filter(({ owner }) => comparison.pairOf(owner).after);
  return owned.map((one) => {
    const neighbours = fresh.filter(({ namespace }) => namespace === one.namespace);
    const heir = neighbours.find((other) => other.name === one.name) ?? neighbours[0] ?? one;
    return {
      pods: `the pods of ${pods}`,
      before: accountId(one),
      after: accountId(heir),
      duties:
        provisioner && servesVolumes(sides[0].rightsOf(accountId(one)).grants) ? DUTIES.slice(0, 2) : [],
      isUnchanged: true,
      doubt: isChoice ? 'Git shows no class for that driver, so it may have no volumes.' : undefined,
      advice: sides[1].byId.has(accountId(heir)) ? undefined : chart?.advice,
    };
  });
}

/** An account with a driver's rights that no pod in Git has, is there for an operator's pods. */
function ofUnknownOperator(
  comparison: Comparison,
  [old, fresh]: Sides,
  isTaken: (one: Resource) => boolean,
): AccountUser[] {
  const used = new Set(comparison.before.workloads.map(accountOf));
  const isNewDriver = (id: string): boolean => !old.byId.has(id) && servesVolumes(fresh.rightsOf(id).grants);
  if ([...fresh.byId.keys()].some(isNewDriver)) return [];
  const operators = new Set(comparison.after.workloads.map(({ owner }) => owner?.target));
  return [...old.byId]
    .filter(([id, one]) => !used.has(id) && !isTaken(one) && operators.has(one.owner?.target))
    .filter(([id]) => servesVolumes(old.rightsOf(id).grants))
    .map(([id]) => ({
      pods: 'the pods that an operator starts with it',
      before: id,
      after: id,
      duties: [],
      isUnchanged: true,
      doubt: "No pod in Git has the account, but its rights are a driver's.",
    }));
}

export function accountUsers(comparison: Comparison, sides: Sides): AccountUser[] {
  const setups = setupsOf(comparison.after);
  const storages = unique(
    setups.map(({ storage }) => storage),
    (one) => one,
  );
  const known = storages.flatMap(({ accounts = [] }) => accounts);
  return [
    ...inGit(comparison, sides),
    ...storages.flatMap((storage) => {
      const own = setups.filter((one) => one.storage === storage);
      return (storage.accounts ?? []).flatMap((account) => ofOperator(account, own, comparison, sides));
    }),
    ...ofUnknownOperator(comparison, sides, (one) => known.some(({ name }) => name.test(one.name))),
  ];
}
