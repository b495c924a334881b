import type { Detail } from '../../../core/finding';
import type { ClaimResource, Resource } from '../../../core/model/resource';
import { defineRule } from '../../../core/model/rule';

/** `commit` has the last version of the object that could be applied. It is undefined if there is none. */
export function describeNeverSynced({ target }: Resource, commit: string | undefined): Detail {
  if (commit === undefined)
    return {
      message: `${target} could not be created as any commit had it, so the cluster is taken not to have it.`,
      hint: 'Check that nobody has created it by hand. If it exists, keep it in Git as it is in the cluster.',
    };
  return {
    message: `The version of ${target} at the base could not be applied, so the change is judged against the version of commit ${commit}.`,
    hint: 'Check that the cluster still has that version. If someone has recreated the object by hand since, keep it as it is at the base.',
  };
}

export function describeFailedUpgrade({ target }: Resource, commit: string): Detail {
  return {
    message: `${target} goes back to the image or the settings of commit ${commit}. Its data could not follow the change since then, so it is taken to be as it was.`,
    hint: 'Check that the server has not started on the data since that change. If someone has migrated the data, keep the change.',
  };
}

export function describeClassTakenOut({ target, name, namespace }: Resource, commit: string): Detail {
  return {
    message: `${target} names no class again, as at commit ${commit}. If the class that it has named since is not the one in the cluster, the name was refused, and this change repairs the sync. If it is that one, the name cannot be taken out, and the sync will fail.`,
    hint: `Name the class that \`kubectl get pvc ${name} --namespace ${namespace}\` shows. That syncs in both cases.`,
  };
}

export function describeNeverBound({ target, className }: ClaimResource): Detail {
  return {
    message: `${target} has always named the class ${className}, which no commit had, so it is taken to be Pending and without data.`,
    hint: 'Check that it is Pending. If it is Bound, keep it in Git.',
  };
}

export const neverSynced = defineRule('never-synced', 'diff', {
  severity: 'warning',
  why: "Git's history shows that Argo CD or the API server refused an earlier change to the object, so the cluster does not have what the base says. Your change is compared with the last version that could be applied, so a revert passes. The same holds for the revert of a database upgrade that could not read the stored data. Git cannot show whether someone has recreated the object by hand.",
  fix: 'Look at the live object before you merge. Its Application is OutOfSync if the refused change never arrived.',
});
