import { sameData } from '../../../core/data';
import { registrationFlag } from '../../../core/kubernetes/kubelet';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import { isWorkload, type Resource, type WorkloadResource } from '../../../core/model/resource';
import type { OperatorAccount, Storage } from '../../../systems/common/system';
import { accountId, accountsOf, DRIVER_TASKS, MAIN_TASKS, servesVolumes, type DriverTask } from './accounts';
import { renderOf, setupsOf } from './setups';

/** Pods of a driver that run before a change and after it. */
export interface AccountUser {
  readonly pods: string;
  /** The id of their account before the change, and after it. */
  readonly before: string;
  readonly after: string;
  readonly tasks: readonly DriverTask[];
  /** Whether they need any rights. A node plugin, or another version of a program, may do without. */
  readonly needsRights: 'surely' | 'maybe' | 'unknown';
  /** Why Git cannot be sure that they need the account. */
  readonly uncertainty?: string;
  readonly advice?: string;
}

const accountOf = ({ namespace, pod }: WorkloadResource): string =>
  accountId({ namespace, name: pod.serviceAccountName || pod.serviceAccount || 'default' });
const imagesOf = ({ containers }: WorkloadResource): string[] => containers.map(({ image }) => image);

function inGit(comparison: Comparison): AccountUser[] {
  const { oldAccounts } = accountsOf(comparison);
  const known = new Set<unknown>(setupsOf(comparison.after).map(({ subject }) => subject));
  return comparison.after.workloads.flatMap((after): AccountUser[] => {
    const earlier = comparison.pairOf(after).before;
    const before = earlier && isWorkload(earlier) ? earlier : after;
    const images = imagesOf(after);
    const serves = servesVolumes(oldAccounts.rightsOf(accountOf(before)).grants);
    const isDriver =
      serves || known.has(after) || images.some((image) => /csi|snapshot-controller/.test(image));
    if (!isDriver || after.replicas === 0 || after.kind.endsWith('Job')) return [];
    const isSame = sameData(imagesOf(before), images);
    let needsRights: AccountUser['needsRights'] = isSame || serves ? 'surely' : 'unknown';
    if (after.containers.some(registrationFlag)) needsRights = isSame ? 'maybe' : 'unknown';
    const tasksOfImages = DRIVER_TASKS.filter((task) =>
      task.images.some((pattern) => images.some((image) => pattern.test(image))),
    );
    const tasks =
      tasksOfImages.length === 0 && serves && isSame && known.has(after) ? MAIN_TASKS : tasksOfImages;
    return [{ pods: after.target, before: accountOf(before), after: accountOf(after), tasks, needsRights }];
  });
}

/** Whether a system's driver has classes. Undefined if it may have classes that Git does not show. */
function hasClasses(provisioner: RegExp, storage: Storage, cluster: Cluster): boolean | undefined {
  const names = cluster.storageClasses.map((storageClass) => storageClass.provisioner);
  const ofSystem = names.filter((name) => storage.provisioners?.test(name));
  if (ofSystem.some((name) => provisioner.test(name))) return true;
  const showsAll =
    ofSystem.length > 0 && cluster.isComplete && unrenderedCharts(storage, cluster).length === 0;
  return showsAll ? false : undefined;
}

function unrenderedCharts(storage: Storage, cluster: Cluster): string[] {
  return setupsOf(cluster)
    .filter((setup) => setup.storage === storage && setup.release && !renderOf(setup.release, cluster))
    .flatMap(({ chart }) => chart?.name ?? []);
}

function ofOperator(account: OperatorAccount, storage: Storage, comparison: Comparison): AccountUser[] {
  const { oldAccounts, newAccounts } = accountsOf(comparison);
  const { name, pods, provisioner, chart } = account;
  const isUsed = provisioner ? hasClasses(provisioner, storage, comparison.after) : true;
  if (isUsed === false || (chart && unrenderedCharts(storage, comparison.after).includes(chart.name)))
    return [];
  // If another driver keeps its accounts, this driver may have been switched off on purpose.
  const mayBeOff =
    !isUsed &&
    storage.accounts?.some(
      (other) =>
        other.provisioner &&
        other.provisioner.source !== provisioner?.source &&
        newAccounts.named(other.name).length > 0,
    );
  return oldAccounts
    .named(name)
    .filter(({ owner }) => !owner || comparison.pairOf(owner).after)
    .map((resource) => {
      const candidates = newAccounts.named(name).filter(({ namespace }) => namespace === resource.namespace);
      const newAccount = candidates.find((other) => other.name === resource.name) ?? candidates[0];
      return {
        pods,
        before: accountId(resource),
        after: accountId(newAccount ?? resource),
        tasks: servesVolumes(oldAccounts.rightsOf(accountId(resource)).grants) ? MAIN_TASKS : [],
        needsRights: 'surely',
        uncertainty: mayBeOff ? 'Git shows no class for that driver, so it may have no volumes.' : undefined,
        advice: newAccount ? undefined : chart?.advice,
      };
    });
}

/** Assumes that an account serves an operator's pods if it has a driver's rights and no pod in Git uses it. */
function ofUnknownOperator(comparison: Comparison, known: readonly OperatorAccount[]): AccountUser[] {
  const { oldAccounts, newAccounts } = accountsOf(comparison);
  const isTaken = ({ name }: Resource): boolean => known.some((account) => account.name.test(name));
  const used = new Set(comparison.before.workloads.map(accountOf));
  const isNewDriver = (id: string): boolean =>
    !oldAccounts.byId.has(id) && servesVolumes(newAccounts.rightsOf(id).grants);
  if ([...newAccounts.byId.keys()].some(isNewDriver)) return [];
  const operators = new Set(comparison.after.workloads.map(({ owner }) => owner?.target));
  return [...oldAccounts.byId]
    .filter(([id, resource]) => !used.has(id) && !isTaken(resource) && operators.has(resource.owner?.target))
    .filter(([id]) => servesVolumes(oldAccounts.rightsOf(id).grants))
    .map(([id]) => ({
      pods: 'any pods that an operator starts',
      before: id,
      after: id,
      tasks: [],
      needsRights: 'maybe',
      uncertainty: "No pod in Git has the account, but its rights are a driver's.",
    }));
}

export function accountUsers(comparison: Comparison): AccountUser[] {
  const storages = [...new Set(setupsOf(comparison.after).map(({ storage }) => storage))];
  const known = storages.flatMap(({ accounts = [] }) => accounts);
  const ofOperators = storages.flatMap((storage) =>
    (storage.accounts ?? []).flatMap((account) => ofOperator(account, storage, comparison)),
  );
  return [...inGit(comparison), ...ofOperators, ...ofUnknownOperator(comparison, known)];
}
