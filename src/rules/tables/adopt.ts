import { ruleTable } from '../../../core/model/rule';

export const ADOPT_RULES = ruleTable('adopt', {
  'adopted-as-helm': {
    severity: 'info',
    why: "Stowage knows the chart, but the driver's own type would render something different from what runs.",
    fix: 'Nothing is wrong. Change the type in a separate pull request, where `stowage diff` shows the effect.',
  },
  'adoption-difference': {
    severity: 'info',
    why: 'The generated object differs from the input in a way that changes neither the release nor the class. It is a warning when a field is lost, a right is gained or a value may begin to count.',
    fix: 'Read it before the first sync.',
  },
  'left-in-place': {
    severity: 'info',
    why: "The object is not Stowage's to own: a shared project, a class that a chart makes, or another kind.",
    fix: 'Nothing is wrong. Keep its manifest, if it has one, when you remove the adopted ones.',
  },
  'name-taken': {
    why: "An Application or project has the name of one of Stowage's own. The first sync would overwrite it, and prune each of its objects that is not in `dist/`.",
    fix: "Before the first sync, take Argo CD's finalizer off the old Application, switch its delete hooks off, and wait until both have synced. Then delete it, and sync what else it holds under another name.",
  },
  'not-adopted': {
    severity: 'warning',
    why: 'A cluster file cannot hold the object without changing it, so it stays with its present owner.',
    fix: 'Keep its manifest where it is, or remove the cause that the finding names and adopt again.',
  },
  'nothing-adopted': {
    why: 'The input has no Helm Application or class that can be adopted, so no cluster file is written.',
    fix: 'Name the files that hold them. The other findings say why each object was left.',
  },
  'old-owner': {
    severity: 'warning',
    why: 'Whatever syncs the adopted objects today prunes them when their files are removed, and deleting an Application with a finalizer deletes its driver. It is an info when no such owner or finalizer shows in the input.',
    fix: 'Turn its automated sync off, let Stowage sync, and only then remove the old files.',
  },
});
