import { Failure } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import type { Toolbox } from './toolbox';

/** A chart, a repository or a file cannot be had. */
export class FetchFailure extends Failure {}

/** The repository did not answer or was not asked, so it says nothing about what it has. */
export class Unreachable extends FetchFailure {}

export function assertOnline(tools: Toolbox, what: string): void {
  if (tools.isOffline)
    throw new Unreachable(
      withoutUrlCredentials(`${what} is not in the cache, and this run is offline.`),
      'Run once with the network. A chart can also come from --charts DIR.',
    );
}

export function unavailable(what: string, repo: string, stderr: string, login: string): FetchFailure {
  const isMissing =
    /version .* not found|not found in .* repository|no chart version|: not found|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i.test(
      stderr,
    );
  return new (isMissing ? FetchFailure : Unreachable)(
    withoutUrlCredentials(
      `${what} ${isMissing ? 'does not exist in' : 'cannot be fetched from'} ${repo}: ${stderr.replace(/^Error: /, '')}`,
    ),
    isMissing
      ? 'Check the name and the version.'
      : `Check the URL, the network and, for a private repository, ${login}. Offline, supply a chart with --charts DIR.`,
  );
}
