import { valueAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import * as read from '../../../core/read';

const causesOf = read.list(read.shape({ field: read.text, message: read.text }));

/** The server gave no answer, or 429 or 5xx. The same request may succeed later. */
export class Unavailable extends Failure {
  public constructor(
    message: string,
    public readonly retryAfterMs = 0,
  ) {
    super(message, 'Check the address in the kubeconfig, the network and the health of the API server.');
  }
}

export class Refused extends Failure {
  public readonly causes: ReturnType<typeof causesOf>;

  public constructor(
    context: string,
    public readonly status: number,
    public readonly reason: string,
    body: unknown,
  ) {
    super(
      status === 401
        ? `The server of the context ${context} does not accept its credentials.`
        : `The server of the context ${context} refused a request: ${reason}`,
      status === 401
        ? 'Log in again, or correct the kubeconfig.'
        : 'Check that the context is the right one, and that its user has the roles in docs/apply-and-status.md.',
    );
    this.causes = causesOf(valueAt(body, 'details.causes'));
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refused {
  return error instanceof Refused && statuses.includes(error.status);
}

/** A handler for `catch` that turns these refusals into undefined, and throws any other error again. */
export function ignoring(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!isRefusal(error, ...statuses)) throw error;
  };
}

const ADMISSION = /denied (the )?request|(exceeded|failed) quota|violates PodSecurity|is being terminated/;

/** Whether the server refuses the object, and not the user. Admission answers 403 too. */
export function isAboutObject(error: unknown): error is Refused {
  if (!(error instanceof Refused) || error.status === 401) return false;
  return error.status !== 403 || ADMISSION.test(error.reason);
}
