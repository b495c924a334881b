import type { RuleDoc } from './rule-doc';

/** The risks of a change. An error stands until a waiver with a reason is part of the same pull request. */
export const DIFF_RULES = {
  'immutable-field': {
    severity: 'error',
    why: 'The API server refuses the change, so the sync fails. For a class with `recreate: true` it is a warning.',
    fix: 'Add a class under a new name, or set `recreate: true`. Other objects must be deleted by hand, or left as they are.',
  },
  'object-removed': {
    severity: 'error',
    why: 'A class, namespace, CRD, volume, claim, CSIDriver, StatefulSet with claims or pool of an operator is removed or renamed. It is deleted, or left behind with no owner.',
    fix: 'Keep it until no volume needs it. A rename is a removal: volumes keep the old name.',
  },
  'object-destroyed': {
    severity: 'error',
    why: 'An object that holds data stays in Git and is deleted all the same: with its namespace or CRD, as a hook, or by Force and Replace.',
    fix: 'Remove the cause that the finding names, or move the data first.',
  },
  'delete-hook': {
    severity: 'error',
    why: "Deleting an Application runs its chart's post-delete hooks, and from Argo CD 3.3 its pre-delete hooks, even without a cascade. A rename is a deletion. Longhorn's hook erases every volume.",
    fix: 'Switch the hook off in an earlier pull request, or keep the Application under its name.',
  },
  'driver-removed': {
    severity: 'error',
    why: "A component's Application is removed or renamed. Its driver is orphaned, or with `cascade` deleted. So is a chart's provisioner or node plugin that is switched off.",
    fix: 'Move its volumes first, and remove it without `cascade`.',
  },
  'cluster-removed': {
    severity: 'error',
    why: "A cluster's folder leaves `dist/`. Its root fails to sync from then on, and all that it made is orphaned.",
    fix: 'Waive it in `stowage.yaml`. After a rename, run `stowage apply` for the new name.',
  },
  'backend-changed': {
    severity: 'error',
    why: 'The server, path or file system changes. Existing volumes keep the old one, and no data moves. It is a warning when only the name of a value suggests it.',
    fix: 'Add a second class or component for the new backend, and move the claims one by one.',
  },
  'provisioner-changed': {
    severity: 'error',
    why: 'Existing volumes name the old provisioner. With that gone, they cannot be deleted or grown, and for CSI not mounted.',
    fix: 'Keep the name, or run both until the old volumes are gone.',
  },
  'kubelet-dir-changed': {
    severity: 'error',
    why: 'If the new directory is not where the kubelet is, pods write to the root disk of their node.',
    fix: "Compare it with the kubelet's `--root-dir`, and drain nodes as the driver restarts.",
  },
  'release-renamed': {
    severity: 'error',
    why: "The release name is part of most objects' names and selectors. They are replaced, or the sync fails.",
    fix: 'Keep the old name with `releaseName`.',
  },
  'destination-changed': {
    severity: 'error',
    why: 'The Application moves to another namespace or cluster. What it made in the old one is pruned or orphaned.',
    fix: 'Add a new component or cluster, and retire the old one when its volumes are gone.',
  },
  'protection-lifted': {
    severity: 'error',
    why: 'Something that Argo CD or a driver used to keep can now be deleted: by pruning, by cascade, or with its volume.',
    fix: 'Keep the protection, or waive this as the first step of a planned removal.',
  },
  'default-class-changed': {
    severity: 'warning',
    why: 'New claims that name no class get another one, and so do those that are still waiting for one.',
    fix: 'Make sure that this suits the workloads that rely on the default.',
  },
  downgrade: {
    severity: 'warning',
    why: 'An older driver may not read what the newer one wrote.',
    fix: "Read the driver's release notes.",
  },
  'major-upgrade': {
    severity: 'warning',
    why: 'A major version may need steps of its own.',
    fix: "Read the chart's upgrade notes.",
  },
  'source-changed': {
    severity: 'warning',
    why: 'Another repository may serve other content under the same version, and Argo CD may need credentials for it.',
    fix: 'Read the rendered changes, and run `stowage lock`.',
  },
  'wider-rights': {
    severity: 'warning',
    why: 'An AppProject, role or binding allows more than before.',
    fix: 'Make sure that the new rights are needed.',
  },
  'mount-options-changed': {
    severity: 'warning',
    why: "A class's mount options are copied into each volume when it is made, so a change reaches only new volumes.",
    fix: 'Patch `spec.mountOptions` of the existing volumes, and restart their pods.',
  },
  'needs-apply': {
    severity: 'warning',
    why: 'The root in the cluster cannot follow a move to another repository, folder or Argo CD namespace by itself.',
    fix: 'After the merge, run `stowage apply CLUSTER`.',
  },
} as const satisfies Record<string, RuleDoc>;
