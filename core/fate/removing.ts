import { asApplication } from '../argocd/application';
import { hookOf } from '../argocd/hooks';
import { isKeptByHelm, isLocal, syncOptionsOf } from '../argocd/names';
import { sameData } from '../data';
import { KINDS } from '../kubernetes/object';
import { isBefore } from '../versions';
import { because, type Outcome } from './outcome';
import type { ManagedObject, Transition } from './transition';

/** The live object's option counts. From 3.4 on, the Application's stands in for a missing one. */
function optionValue(
  name: 'Prune' | 'Delete',
  live: ManagedObject,
  owner: ManagedObject,
  argocd: string,
): string | undefined {
  const inherited = isBefore(argocd, '3.4') ? [] : asApplication(owner.object).syncOptions;
  const option = [...syncOptionsOf(live.object), ...inherited].find((one) => one.startsWith(`${name}=`));
  return option?.slice(name.length + 1);
}

/** A CRD bears Argo CD's mark only by accident: through a namespace that it names, or before 3.0 Helm's label. */
function isTracked({ object }: ManagedObject, owner: ManagedObject, argocd: string): boolean {
  if (object.kind !== KINDS.crd.kind) return true;
  return isBefore(argocd, '3.0')
    ? object.metadata.labels?.['app.kubernetes.io/instance'] === owner.object.metadata.name
    : Boolean(object.metadata.namespace);
}

export function movesToOtherCluster(before: ManagedObject, after: ManagedObject): boolean {
  const [old, fresh] = [asApplication(before.object).destination, asApplication(after.object).destination];
  return !sameData(old, fresh) && !(isLocal(old) && isLocal(fresh));
}

/** The fate of a live object that `owner`, as it is after the change, no longer has. */
export function pruning(live: ManagedObject, owner: ManagedObject, transition: Transition): Outcome {
  const { argocd } = transition.versions;
  const { automated } = asApplication(owner.object);
  const option = optionValue('Prune', live, owner, argocd);
  if (live.owner && movesToOtherCluster(live.owner, owner)) return because('other-cluster');
  if (hookOf(live.object)?.isSkipped === false) return because('left-hook');
  if (!isTracked(live, owner, argocd)) return because('untracked');
  if (!transition.permits(owner, live)) return because('not-permitted');
  if (option === 'false') return because('prune-false');
  // The sync asks for the confirmation before it sees that it would not prune.
  if (automated && !automated.prune)
    return because(option === 'confirm' ? 'unconfirmed' : 'no-automated-pruning');
  if (automated && !automated.allowEmpty && transition.isEmptied(owner)) return because('would-empty');
  return because(option === 'confirm' ? 'unconfirmed' : 'pruned');
}

/** The fate of a live object whose Application is deleted. */
export function cascading(live: ManagedObject, owner: ManagedObject, transition: Transition): Outcome {
  const { argocd } = transition.versions;
  const option = optionValue('Delete', live, owner, argocd);
  const isKept = option === 'false' || live.object.kind === KINDS.crd.kind || isKeptByHelm(live.object);
  if (!asApplication(owner.object).cascades) return because('no-cascade');
  if (!transition.permits(owner, live)) return because('not-permitted');
  if (isKept) return because('kept-from-cascade');
  const asksToo = !isBefore(argocd, '3.4') && optionValue('Prune', live, owner, argocd) === 'confirm';
  return because(option === 'confirm' || asksToo ? 'unconfirmed' : 'cascade');
}
