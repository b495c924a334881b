import { sameData } from '../../../core/data';
import { registrationFlag } from '../../../core/kubernetes/kubelet';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource, type WorkloadResource } from '../../../core/model/resource';
import type { OperatorAccount, Storage } from '../../../systems/common/system';
import { accountId, type Accounts } from './accounts';
import { DRIVER_TASKS, MAIN_TASKS, servesVolumes, type DriverTask } from './duties';
import { renderOf, setupsOf } from './setups';

/** Pods of a driver that run before a change and after it. */
export interface AccountUser {
  readonly pods: string;
  /** The ids of their account. */
  readonly before: string;
  readonly after: string;
  readonly duties: readonly DriverTask[];
  /** Whether they need any rights. A node plugin, or another version of a program, may do without. */
  readonly needsRights: 'surely' | 'maybe' | 'unknown';
  /** Why Git cannot be sure that they need the account. */
  readonly doubt?: string;
  readonly advice?: string;
}

type AccountsPair = readonly [before: Accounts, after: Accounts];

const accountOf = ({ namespace, pod }: WorkloadResource): string =>
  accountId({ namespace, name: pod.serviceAccountName || pod.serviceAccount || 'default' });
const imagesOf = ({ containers }: WorkloadResource): string[] => containers.map(({ image }) => image);

function inGit(comparison: Comparison, [old]: AccountsPair): AccountUser[] {
  const known = new Set<unknown>(setupsOf(comparison.after).map(({ subject }) => subject));
  return comparison.after.workloads.flatMap((after): AccountUser[] => {
    const earlier = comparison.pairOf(after).before;
    const before = earlier && isWorkload(earlier) ? earlier : after;
    const images = imagesOf(after);
    const serves = servesVolumes(old.rightsOf(accountOf(before)).grants);
    const isDriver =
      serves || known.has(after) || images.some((image) => /csi|snapshot-controller/.test(image));
    if (!isDriver || after.replicas === 0 || after.kind.endsWith('Job')) return [];
    const [isSame, isNodePlugin] = [
      sameData(imagesOf(before), images),
      after.containers.some(registrationFlag),
    ];
    const told = DRIVER_TASKS.filter((duty) => images.some((image) => duty.images.test(image)));
    return [
      {
        pods: after.target,
        before: accountOf(before),
        after: accountOf(after),
        duties: told.length === 0 && serves && isSame && known.has(after) ? MAIN_TASKS : told,
        needsRights: isNodePlugin ? (isSame ? 'maybe' : 'unknown') : isSame || serves ? 'surely' : 'unknown',
      },
    ];
  });
}

/** Whether a system's driver has classes. Undefined where some may be out of sight. */
function hasClasses(provisioner: RegExp, storage: Storage, cluster: Cluster): boolean | undefined {
  const classes = cluster.storageClasses.filter((storageClass) =>
    storage.provisioners.test(storageClass.provisioner),
  );
  if (classes.some((storageClass) => provisioner.test(storageClass.provisioner))) return true;
  return classes.length > 0 && cluster.isComplete && unrenderedCharts(storage, cluster).length === 0
    ? false
    : undefined;
}

function unrenderedCharts(storage: Storage, cluster: Cluster): string[] {
  return setupsOf(cluster)
    .filter(
      (foundSetup) =>
        foundSetup.storage === storage && foundSetup.release && !renderOf(foundSetup.release, cluster),
    )
    .flatMap(({ chart }) => chart?.name ?? []);
}

function ofOperator(
  account: OperatorAccount,
  storage: Storage,
  comparison: Comparison,
  [old, fresh]: AccountsPair,
): AccountUser[] {
  const { name, pods, provisioner, chart } = account;
  const isUsed = provisioner ? hasClasses(provisioner, storage, comparison.after) : true;
  if (isUsed === false || (chart && unrenderedCharts(storage, comparison.after).includes(chart.name)))
    return [];
  // Where another driver keeps its accounts, this one may have been switched off on purpose.
  const isChoice =
    !isUsed &&
    storage.accounts?.some(
      (other) =>
        other.provisioner &&
        other.provisioner.source !== provisioner?.source &&
        fresh.named(other.name).length > 0,
    );
  return old
    .named(name)
    .filter(({ owner }) => !owner || comparison.pairOf(owner).after)
    .map((resource) => {
      const heirs = fresh.named(name).filter(({ namespace }) => namespace === resource.namespace);
      const heir = heirs.find((other) => other.name === resource.name) ?? heirs[0];
      return {
        pods,
        before: accountId(resource),
        after: accountId(heir ?? resource),
        duties: servesVolumes(old.rightsOf(accountId(resource)).grants) ? MAIN_TASKS : [],
        needsRights: 'surely',
        doubt: isChoice ? 'Git shows no class for that driver, so it may have no volumes.' : undefined,
        advice: heir ? undefined : chart?.advice,
      };
    });
}

/** An account with a driver's rights that no pod in Git has, is there for an operator's pods. */
function ofUnknownOperator(
  comparison: Comparison,
  [old, fresh]: AccountsPair,
  isTaken: (resource: Resource) => boolean,
): AccountUser[] {
  const used = new Set(comparison.before.workloads.map(accountOf));
  const isNewDriver = (id: string): boolean => !old.byId.has(id) && servesVolumes(fresh.rightsOf(id).grants);
  if ([...fresh.byId.keys()].some(isNewDriver)) return [];
  const operators = new Set(comparison.after.workloads.map(({ owner }) => owner?.target));
  return [...old.byId]
    .filter(([id, resource]) => !used.has(id) && !isTaken(resource) && operators.has(resource.owner?.target))
    .filter(([id]) => servesVolumes(old.rightsOf(id).grants))
    .map(([id]) => ({
      pods: 'any pods that an operator starts',
      before: id,
      after: id,
      duties: [],
      needsRights: 'maybe',
      doubt: "No pod in Git has the account, but its rights are a driver's.",
    }));
}

export function accountUsers(comparison: Comparison, accounts: AccountsPair): AccountUser[] {
  const storages = [...new Set(setupsOf(comparison.after).map(({ storage }) => storage))];
  const known = storages.flatMap((storage) =>
    (storage.accounts ?? []).map((account) => ({ account, storage })),
  );
  return [
    ...inGit(comparison, accounts),
    ...known.flatMap(({ account, storage }) => ofOperator(account, storage, comparison, accounts)),
    ...ofUnknownOperator(comparison, accounts, ({ name }) =>
      known.some(({ account }) => account.name.test(name)),
    ),
  ];
}
