import { finding } from '../../../core/finding';
import type { Finding, Subject } from '../../../core/finding';

const KEEP_IT = 'Keep its manifest where it is.';

/** For what a cluster file should hold, and cannot. */
export function notAdopted(subject: Subject, message: string, hint = KEEP_IT): Finding {
  return finding('not-adopted', subject, { message, hint });
}

/** For what is not Stowage's to own. */
export function leftInPlace(subject: Subject, message: string, hint = KEEP_IT): Finding {
  return finding('left-in-place', subject, { message, hint });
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

/** `a, b, c and 4 more`. */
export function listed(names: readonly string[], most = 8): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
