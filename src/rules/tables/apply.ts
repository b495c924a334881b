import { ruleTable } from '../../../core/model/rule';

export const APPLY_RULES = ruleTable('apply', {
  'apply-rejected': {
    why: 'The API server or an admission policy refuses the object, or the object is being deleted.',
    fix: "The finding has the server's reason.",
  },
  'class-conflict': {
    why: 'A class of this name exists, and differs in an immutable field or in one that applying would not remove.',
    fix: 'Match the cluster or choose another name. `recreate: true` has Argo CD replace the class.',
  },
  'class-mismatch': {
    why: 'Read back after it was applied, the class is missing or is not what its file says.',
    fix: 'Find what else writes it, such as an admission webhook or a chart.',
  },
  'foreign-fields': {
    severity: 'warning',
    why: 'Another tool wrote the object. Its fields are overwritten where `dist/` differs, and stay where `dist/` does not set them.',
    fix: 'Retire the other tool, and declare or remove what it set.',
  },
  'missing-project': {
    why: '`project.existing` refers to an AppProject that is not in the cluster, so Argo CD would refuse the Application.',
    fix: 'Create the project, or remove `project.existing`.',
  },
  'sync-failed': {
    why: 'Argo CD refuses the spec, cannot render it, has used up its retries, or finds the result Degraded.',
    fix: "Remove the cause in Argo CD's message and run again.",
  },
  'timed-out': {
    why: 'An Application was not Synced and Healthy for its present spec in time, or a CRD or namespace never came.',
    fix: 'Look for the cause with `stowage status`. If it is only slow, raise `sync.timeout` or `--timeout`.',
  },
  'tracked-by-argocd': {
    why: 'Another Application syncs the object, or Argo CD syncs it from Git and the change is not pushed. It would be undone.',
    fix: 'Take the object out of the other Application without pruning it, or push the change.',
  },
  unpushed: {
    why: 'Argo CD syncs `repo.revision`. It would undo whatever was applied from other files.',
    fix: 'Commit and push, or fetch and pull. `--unpushed` goes on without the Applications that read this repository.',
  },
  'wrong-cluster': {
    why: "The root Application that is already there syncs another cluster's folder of `dist/`.",
    fix: "Use the right context. After renaming a cluster, change the root's path by hand.",
  },
});
