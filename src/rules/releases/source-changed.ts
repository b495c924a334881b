import { normalizeRepo } from '../../../core/argocd/project';
import type { Rule } from '../../../core/model/rule';
import { withoutUrlCredentials } from '../../../core/secrets';
import { withoutTrailingSlash } from '../../../core/text';
import { changedProperty } from '../drivers/release-changes';

export const sourceChanged: Rule = {
  id: 'source-changed',
  stage: 'diff',
  severity: 'warning',
  why: 'Another repository may serve other content under the same version, and Argo CD may need credentials for it.',
  fix: 'Read the rendered changes, and run `stowage lock`.',
  change: (comparison) =>
    changedProperty(comparison, {
      name: 'chart',
      of: ({ address: { repo, chart, path } }) =>
        `${withoutUrlCredentials(normalizeRepo(withoutTrailingSlash(repo)))} ${chart ?? path}`,
      at: ['source'],
      effect: 'The same version may be other content there.',
      hint: 'Make sure that Argo CD can read it, and run `stowage lock`.',
    }),
};
