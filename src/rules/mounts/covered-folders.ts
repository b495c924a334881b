import {
  below,
  isPersistent,
  isSamePlace,
  pathTo,
  placeOf,
  type Mount,
} from '../../../core/kubernetes/mounts';
import type { ContainerChange } from '../containers/changes';
import { isDisposable, isJob, isNamedForSideUse } from '../containers/instance';

/** A new mount at `to.mountPath` hides the folder `from` of a volume. */
export interface CoveredFolder {
  readonly from: Mount;
  readonly to: Mount;
  /** Why it may be harmless, as a sentence. */
  readonly mayBeHarmless?: string;
}

const CONFIG_FILE = /\.(conf|cnf|cfg|ini|json|properties|toml|xml|ya?ml|sh|pem|crt|key)$/;
const RUNTIME_FOLDER = /\/\.?(run|pids?|locks?|shm|lost\+found)$/;
const UNKNOWN_CONTENT = 'Git does not show whether that folder holds any.';

function coveredBy(to: Mount, { before, after, pod }: ContainerChange): CoveredFolder | [] {
  const from = placeOf(before.mounts, to.mountPath);
  if (!from || from.mountPath === to.mountPath || !isPersistent(from) || from.isReadOnly) return [];
  if (isSamePlace(from, to) || isDisposable(from)) return [];
  // If a known data folder moves as a whole, that is the finding.
  const folder = after.folders.find(
    ({ path, place }, index) => below(path, to.mountPath) && isSamePlace(place, before.folders[index]?.place),
  );
  if (after.folders.length > 0 && !folder) return [];
  const subfolder = below(folder?.path ?? from.mountPath, to.mountPath) ?? '';
  const known = folder && after.program?.dataSubfolders;
  if (known?.test(subfolder.slice(1))) return { from, to };

  const named = { ...to, mountPath: subfolder };
  const holdsNoData = isDisposable(named) || CONFIG_FILE.test(subfolder) || RUNTIME_FOLDER.test(subfolder);
  if (holdsNoData || to.store.type === 'other') return [];
  const isFilledByOther = pod.some((other) => other !== after && pathTo(other.mounts, to) !== undefined);
  const isSure = !known && !isNamedForSideUse(named) && (folder ?? (!isPersistent(to) && !isFilledByOther));
  if (isSure) return { from, to };
  return to.isReadOnly ? [] : { from, to, mayBeHarmless: UNKNOWN_CONTENT };
}

/** A new mount hides what the container has written below its path. */
export function coveredFolders(change: ContainerChange): CoveredFolder[] {
  return isJob(change.after.workload) ? [] : change.after.mounts.flatMap((to) => coveredBy(to, change));
}
