import type { Finding, Subject } from '../../../core/finding';
import { legacyFinding } from '../../rules/legacy';

const KEEP_IT = 'Keep its manifest where it is.';

/** For what a cluster file should hold, and cannot. */
export function notAdopted(subject: Subject, message: string, hint = KEEP_IT): Finding {
  return legacyFinding('not-adopted', subject, { message, hint });
}

/** For what is not Stowage's to own. */
export function leftInPlace(subject: Subject, message: string, hint = KEEP_IT): Finding {
  return legacyFinding('left-in-place', subject, { message, hint });
}

/** Keeps the items that `objection` has nothing against, and adds its findings to `notes`. */
export function sift<T>(
  items: readonly T[],
  notes: Finding[],
  objection: (item: T) => Finding | readonly Finding[] | undefined,
): T[] {
  return items.filter((item) => {
    const found = [objection(item) ?? []].flat();
    notes.push(...found);
    return found.length === 0;
  });
}
