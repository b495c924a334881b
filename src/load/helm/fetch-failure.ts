import { Failure } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import type { Toolbox } from './toolbox';

export class FetchFailure extends Failure {}

/** The repository did not answer or was not asked, so the chart or file may still exist there. */
export class Unreachable extends FetchFailure {}

/** The repository has answered that it lacks what was asked for. */
export class Missing extends FetchFailure {}

export function assertOnline(tools: Toolbox, what: string): void {
  if (tools.isOffline)
    throw new Unreachable(
      withoutUrlCredentials(`${what} is not in the cache, and this run is offline.`),
      'Run once with the network. A chart can also come from --charts DIR.',
    );
}

/** How Helm, registries and Git say that the repository lacks what was asked for. */
const MISSING =
  /version .* not found|not found in .* repository|no chart version|: not found|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i;

export function fetchFailure(what: string, repo: string, stderr: string, login: string): FetchFailure {
  const message = (verb: string): string =>
    withoutUrlCredentials(`${what} ${verb} ${repo}: ${stderr.replace(/^Error: /, '')}`);
  if (MISSING.test(stderr))
    return new Missing(message('does not exist in'), 'Check the name and the version.');
  const hint = `Check the URL, the network and, for a private repository, ${login}. Offline, supply a chart with --charts DIR.`;
  return new Unreachable(message('cannot be fetched from'), hint);
}
