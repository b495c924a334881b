import { UncheckedError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';

/** Ends the whole set, where another Unfollowable ends one generator. */
export class TooMany extends UncheckedError {}

export function checkCount(count: number): void {
  if (count <= LIMITS.setApplications) return;
  const limit = LIMITS.setApplications.toLocaleString('en');
  throw new TooMany(`The ApplicationSet generates more than the limit of ${limit} Applications.`);
}
