import { Failure } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { TimedOut } from '../tree/process';
import { isTemporaryStatus, statusIn } from './retry';
import type { Toolbox } from './toolbox';

export class FetchFailure extends Failure {}

/** The repository did not answer, refused or was not asked, so the chart or file may still exist there. */
export class Unreachable extends FetchFailure {
  /** `outageOf` is the repository, if it may well answer another time. */
  public constructor(
    message: string,
    hint: string,
    public readonly outageOf?: string,
  ) {
    super(message, hint);
  }
}

/** The repository has answered that it lacks what was asked for. */
export class Missing extends FetchFailure {}

export function assertOnline(tools: Toolbox, what: string): void {
  if (tools.isOffline)
    throw new Unreachable(
      withoutUrlCredentials(`${what} is not in the cache, and this run is offline.`),
      'Run once with the network. A chart can also come from --charts DIR.',
    );
}

export function missing(what: string, repo: string, cause: string): Missing {
  const message = withoutUrlCredentials(`${what} does not exist in ${repo}: ${cause}`);
  return new Missing(message, 'Check the name and the version.');
}

interface FailedRequest {
  readonly what: string;
  readonly repo: string;
  readonly cause: string;
  readonly status?: number;
  /** How to give credentials for such a repository. */
  readonly login: string;
}

export function unreachable({ what, repo, cause, status, login }: FailedRequest): Unreachable {
  return new Unreachable(
    withoutUrlCredentials(`${what} cannot be fetched from ${repo}: ${cause}`),
    `Check the URL, the network and, for a private repository, ${login}. Offline, supply a chart with --charts DIR.`,
    status === undefined || isTemporaryStatus(status) ? repo : undefined,
  );
}

/** How Helm, registries and Git say that the repository lacks what was asked for. */
const MISSING =
  /version .* not found|not found in .* repository|no chart (version|name)|: not found|\.tgz : 4(04|10)|manifest unknown|couldn't find remote ref|invalid reference|not a commit/i;

/** Explains an error of Helm or Git. */
export function fetchFailure(what: string, repo: string, stderr: string, login: string): FetchFailure {
  const cause = stderr.replace(/^Error: /, '');
  if (MISSING.test(stderr)) return missing(what, repo, cause);
  return unreachable({ what, repo, cause, status: statusIn(stderr), login });
}

/** A host that is gone may never answer, so a download that times out counts as unreachable. */
export function orUnreachable<T>(download: Promise<T>, repo: string): Promise<T> {
  return download.catch((error: unknown) => {
    throw error instanceof TimedOut ? new Unreachable(error.message, error.hint, repo) : error;
  });
}
