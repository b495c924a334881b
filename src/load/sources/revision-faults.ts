import type { Source } from '../../../core/argocd/application';
import { InputError } from '../../../core/errors';
import type { ApplicationResource } from '../../../core/model/resource';
import { revisionOf } from '../manifests/releases';
import { comparableUrl, refsUsedBy } from './invalid-sources';
import type { Repositories } from './repositories';

/** Whether two revisions of a repository are known to be two commits. */
async function differ(
  url: string,
  revisions: readonly string[],
  repositories: Repositories,
): Promise<boolean> {
  const isThis = repositories.checkout.isNamedBy(url, []);
  const commitOf = async (revision: string): Promise<string | undefined> =>
    (await repositories.onServer(url, revision)).commit ??
    (isThis ? repositories.branches.resolve(revision) : undefined);
  if (isThis) {
    const [one, other] = await Promise.all(revisions.map((name) => repositories.branches.named(name)));
    if (one === other) return false;
  }
  const [first, second] = await Promise.all(revisions.map(commitOf));
  return first !== undefined && second !== undefined && first !== second;
}

/** Argo CD keeps one checkout of a repository, so a chart cannot take its values from another commit of its own repository. */
export async function faultOfRevisions(
  application: ApplicationResource,
  repositories: Repositories,
): Promise<InputError | undefined> {
  const { sources } = application;
  const revision = (source: Source): string => revisionOf(application, source) || 'HEAD';
  for (const source of sources.filter(({ chart }) => chart === '')) {
    const refs = refsUsedBy(source);
    const others = sources.filter(
      (other) =>
        refs.includes(other.ref) &&
        comparableUrl(other) === comparableUrl(source) &&
        revision(other) !== revision(source),
    );
    for (const other of others)
      if (await differ(source.repoURL, [source, other].map(revision), repositories))
        return new InputError(
          `The chart in ${source.path} is read at ${revision(source)}, and its values from $${other.ref} at ${revision(other)}. Argo CD cannot read two commits of one repository for a source.`,
          'Give both sources the same targetRevision.',
        );
  }
  return undefined;
}
