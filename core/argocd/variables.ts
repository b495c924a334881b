import { canonical, mapsAt, getOwn, textAt } from '../data';
import { isCommit, isPinned } from '../versions';
import type { Application, Source } from './application';

/** The commit, or the version of a chart from a Helm repository, if the source names exactly one. */
function fixedRevision({ chart, targetRevision }: Source): string | undefined {
  const isFixed = chart ? isPinned(targetRevision, false) : isCommit(targetRevision);
  return isFixed ? targetRevision : undefined;
}

/** The names of the Helm parameters that differ with each commit. */
export function commitParameters(source: Source): string[] {
  if (fixedRevision(source) !== undefined) return [];
  return mapsAt(source.written, 'helm.parameters')
    .filter((parameter) => /\$\{?ARGOCD_APP_REVISION/.test(canonical(parameter)))
    .map((parameter) => textAt(parameter, 'name') ?? '');
}

/** Turns a string that `withVariables` has filled in into the string that another commit would give. */
export const atOtherCommit = (text: string): string =>
  text.replace(/0{7,}/g, (zeros) => 'f'.repeat(zeros.length));

/**
 * Fills in Argo CD's build environment, in which an unknown variable is empty. The commit of a branch is written as
 * zeros, because otherwise every commit would seem to change the objects.
 */
export function withVariables(
  text: string,
  application: Application & { readonly instanceName?: string },
  source: Source,
): string {
  const revision = fixedRevision(source) ?? '0'.repeat(40);
  const variables = {
    $: '$',
    ARGOCD_APP_NAME: application.instanceName ?? application.name,
    ARGOCD_APP_NAMESPACE: application.destinationNamespace,
    ARGOCD_APP_PROJECT_NAME: application.project,
    ARGOCD_APP_REVISION: revision,
    ARGOCD_APP_REVISION_SHORT: revision.slice(0, 7),
    ARGOCD_APP_REVISION_SHORT_8: revision.slice(0, 8),
    ARGOCD_APP_SOURCE_REPO_URL: source.repoURL,
    ARGOCD_APP_SOURCE_PATH: source.path,
    ARGOCD_APP_SOURCE_TARGET_REVISION: source.targetRevision,
  };
  // As in a shell, a digit or one of a few signs is a name of its own.
  return text.replace(
    /\$(?:\{([^{}]*)\}|([\d$*#@!?-]|\w+)|\{)/g,
    (_, braced?: string, bare?: string) => getOwn(variables, braced ?? bare ?? '') ?? '',
  );
}
