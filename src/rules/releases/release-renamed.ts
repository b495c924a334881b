import type { Rule } from '../../../core/model/rule';
import { changedProperty } from '../drivers/release-changes';
import { isStorageRelease } from '../drivers/setups';

export const releaseRenamed: Rule = {
  id: 'release-renamed',
  stage: 'diff',
  severity: 'error',
  why: "The release name is part of most objects' names and selectors. They are replaced, or the sync fails.",
  fix: 'Keep the old name with `releaseName`.',
  change: (comparison) =>
    changedProperty(comparison, {
      name: 'release name',
      of: ({ releaseName }) => releaseName,
      at: ['releaseName'],
      effect:
        'Objects named after it give way to new ones, and where it is in a selector the sync will fail.',
      hint: 'Keep the old name with releaseName.',
    }).map((risk) => {
      const { after } = comparison;
      // Where it is no driver, the objects that it renames show what is lost.
      const isDriver = after.releases.some(
        (release) => release === risk.subject && isStorageRelease(release, after),
      );
      return after.isComplete || isDriver ? risk : { ...risk, severity: 'warning' };
    }),
};
